#include "tools/operations/export/quotient_latex.hpp"

#include <regex>

#include "solver/games/full_name.hpp"
#include "solver/misere/quotient.hpp"
#include "solver/support/text.hpp"
#include "tools/operations/text/escaping.hpp"
#include "tools/operations/text/latex_table.hpp"

namespace retronim {
namespace {

constexpr u64 kLargestMultiplied = 24;

// "a1b^12=c" becomes "a_{1}b^{12}=c".
std::string as_math(const std::string& words) {
  static const std::regex kSubscript("([a-z])([0-9]+)");
  static const std::regex kExponent("\\^([0-9]+)");
  return std::regex_replace(std::regex_replace(words, kSubscript, "$1_{$2}"), kExponent, "^{$1}");
}

LatexCell element_cell(const Monoid& monoid, Element element) {
  const std::string name = monoid.name(element);
  LatexCell cell = LatexCell::text(name, 1000);
  cell.source = "$" + as_math(name) + "$";
  cell.width -= 8 * static_cast<u64>(std::ranges::count(name, '^'));
  return cell;
}

// Each item is a formula of its own, so that lines can break between them.
std::string math_list(std::span<const std::string> items) {
  std::vector<std::string> formulas;
  for (const std::string& item : items) formulas.push_back("$" + as_math(item) + "$");
  return join(formulas, ",\n");
}

std::string presentation_text(const Quotient& quotient) {
  const Monoid& monoid = quotient.monoid;
  std::vector<std::string> generators;
  std::vector<std::string> p_portion;
  for (u64 i = 0; i < monoid.generators(); ++i)
    generators.push_back(monoid.name(monoid.times_generator(0, i)));
  for (Element x = 0; x < monoid.order(); ++x) {
    if (monoid.is_p(x)) p_portion.push_back(monoid.name(x));
  }
  const std::string heaps =
      quotient.pattern ? "" : fmt::format(", for heaps up to {},", quotient.last_heap());
  return fmt::format(
      "\\begin{{flushleft}}\nThe mis\\`ere quotient of {}{} has order {}:\n\n"
      "$\\mathcal{{Q}} = \\langle${}${{}}\\mid{{}}$\n{}$\\rangle$,\n\n"
      "$\\mathcal{{P}} = \\{{${}$\\}}$.\n\\end{{flushleft}}\n\n",
      latex_text(full_name(*quotient.source, 50)), heaps, monoid.order(),
      generators.empty() ? "\\," : math_list(generators),
      generators.empty() ? "\\," : math_list(monoid.relations()),
      p_portion.empty() ? "\\," : math_list(p_portion));
}

void write_heaps(const Quotient& quotient, const Job& job, TextSink sink) {
  const auto& pattern = quotient.pattern;
  const u64 count = pattern ? pattern->preperiod + pattern->period : quotient.last_heap() + 1;
  const u64 length = std::min(
      count, pattern && pattern->period >= 6 && pattern->period <= 12 ? pattern->period : 10);
  sink(fmt::format(
      "\\noindent The element of each heap{}:\n\n\\medskip\n",
      pattern ? fmt::format(", with period {} from heap {} on", pattern->period, pattern->preperiod)
              : ""));
  std::vector<LatexCell> cells = {LatexCell::text("heap")};
  for (u64 i = 0; i < length; ++i) cells.push_back(LatexCell::text(std::to_string(i)));
  write_fitted(
      std::vector(cells), 1,
      [&](FunctionRef<void(const std::vector<LatexCell>&)> emit) {
        for (u64 first = 0; first < count; first += length) {
          job.throw_if_stopped();
          cells[0] = LatexCell::text(fmt::format("{}+", first));
          for (u64 i = 0; i < length; ++i)
            cells[i + 1] = first + i < count
                               ? element_cell(quotient.monoid, quotient.element_of(first + i))
                               : LatexCell();
          emit(cells);
        }
      },
      sink);
}

void write_products(const Monoid& monoid, TextSink sink) {
  const auto row_of = [&](LatexCell label, Element x) {
    std::vector<LatexCell> cells = {std::move(label)};
    for (const Element product : monoid.row(x)) cells.push_back(element_cell(monoid, product));
    return cells;
  };
  sink("\n\\medskip\n\\noindent The products:\n\n\\medskip\n");
  write_fitted(
      row_of({"$\\cdot$"}, 0), 1,
      [&](FunctionRef<void(const std::vector<LatexCell>&)> emit) {
        for (Element x = 0; x < monoid.order(); ++x) emit(row_of(element_cell(monoid, x), x));
      },
      sink);
}

}  // namespace

void write_latex(const Quotient& quotient, const Job& job, TextSink sink) {
  sink(presentation_text(quotient));
  write_heaps(quotient, job, sink);
  if (quotient.monoid.order() <= kLargestMultiplied) write_products(quotient.monoid, sink);
}

}  // namespace retronim
