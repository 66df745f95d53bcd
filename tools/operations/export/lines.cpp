#include "tools/operations/export/lines.hpp"

#include <charconv>

#include "solver/study/loopy.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "tools/operations/text/escaping.hpp"

namespace retronim {
namespace {

// Appends to a string through a bare pointer, which is three times faster than its own methods.
class LineWriter {
 public:
  explicit LineWriter(std::string& text) : text_(text), at_(text.data() + text.size()) {}
  LineWriter(const LineWriter&) = delete;
  ~LineWriter() { text_.resize(used()); }

  // Must come before each line.
  void make_room(size_t numbers) {
    const size_t size = used();
    const size_t needed = size + 21 * numbers + 160;
    if (needed > text_.size()) text_.resize(std::max(2 * needed, text_.capacity()));
    at_ = text_.data() + size;
  }

  void put(std::string_view text) { at_ = std::ranges::copy(text, at_).out; }
  void put(u64 number) { at_ = std::to_chars(at_, at_ + 20, number).ptr; }
  void put(u32 value, std::string_view if_missing) {
    value == kMissing ? put(if_missing) : put(value);
  }

  void put(PositionView position, char separator) {
    for (const u64 entry : position) {
      put(entry);
      *at_++ = separator;
    }
    at_ -= position.empty() ? 0 : 1;
  }

  void put(Outcome outcome) { *at_++ = "NPD-"[static_cast<size_t>(outcome) & 3]; }

 private:
  size_t used() const { return static_cast<size_t>(at_ - text_.data()); }

  std::string& text_;
  char* at_;
};

void stream(const Excerpt& excerpt, const Job& job,
            FunctionRef<void(const Selection&, std::string&)> to_text,
            FunctionRef<void(const Selection&, std::string_view)> sink) {
  bool any = excerpt.where == nullptr;
  stream_table(excerpt.table, excerpt.first, excerpt.where, job, to_text,
               [&](const Selection& selection, std::string_view text) {
                 any = any || !selection.chosen.empty();
                 sink(selection, text);
               });
  if (!any) job.note("--where keeps no position");
}

// `write(out, block, i, position)` writes one line.
template <class Write>
void write_lines(const Excerpt& excerpt, const Job& job, TextSink sink, const Write& write) {
  const auto to_text = [&](const Selection& selection, std::string& text) {
    LineWriter out(text);
    const Block& block = selection.block;
    excerpt.table.space().for_each(block.first, selection.chosen,
                                   [&](Index index, PositionView position) {
                                     out.make_room(position.size());
                                     write(out, block, index - block.first, position);
                                   });
  };
  stream(excerpt, job, to_text, [&](const Selection&, std::string_view text) {
    if (!text.empty()) sink(text);
  });
}

std::optional<LoopySets> loopy_sets(const Table& table, const Columns& columns, const Job& job) {
  if (!columns.grundy || !LoopySets::apply_to(table)) return std::nullopt;
  return LoopySets(table, job);
}

std::string b_file_header(const Table& table, std::string_view terms) {
  std::string ascii;
  for (const char c : one_line(fmt::format("{}: {}", table.description(), terms), kHuge))
    ascii += static_cast<u8>(c) < 0x80 ? std::string(1, c)
                                       : fmt::format("\\x{:02x}", static_cast<u8>(c));
  return fmt::format("# {}\n", ascii);
}

void require_no_gap(const Excerpt& excerpt, const Job& job) {
  if (excerpt.where == nullptr && excerpt.table.summary().positions == excerpt.table.space().size())
    return;
  std::optional<Index> next;
  Job silent = job;
  silent.note = Job().note;
  for_each_kept(excerpt, silent, [&](const Block& block, u64 i) {
    if (next.value_or(block.first + i) != block.first + i) {
      throw UsageError(
          "the indices of a b-file must be consecutive, and {} is left out; {}", *next,
          heaps_in_box(excerpt.table.space()) == 1
              ? "--list-heaps makes the chosen heaps its terms"
              : "--format csv lists any positions, and --term makes a sequence of them");
    }
    next = block.first + i + 1;
  });
}

// Only those that the box holds whole: 0,0 then 0,1 and 1,0 then 0,2 and so on. Transposed,
// 1,0 comes before 0,1.
void write_antidiagonals(const Table& table, Column column, bool transposed, const Job& job,
                         TextSink sink) {
  const u64 last = std::ranges::min(table.space().request().max);
  u64 term = 0;
  for (u64 total = 0; total <= last;) {
    job.throw_if_stopped();
    std::vector<Index> indices;
    for (; total <= last && indices.size() < std::min(job.memory / 256, u64{1} << 20) + 1;
         ++total) {
      for (u64 step = 0; step <= total; ++step) {
        const u64 a = transposed ? total - step : step;
        indices.push_back(table.space().rank(std::array{a, total - a}));
      }
    }
    std::string text;
    for (LineWriter out(text); const u32 value : table.look_up(column, indices)) {
      out.make_room(2);
      out.put(term++);
      out.put(" ");
      out.put(value, "-1");
      out.put("\n");
    }
    sink(text);
  }
}

}  // namespace

void for_each_kept(const Excerpt& excerpt, const Job& job,
                   FunctionRef<void(const Block&, u64)> visit) {
  stream(
      excerpt, job, [](const Selection&, std::string&) {},
      [&](const Selection& selection, std::string_view) {
        for (const u32 i : selection.chosen) visit(selection.block, i);
      });
}

void for_each_term(const Excerpt& excerpt, const Formula& term, const Job& job,
                   FunctionRef<void(Index, std::optional<i64>)> visit) {
  stream(
      excerpt, job, [](const Selection&, std::string&) {},
      [&](const Selection& selection, std::string_view) {
        const auto& [block, chosen] = selection;
        for (auto offset = chosen.begin(); const double value : term.evaluate(block, chosen)) {
          visit(block.first + *offset++,
                value == Formula::kSkipped ? std::nullopt : std::optional(static_cast<i64>(value)));
        }
      });
}

std::vector<std::string> column_names(const Space& space, const Columns& columns, const Job& job) {
  std::vector<std::string> names = space.coordinates();
  for (const Column column : listed(columns)) {
    std::string name(name_of(column));
    if (std::ranges::count(names, name) > 0)
      job.note(
          fmt::format("a coordinate is named {0}, so the table's {0} is the column {0}.1", name));
    names.push_back(std::ranges::count(names, name) > 0 ? name + ".1"
                                                        : name);  // as pandas and R would call it
  }
  return names;
}

void write_csv(const Excerpt& excerpt, const Columns& columns, const Job& job, TextSink sink) {
  std::vector<std::string> names = column_names(excerpt.table.space(), columns, job);
  const auto loopy = loopy_sets(excerpt.table, columns, job);
  if (loopy) names.emplace_back(std::ranges::count(names, "loopy") > 0 ? "loopy.1" : "loopy");
  for (std::string& name : names) name = csv_cell(name);
  sink(join(names, ",") + "\n");

  // A list is one cell. A spreadsheet would read 1,234 as one number, and (5) as -5.
  const bool is_list = excerpt.table.space().varies_in_length();
  write_lines(excerpt, job, sink,
              [&](LineWriter& out, const Block& block, u64 i, PositionView position) {
                position.empty() ? out.put("()") : out.put(position, is_list ? '+' : ',');
                out.put(",");
                out.put(static_cast<Outcome>(block.values.outcome[i]));
                for (const Column column : {Column::Grundy, Column::Remoteness}) {
                  if (!columns[column]) continue;
                  out.put(",");
                  out.put(block.values[column][i], "");
                }
                if (loopy) out.put(",");
                if (loopy && block.values.grundy[i] == kMissing) {
                  const Position values = loopy->of(position);
                  out.make_room(values.size());
                  values.empty() ? out.put("()") : out.put(values, '+');
                }
                out.put("\n");
              });
}

void write_json_lines(const Excerpt& excerpt, const Columns& columns, const Job& job,
                      TextSink sink) {
  const auto loopy = loopy_sets(excerpt.table, columns, job);
  write_lines(excerpt, job, sink,
              [&](LineWriter& out, const Block& block, u64 i, PositionView position) {
                out.put(R"({"position":[)");
                out.put(position, ',');
                out.put(R"(],"outcome":")");
                out.put(static_cast<Outcome>(block.values.outcome[i]));
                out.put(R"(","grundy":)");
                out.put(columns.grundy ? block.values.grundy[i] : kMissing, "null");
                out.put(R"(,"remoteness":)");
                out.put(columns.remoteness ? block.values.remoteness[i] : kMissing, "null");
                if (loopy && block.values.grundy[i] == kMissing) {
                  const Position values = loopy->of(position);
                  out.make_room(values.size());
                  out.put(R"(,"loopy":[)");
                  out.put(values, ',');
                  out.put("]");
                } else if (loopy) {
                  out.put(R"(,"loopy":null)");
                }
                out.put("}\n");
              });
}

void write_b_file(const Excerpt& excerpt, Column column, bool transposed, const Job& job,
                  TextSink sink) {
  const std::string terms(column == Column::Outcome ? "outcome (0 = N, 1 = P, 2 = draw)"
                                                    : name_of(column));
  const u64 heaps = heaps_in_box(excerpt.table.space());
  if (heaps == 2) {
    if (excerpt.where != nullptr)
      throw UsageError(
          "a b-file of two heaps holds whole antidiagonals, so --where goes only with --term");
    sink(b_file_header(excerpt.table,
                       terms + " by whole antidiagonals" + (transposed ? ", transposed" : "")));
    return write_antidiagonals(excerpt.table, column, transposed, job, sink);
  }
  require_no_gap(excerpt, job);
  sink(b_file_header(excerpt.table, terms + (heaps == 1 && &excerpt.table.whole() == &excerpt.table
                                                 ? " of heap n"
                                                 : " at index n")));
  write_lines(excerpt, job, sink, [&](LineWriter& out, const Block& block, u64 i, PositionView) {
    out.put(block.first + i);
    out.put(" ");
    out.put(block.values[column][i], "-1");
    out.put("\n");
  });
}

void write_b_file_of_terms(const Excerpt& excerpt, const Formula& term, std::string_view name,
                           const Job& job, TextSink sink) {
  std::string text = b_file_header(excerpt.table, name);
  u64 number = 0;
  for_each_term(excerpt, term, job, [&](Index index, std::optional<i64> value) {
    if (!value) {
      Position position;
      excerpt.table.space().unrank(index, position);
      throw UsageError(
          "--term: at position {} a look-up falls outside the table; leave it out with --where",
          format_position(position));
    }
    text += fmt::format("{} {}\n", ++number, *value);
    if (text.size() > 1U << 16) sink(std::exchange(text, ""));
  });
  sink(text);
}

}  // namespace retronim
