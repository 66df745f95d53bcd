// Each line has a *cell*: a stamp, which says the place on the line that it was last at, and then
// the summary of that position's options. If that was the neighbour, the summary steps on. If not,
// it is made afresh. So the values are right in whatever way the lines begin, and whatever is
// passed over.
#include "solver/engines/neighbours/evaluator.hpp"

#include "solver/engines/neighbours/tallies.hpp"
#include "solver/support/buffer.hpp"
#include "solver/support/parallel.hpp"

namespace retronim::neighbours {
namespace {

// Added to a place for its stamp, so that not even a neighbour's is 0, as that of a new cell is.
constexpr u64 kStamped = u64{1} << 62;

// A part in a piece, as the innermost loop wants it.
struct Cursor {
  const PartInPiece* own;
  u64 first;
  u64 count;
  u64* cells;
  const u64* lines;
  u64** summaries;  // at each position, once it has been there
  u64 stamp;
  u64 stamp_step;
  u64 period;
  u64 residue;
  u64 residue_step;
  u64 pitch;
  bool counts;
  bool is_simple;  // it gains single options, and does nothing else
};

template <class Tally>
class Kernel {
 public:
  using Code = typename Tally::Code;

  Kernel(const Plan& plan, const Tally& tally, Code* codes, const Piece& piece, const Job& job)
      : plan_(plan),
        sector_(plan.sectors[piece.sector]),
        tally_(tally),
        codes_(codes),
        piece_(piece),
        job_(job) {}

  // The cursors go by the parts' numbers, and have a count of 0 where a part has no options.
  // `singles` is a clear summary, and is left so.
  void solve(std::span<Cursor> cursors, u64* singles, FunctionRef<void(u64)> solve_plainly) {
    cursors_ = cursors;
    thread_local std::vector<Cursor*> in_row;
    thread_local std::vector<const Cursor*> moves;
    thread_local std::vector<u64*> options;
    in_row.clear();
    moves.clear();
    for (Cursor& cursor : cursors) {
      if (cursor.count > 0)
        cursor.own->part->is_independent ? go_ahead(cursor) : in_row.push_back(&cursor);
    }
    for (const size_t number : sector_.differences.moves.parts) {
      if (cursors[number].count > 0) moves.push_back(&cursors[number]);
    }
    options.resize(moves.size() + 1);
    settle(in_row, moves, options.data(), singles, solve_plainly);
  }

 private:
  // The positions do not wait for each other here, so neither do their misses in the cache.
  void go_ahead(Cursor cursor) {
    const Tally tally = tally_;
    for (u64 offset = 0; offset < cursor.count; ++offset) visit(tally, cursor, offset);
  }

  void settle(std::span<Cursor* const> in_row, std::span<const Cursor* const> moves, u64** options,
              u64* singles, FunctionRef<void(u64)> solve_plainly) {
    const Tally tally = tally_;
    Code* const codes = codes_;
    const Ending ending = plan_.task.ending;
    const std::span places = piece_.places;
    const bool enumerates = !sector_.enumerated.empty() || !plan_.nonlinear.empty();
    const bool has_singles = enumerates || !sector_.differences.moves.few.empty();
    for (u64 i = 0; i < places.size(); ++i) {
      for (Cursor* cursor : in_row) {
        if (i - cursor->first < cursor->count) visit(tally, *cursor, i - cursor->first);
      }
      Code& own = codes[places[i]];
      if (own != kUnsolved) continue;
      u64** last = options;
      for (const Cursor* cursor : moves) {
        if (i - cursor->first < cursor->count) *last++ = cursor->summaries[i - cursor->first];
      }
      if (has_singles) {
        *last++ = singles;
        piece_.singles.for_each(i, [&](Index place) { tally.add(singles, codes[place], false); });
      }
      const Code code =
          enumerates ? with_enumerated(i, {options, last}) : tally.settle({options, last}, ending);
      if (has_singles) forget(i, singles, enumerates);
      if constexpr (requires { tally.holds(0); }) {
        if (code >= Tally::kZero && !tally.holds(code - Tally::kZero)) throw Outgrown();
      }
      code == kUnsolved ? solve_plainly(i) : void(own = code);
    }
  }

  void forget(u64 offset, u64* singles, bool has_more) const {
    if constexpr (requires { Tally::forget; }) {
      if (!has_more)
        return piece_.singles.for_each(offset,
                                       [&](Index place) { Tally::forget(singles, codes_[place]); });
    }
    tally_.clear(singles, false);
  }

  [[gnu::always_inline]] void visit(const Tally& tally, Cursor& cursor, u64 offset) {
    u64* cell =
        cursor.cells + (cursor.lines[offset] * cursor.period + cursor.residue) * cursor.pitch;
    if (cursor.is_simple && cell[0] + cursor.period == cursor.stamp) {
      cursor.own->gained.for_each(offset,
                                  [&](Index place) { tally.add(cell + 1, codes_[place], false); });
    } else {
      update(cursors_[cursor.own->number], offset, cursor.stamp, cell);
    }
    cell[0] = cursor.stamp;
    cursor.summaries[offset] = cell + 1;
    cursor.stamp += cursor.stamp_step;
    cursor.residue += cursor.residue_step;
    cursor.residue -= cursor.residue >= cursor.period ? cursor.period : 0;
  }

  // Of another part at the same position, or null if it has no options there.
  const u64* summary_of(size_t other, const Cursor& cursor, u64 offset) const {
    const u64 there = cursor.first + offset - cursors_[other].first;
    return there < cursors_[other].count ? cursors_[other].summaries[there] : nullptr;
  }

  [[gnu::noinline]] void update(const Cursor& cursor, u64 offset, u64 stamp, u64* cell) const {
    if (cell[0] == stamp) return;  // the piece was begun before
    const moves::Part& part = *cursor.own->part;
    u64* summary = cell + 1;
    if (cell[0] + cursor.period == stamp) {
      gain(cursor, offset, summary);
      if (!cursor.counts || lose(cursor, offset, summary)) return;
    }
    cell[0] = 0;
    tally_.clear(summary, cursor.counts);
    if (const auto at = static_cast<i64>(offset);
        at < cursor.own->before.low || at > cursor.own->before.high)
      return gain(cursor, offset, summary);
    for (const size_t other : part.beginnings) {
      if (const u64* whole = summary_of(other, cursor, offset)) return tally_.merge(summary, whole);
    }
    moves::Assignment at;
    piece_.locate(cursor.first + offset, at);
    plan_.for_each_place(part.all, at, job_,
                         [&](Index place) { tally_.add(summary, codes_[place], cursor.counts); });
  }

  void gain(const Cursor& cursor, u64 offset, u64* summary) const {
    cursor.own->gained.for_each(
        offset, [&](Index place) { tally_.add(summary, codes_[place], cursor.counts); });
    for (const size_t other : cursor.own->part->gained.parts) {
      if (const u64* whole = summary_of(other, cursor, offset)) tally_.merge(summary, whole);
    }
  }

  bool lose(const Cursor& cursor, u64 offset, u64* summary) const {
    bool is_sound = true;
    cursor.own->lost.for_each(
        offset, [&](Index place) { is_sound &= tally_.remove(summary, codes_[place]); });
    if constexpr (requires { Tally::subtract; }) {
      for (const size_t other : cursor.own->part->lost.parts) {
        if (const u64* whole = summary_of(other, cursor, offset)) Tally::subtract(summary, whole);
      }
    }
    return is_sound;
  }

  // The last summary takes them in. An option may then be counted twice.
  Code with_enumerated(u64 offset, Summaries options) const {
    const Ending ending = plan_.task.ending;
    if constexpr (requires { Tally::wins; }) {
      if (!plan_.nonlinear_may_leave && Tally::wins(options, ending)) return Tally::kN;
    }
    if (plan_.enumerated_work > 256) job_.throw_if_stopped();
    moves::Assignment at;
    piece_.locate(offset, at);
    const auto add = [&](Index place) { tally_.add(options.back(), codes_[place], false); };
    for (const moves::Loops& loops : sector_.enumerated) plan_.for_each_place(loops, at, job_, add);
    plan_.nonlinear_options(at.data(),
                            [&](const i64* option) { add(plan_.layout.place_of(option)); });
    const Code code = tally_.settle(options, ending);
    return ending.blocks() > 0 && Tally::outcome(code) == Outcome::N ? kUnsolved : code;
  }

  const Plan& plan_;
  const SectorPlan& sector_;
  const Tally& tally_;
  Code* codes_;
  const Piece& piece_;
  const Job& job_;
  std::span<Cursor> cursors_;
};

template <class Tally>
class TallyEvaluator : public Evaluator {
 public:
  using Code = typename Tally::Code;
  static constexpr bool kGrows = requires(Tally tally) { tally.value_words; };

  TallyEvaluator(const Plan& plan, Column column) : plan_(plan), column_(column) {
    if constexpr (kGrows) {
      const u64 longest = plan.descent.longest_game;
      const u64 largest = std::min(longest, 2 * total_of(plan.box.max()));
      expected_.value_words = round_up(words_for(largest + 3), kWordsSearched);
      if (largest < longest) caveat_ = fmt::format("if no Grundy value is above {}", largest);
    }
  }

  u64 memory() const override { return memory_with(expected_); }
  std::string_view memory_caveat() const override { return caveat_; }

  void allocate() override {
    codes_ = Buffer<Code>(plan_.layout.size());
    allocate_cells();
  }

  void grow(u64 other_memory, const Job& job) override {
    if constexpr (kGrows) {
      Tally wider{round_up(2 * tally_.value_words, kWordsSearched)};
      if (tally_.value_words < expected_.value_words)
        wider.value_words = std::min(wider.value_words, expected_.value_words);
      job.reserve(saturating_add(other_memory, memory_with(wider)),
                  "the job, with Grundy values this large,");
      for_each_shared([&](const moves::Part& part, u64 lines, Buffer<u64>& cells) {
        const Buffer<u64> narrow = std::exchange(cells, Buffer<u64>(lines * pitch_of(part, wider)));
        parallel_ranges(0, lines, 1024, [&](u64 first, u64 end) {
          for (u64 line = first; line < end; ++line) {
            u64* from = &narrow[line * pitch_of(part, tally_)];
            if (from[0] == 0) continue;
            u64* to = &cells[line * pitch_of(part, wider)];
            to[0] = from[0];
            tally_.copy(from + 1, wider, to + 1, !part.lost.empty());
          }
        });
      });
      tally_ = wider;
    }
  }

  void solve(const Piece& piece, RowSummaries& own, const Job& job,
             FunctionRef<void(u64)> solve_plainly) override {
    const moves::Differences& differences = plan_.sectors[piece.sector].differences;
    const u64 words = row_words(differences, tally_);
    if (!own.continues || own.words.size() != words) own.words.assign(words, 0);

    thread_local std::vector<Cursor> cursors;
    thread_local std::vector<u64*> summaries;
    cursors.assign(differences.parts.size(), {});
    summaries.resize(piece.parts().size() * piece.places.size());
    u64** room = summaries.data();
    u64* row_cells = own.words.data();
    size_t passed = 0;
    for (const PartInPiece& in_piece : piece.parts()) {
      const moves::Part& part = *in_piece.part;
      for (; passed < in_piece.number; ++passed)
        row_cells += row_words(differences.parts[passed], tally_);
      u64* cells = part.is_along_row ? row_cells : cells_[piece.sector][in_piece.number].data();
      const u64 pitch = pitch_of(part, tally_);
      const i64 place_step = plan_.sectors[piece.sector].lines[in_piece.number].place_step;
      const auto period = static_cast<i64>(part.period);
      cursors[in_piece.number] = {
          .own = &in_piece,
          .first = in_piece.first,
          .count = in_piece.count,
          .cells = cells,
          .lines = in_piece.lines.data(),
          .summaries = std::exchange(room, room + in_piece.count),
          .stamp = kStamped + in_piece.place,
          .stamp_step = static_cast<u64>(place_step),
          .period = part.period,
          .residue = in_piece.place % part.period,
          .residue_step = static_cast<u64>((place_step % period + period) % period),
          .pitch = pitch,
          .counts = !part.lost.empty(),
          .is_simple = part.lost.empty() && part.gained.parts.empty()};
    }
    Kernel<Tally>(plan_, tally_, codes_.data(), piece, job)
        .solve(cursors, &own.words[words - tally_.words(false)], solve_plainly);
  }

  bool is_solved(Index place) const override { return codes_[place] != kUnsolved; }
  void get(Index place, Value& value) const override {
    value.outcome = Tally::outcome(codes_[place]);
    (column_ == Column::Grundy ? value.grundy : value.remoteness) = Tally::value(codes_[place]);
  }
  void check_room(const Value& value) const override {
    if constexpr (kGrows) {
      if (value.grundy != kMissing && !tally_.holds(value.grundy)) throw Outgrown();
    }
  }
  void set(Index place, const Value& value, u32 small_options) override {
    codes_[place] = Tally::code_of(value, small_options);
  }

  void read(Column column, Index first, u64 count, Values& out) const override {
    const auto fill = [&]<class T>(T* values, T absent, const auto& decode) {
      Index done = first;
      plan_.layout.for_each_run(first, first + count, [&](Index index, u64 length, Index place) {
        std::fill(values + (done - first), values + (index - first), absent);
        std::transform(&codes_[place], &codes_[place + length], values + (index - first), decode);
        done = index + length;
      });
      std::fill(values + (done - first), values + count, absent);
    };
    if (column == Column::Outcome) {
      fill(out.reset_as<Outcome>(count), Outcome::NotAPosition,
           [](Code code) { return Tally::outcome(code); });
    } else if (plan_.may_lack_values()) {
      fill(out.reset_as<u32>(count), kMissing, [](Code code) { return Tally::value(code); });
    } else {
      fill(out.reset_as<Code>(count), Code{0},
           [](Code code) { return static_cast<Code>(Tally::value(code)); });
    }
  }

  void checkpoint(Archive& archive) override {
    if constexpr (kGrows) archive.value(tally_.value_words);
    if (archive.loading()) allocate_cells();
    archive.array(codes_.data(), codes_.size());
    for_each_shared([&](const moves::Part&, u64, Buffer<u64>& cells) {
      archive.array(cells.data(), cells.size());
    });
  }

 private:
  static u64 pitch_of(const moves::Part& part, const Tally& tally) {
    return 1 + tally.words(!part.lost.empty());
  }
  static u64 row_words(const moves::Part& part, const Tally& tally) {
    return part.is_along_row ? part.period * pitch_of(part, tally) : 0;
  }

  // The cells of the parts along a row, and a summary for single options.
  static u64 row_words(const moves::Differences& differences, const Tally& tally) {
    u64 words = tally.words(false);
    for (const moves::Part& part : differences.parts) words += row_words(part, tally);
    return words;
  }

  // While the summaries grow, one part has its old cells too.
  u64 memory_with(const Tally& tally) const {
    u64 words = 0;
    u64 largest = 0;
    for (const SectorPlan& sector : plan_.sectors) {
      words = saturating_add(words, row_words(sector.differences, tally) * (thread_count() + 1));
      for (size_t i = 0; i < sector.lines.size(); ++i) {
        const u64 own =
            saturating_mul(sector.lines[i].count, pitch_of(sector.differences.parts[i], tally));
        words = saturating_add(words, own);
        largest = std::max(largest, kGrows ? own : 0);
      }
    }
    return saturating_add(saturating_mul(saturating_add(words, largest), 8),
                          plan_.layout.size() * sizeof(Code));
  }

  void allocate_cells() {
    cells_.clear();
    for (const SectorPlan& sector : plan_.sectors) cells_.emplace_back(sector.lines.size());
    for_each_shared([&](const moves::Part& part, u64 lines, Buffer<u64>& cells) {
      cells = Buffer<u64>(lines * pitch_of(part, tally_));
    });
  }

  void for_each_shared(FunctionRef<void(const moves::Part&, u64 lines, Buffer<u64>&)> visit) {
    for (size_t i = 0; i < cells_.size(); ++i) {
      const SectorPlan& sector = plan_.sectors[i];
      for (size_t k = 0; k < sector.lines.size(); ++k) {
        if (sector.lines[k].layout)
          visit(sector.differences.parts[k], sector.lines[k].count, cells_[i][k]);
      }
    }
  }

  const Plan& plan_;
  Column column_;
  Tally tally_;
  Tally expected_;  // at its largest
  std::string caveat_;
  Buffer<Code> codes_;
  std::vector<std::vector<Buffer<u64>>> cells_;  // for each sector and part
};

}  // namespace

std::unique_ptr<Evaluator> make_evaluator(const Plan& plan, Column column) {
  if (column == Column::Outcome)
    return std::make_unique<TallyEvaluator<OutcomeTally>>(plan, column);
  if (column == Column::Remoteness)
    return std::make_unique<TallyEvaluator<RemotenessTally>>(plan, column);
  if (plan.descent.longest_game < 65'000)
    return std::make_unique<TallyEvaluator<GrundyTally<u16>>>(plan, column);
  return std::make_unique<TallyEvaluator<GrundyTally<u32>>>(plan, column);
}

}  // namespace retronim::neighbours
