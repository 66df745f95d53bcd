// Draws figures with gnuplot, which is found on the PATH when it is needed.
#pragma once

#include "solver/support/job.hpp"
#include "tools/operations/plot/page.hpp"

namespace retronim {

// The bytes of a file of that `format`: png, svg or pdf.
std::string draw(const Figure& figure, const Style& style, std::string_view format, const Job& job);

// The texts in LaTeX, over a PDF of all else.
struct LatexPicture {
  std::string latex;
  std::string pdf;
};

// The LaTeX expects the PDF at `pdf_path`, or else beside the document.
LatexPicture draw_for_latex(const Figure& figure, const Style& style, const std::string& pdf_path,
                            const Job& job);

}  // namespace retronim
