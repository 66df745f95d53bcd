#include "solver/study/sparse_outcomes.hpp"

#include <numeric>

#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"

namespace retronim {
namespace {

class ListedSpace final : public Space {
 public:
  ListedSpace(const Space& box, const PList& list, bool is_reversed)
      : box_(box), list_(list), is_sorted_(box.request().sorted), is_reversed_(is_reversed) {}

  std::string_view name() const override { return box_.name(); }
  std::string_view order() const override { return box_.order(); }
  std::vector<std::string> coordinates() const override { return box_.coordinates(); }
  SpaceRequest request() const override { return box_.request(); }
  u64 size() const override { return list_.size(); }

  std::string objection(PositionView position) const override {
    std::string cause = box_.objection(position);
    if (!cause.empty()) return cause;
    return cursors_.borrow(&list_)->contains(as_listed(position)) ? "" : "it is not P";
  }

  Index rank(PositionView position) const override {
    return cursors_.borrow(&list_)->count_below(as_listed(position));
  }

  void unrank(Index index, Position& position) const override {
    cursors_.borrow(&list_)->get(index, position);
    if (is_reversed_) std::ranges::reverse(position);
  }

 private:
  Position as_listed(PositionView position) const {
    Position listed(position.begin(), position.end());
    if (is_sorted_) std::ranges::sort(listed);
    if (is_reversed_) std::ranges::reverse(listed);
    return listed;
  }

  const Space& box_;
  const PList& list_;
  bool is_sorted_;
  bool is_reversed_;
  Pool<PList::Cursor> cursors_;
};

class ListedTable final : public Table {
 public:
  ListedTable(const Table& sparse, const PList& list)
      : sparse_(sparse),
        problem_(sparse.problem()),
        summary_{.positions = list.size(), .p_positions = list.size()},
        layout_(ChunkLayout::of_lists(1, list.size(), PList::kChunk)) {
    problem_.space =
        std::make_shared<ListedSpace>(sparse.space(), list, &list != &sparse.sparse()->list());
  }

  std::string name() const override { return sparse_.name(); }
  const Problem& problem() const override { return problem_; }
  const Summary& summary() const override { return summary_; }
  const ChunkLayout& layout() const override { return layout_; }
  unsigned width(Column /*column*/) const override { return 1; }
  const Table& whole() const override { return sparse_; }
  bool is_listed() const override { return true; }

  void read(Column /*column*/, Index /*first*/, u64 count, Values& out) const override {
    u64* bits = out.reset_bits(count);
    for (u64 done = 0; done < count; done += 64) bits[done / 64] = low_bits(count - done);
  }

 private:
  const Table& sparse_;
  Problem problem_;
  Summary summary_;
  ChunkLayout layout_;
};

std::unique_ptr<PList> reversed_and_sorted(const PList& list, const Job& job) {
  const size_t heaps = list.heaps();
  job.reserve(with_program(sizeof(u64) * (heaps + 2) * list.size()),
              "putting the P-positions of a sorted box in its order");
  const auto entries = std::make_shared<std::vector<u64>>(heaps * list.size());
  parallel_for(list.chunks(), [&](u64 number) {
    job.throw_if_stopped();
    const auto chunk = list.chunk(number);
    u64* to = &(*entries)[heaps * PList::kChunk * number];
    for (u64 i = 0; i < chunk->size(); ++i) {
      for (size_t heap = heaps; heap-- > 0;) *to++ = chunk->column(heap)[i];
    }
  });
  const auto at = [entries, heaps](u64 i) {
    return PositionView(*entries).subspan(heaps * i, heaps);
  };
  std::vector<u64> order(list.size());
  std::iota(order.begin(), order.end(), 0);
  parallel_sort(std::span(order), [&](u64 left, u64 right) {
    return std::ranges::lexicographical_compare(at(left), at(right));
  });
  PositionList firsts;
  firsts.resize(heaps, list.chunks());
  for (u64 number = 0; number < list.chunks(); ++number)
    firsts.set(number, at(order[number * PList::kChunk]));
  auto load = [at, heaps, order = std::move(order)](u64 number, PositionList& out) {
    out.resize(heaps, std::min(PList::kChunk, order.size() - number * PList::kChunk));
    for (u64 i = 0; i < out.size(); ++i) out.set(i, at(order[number * PList::kChunk + i]));
  };
  return std::make_unique<PList>(list.size(), std::move(firsts), std::move(load), 0);
}

}  // namespace

SparseOutcomes::SparseOutcomes(const Problem& problem, std::unique_ptr<PList> list, Job job)
    : problem_(problem), list_(std::move(list)), job_(std::move(job)), blank_(problem) {
  if (problem.space->size() <= kMaxPositions)
    layout_ = ChunkLayout::choose(problem.space->shape(), {.outcome = true});
}

const PList& SparseOutcomes::in_table_order() const {
  if (problem_.space->as<Box>() != nullptr) return *list_;
  std::call_once(is_reordered_,
                 [&] { isolated([&] { reordered_ = reversed_and_sorted(*list_, job_); }); });
  return *reordered_;
}

const ChunkLayout& SparseOutcomes::layout() const {
  if (layout_) return *layout_;
  throw UsageError(
      "that goes by the order of all positions, and the box has {}, past the limit of 2^48; solve "
      "a smaller one, or keep to the P-positions, as --where \"outcome == 'P' and ..\" does",
      format_count(exact_size(*problem_.space)));
}

void SparseOutcomes::read(Index first, u64 count, Values& out) const {
  layout();
  blank_.read(first, count, out);
  if (count == 0) return;
  const Space& space = *problem_.space;
  const PList& list = in_table_order();
  const auto cursor = cursors_.borrow(&list);
  Position position;
  space.unrank(first, position);
  if (&list != list_.get()) std::ranges::reverse(position);
  for (u64 i = cursor->count_below(position); i < list.size(); ++i) {
    cursor->get(i, position);
    const u64 offset = space.rank(position) - first;
    if (offset >= count) break;
    BlankOutcomes::mark_p(out, offset);
  }
}

std::shared_ptr<const Table> p_positions_of(const Table& sparse, Order order) {
  const SparseOutcomes& outcomes = *sparse.sparse();
  return std::make_shared<ListedTable>(
      sparse, order == Order::Any ? outcomes.list() : outcomes.in_table_order());
}

}  // namespace retronim
