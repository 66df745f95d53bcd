#include "solver/study/table_cursor.hpp"

#include <utility>

#include "solver/analysis/list_answer.hpp"
#include "solver/study/sparse_outcomes.hpp"

namespace retronim {

std::optional<Index> index_in(const Problem& problem, PositionView position) {
  const Space& space = *problem.space;
  if (const Box* box = space.as<Box>()) {  // spares the words of an objection
    if (!std::ranges::equal(position, box->max(), std::less_equal())) return std::nullopt;
    return box->Box::rank(position);
  }
  if (space.objection(position).empty())
    return space.size() <= kMaxPositions ? space.rank(position) : 0;
  if (problem.game->list_rules() == nullptr) return std::nullopt;
  const Position held = representative(problem, position);
  return space.objection(held).empty() ? std::optional(space.rank(held)) : std::nullopt;
}

ChunkCache::ChunkCache(const Table& table, u64 memory, Job job)
    : table_(table), job_(std::move(job)) {
  if (table.sparse() != nullptr) return;
  chunks_ = std::vector<Chunk>(table.layout().chunks());
  for (const Column column : listed(table.columns()))
    chunk_bytes_ += table.layout().capacity() * table.width(column) / 8;
  const u64 fitting = memory / chunk_bytes_;
  most_held_ = fitting >= chunks_.size() ? fitting : std::max<u64>(2, fitting / thread_count());
}

std::shared_ptr<const Block> ChunkCache::decode(u64 chunk) const {
  job_.throw_if_stopped();
  const auto block = std::make_shared<Block>();
  block->read(table_.reader(), table_.columns(), table_.layout().first(chunk),
              table_.layout().size(chunk));
  return block;
}

// A look-up takes about as long as decoding 8 bytes. Each chunk may be decoded twice more for free.
std::shared_ptr<const Block> ChunkCache::load(u64 chunk, u64 served) {
  credit_ += static_cast<i64>(8 * served);
  const std::scoped_lock lock(mutexes_[chunk % mutexes_.size()]);
  if (auto held = chunks_[chunk].held.lock()) return held;
  const bool is_again = std::exchange(chunks_[chunk].was_decoded, true);
  const i64 credit = credit_ += static_cast<i64>(chunk_bytes_) * (is_again ? -1 : 2);
  if (credit < 0 && most_held_ < chunks_.size()) {
    const std::scoped_lock once(unpacking_);
    if (!unpacked_) unpacked_ = std::make_unique<UnpackedChunks>(table_);
    has_pages_ = true;
  }
  auto block = decode(chunk);
  chunks_[chunk].held = block;
  return block;
}

void ChunkCache::read_page(u64 chunk, u64 page, u64* words) {
  if (auto& is_unpacked = chunks_[chunk].is_unpacked; !is_unpacked) {
    const std::scoped_lock lock(mutexes_[chunk % mutexes_.size()]);
    if (!is_unpacked) unpacked_->write(chunk, *decode(chunk));
    is_unpacked = true;
  }
  unpacked_->read(page, words);
}

TableCursor::TableCursor(std::shared_ptr<ChunkCache> cache)
    : cache_(std::move(cache)), problem_(cache_->table().problem()) {
  if (const SparseOutcomes* sparse = cache_->table().sparse()) {
    listed_.emplace(&sparse->list());
    return;
  }
  layout_ = &cache_->table().layout();
  places_.resize(layout_->chunks());
  was_held_.resize(layout_->chunks());
}

std::optional<Value> TableCursor::find_listed(PositionView position) {
  if (!index_in(problem_, position) || !problem_.game->includes(position)) return std::nullopt;
  ascending_.assign(position.begin(), position.end());
  if (problem_.space->as<Box>() == nullptr) std::ranges::sort(ascending_);
  return Value{listed_->contains(ascending_) ? Outcome::P : Outcome::N, kMissing, kMissing};
}

std::optional<Value> TableCursor::at(Index index) {
  const auto gather = [](const auto& in) -> std::optional<Value> {
    const auto outcome = static_cast<Outcome>(in(Column::Outcome)&3);
    if (outcome == Outcome::NotAPosition) return std::nullopt;
    return Value{outcome, in(Column::Grundy), in(Column::Remoteness)};
  };
  if (cache_->has_pages_) {
    const UnpackedChunks& unpacked = *cache_->unpacked_;
    const u64 chunk = layout_->chunk_of(index);
    const auto place = unpacked.place(chunk, index - layout_->first(chunk));
    const u64* page = page_with(chunk, place.page);
    return gather([&](Column column) { return unpacked.value(page, place.entry, column); });
  }
  ++served_;
  const Block& block = chunk_with(index);
  return gather([&](Column column) {
    const Values& values = block.values[column];
    return values.size() > 0 ? values[index - block.first] : kMissing;
  });
}

// The pages take half the memory of the chunks, since a claim and its filter each have a cursor.
// Each has one slot that it can be in. The golden ratio spreads pages evenly over them, at any
// step.
const u64* TableCursor::page_with(u64 chunk, u64 page) {
  const u64 slot_words = 1 + cache_->unpacked_->page_words();
  if (pages_.empty()) {
    held_.clear();
    slots_ = std::clamp<u64>(cache_->most_held_ * cache_->chunk_bytes_ / 2 / (8 * slot_words), 1,
                             u64{1} << 20);
    pages_.resize(slots_ * slot_words);
  }
  u64* slot = &pages_[((page * 0x9E37'79B9'7F4A'7C15 >> 32) * slots_ >> 32) * slot_words];
  if (*slot != page + 1) {
    *slot = 0;
    cache_->read_page(chunk, page, slot + 1);
    *slot = page + 1;
  }
  return slot + 1;
}

// It makes more room only on finding that it gave a chunk up too early.
const Block& TableCursor::chunk_with(Index index) {
  if (last_ != nullptr && index - last_->first < last_->size) return *last_;
  const u64 chunk = layout_->chunk_of(index);
  last_ = places_[chunk];
  if (last_ != nullptr) return *last_;
  if (was_held_[chunk]) room_ = std::min(room_ + 2, cache_->most_held_);
  was_held_[chunk] = true;
  for (; held_.size() >= room_; held_.pop_front())
    places_[layout_->chunk_of(held_.front()->first)] = nullptr;
  held_.push_back(cache_->load(chunk, std::exchange(served_, 0)));
  last_ = places_[chunk] = held_.back().get();
  return *last_;
}

Lookup lookup_in(const Table& table, std::string name, u64 memory, const Job& job) {
  const Space& space = table.space();
  return {std::move(name), table.columns(),
          space.varies_in_length() ? std::nullopt : std::optional(space.coordinates().size()),
          [cache = std::make_shared<ChunkCache>(table, memory, job)]() -> Lookup::Finder {
            return [cursor = TableCursor(cache)](PositionView position) mutable {
              return cursor.find(position);
            };
          }};
}

}  // namespace retronim
