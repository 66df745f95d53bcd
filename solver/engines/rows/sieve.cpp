#include "solver/engines/rows/sieve.hpp"

#include "solver/moves/inclusion.hpp"

namespace retronim::rows {
namespace {

constexpr u64 kWordsOfVector = kBitsOfVector / 64;

// A row that is read at a shift is read a little beyond its ends.
i64 margin_of(const Ray& ray, size_t row_axis) {
  return ray.step.by[row_axis] != 0 ? 2 * kBitsOfVector : 0;
}

}  // namespace

SieveShape::SieveShape(Ray along, const Axes& axes)
    : ray(std::move(along)),
      rows(shadow_of(ray.region, axes.row())),
      lead(ray.lead()),
      scope(std::min(lead, axes.first_layer)),
      size_(axes.size() - scope),
      layout_(plan_layout(axes)) {}

RegionLayout SieveShape::plan_layout(const Axes& axes) {
  using moves::Form;
  constexpr u64 kPatience = 1U << 12;
  const Form first = Form::variable(lead);
  moves::System lines = lines_through(ray.region, ray.step, axes.row()) +
                        moves::System{first, Form::number(ray.step.by[lead] - 1) - first};
  moves::System of_rows = lines;
  std::erase_if(of_rows, [&](const Form& bound) { return bound.by[axes.row()] != 0; });
  for (size_t axis = 0; axis < scope; ++axis) {
    for (moves::System* bounds : {&lines, &of_rows}) {
      *bounds = without(*bounds, axis);
      tidy(*bounds);
    }
  }

  moves::System keys(scope);  // what each axis is, by the entries of a key
  Position max;
  for (size_t i = 0; i < size_; ++i) {
    const auto range = range_of(i + 1 < size_ ? of_rows : lines, Form::variable(scope + i));
    if (!range || range->size() == 0) throw moves::TooLarge();
    low_[i] = range->low;
    max.push_back(range->size() - 1);
    keys.push_back(Form::variable(i) + Form::number(range->low));
  }
  const u64 bits = moves::most_points(moves::at(lines, keys), max, kPatience);
  max.pop_back();
  low_[size_ - 1] = 0;
  keys.back() = Form::variable(size_ - 1);
  of_rows = moves::at(of_rows, keys);
  keys_.emplace(moves::Case{moves::at(lines, keys) + of_rows, {}}, moves::first_variables(size_));

  if (box_size(max) > kMaxPositions) throw moves::TooLarge();
  std::erase_if(of_rows, [&](const Form& bound) { return follows(moves::within(max), bound); });
  RegionLayout layout(Box(max), of_rows);
  const bool starts_anywhere = std::ranges::any_of(lines, [&](const Form& bound) {
    return bound.by[axes.row()] > 0 && bound != Form::variable(axes.row());
  });
  const auto spare = static_cast<u64>(64 + (starts_anywhere ? 2 : 1) * kBitsOfVector +
                                      2 * margin_of(ray, axes.row()));
  words = words_for(saturating_add(bits, saturating_mul(layout.size(), spare)));
  return layout;
}

Point SieveShape::key_of(const i64* point) const {
  const i64 period = ray.step.by[lead];
  const i64 steps = period == 1 ? point[lead] : divide_down(point[lead], period);
  Point key;
  for (size_t i = 0; i < size_; ++i)
    key[i] = point[scope + i] - steps * ray.step.by[scope + i] - low_[i];
  return key;
}

void SieveShape::lay_out(SieveRow* out, const Job& job) const {
  const i64 margin = margin_of(ray, scope + size_ - 1);
  const auto round_down = [](i64 bit) { return bit & -kBitsOfVector; };
  i64 used = 0;
  u64 count = 0;
  moves::Assignment key{};
  keys_->for_each_progression(key, [&](u64 length) {
    if (++count % 4096 == 0) job.throw_if_stopped();
    if (length == 0) return true;
    const i64 low = key[size_ - 1];
    const i64 origin = used + margin - round_down(low);
    const i64 end = low + static_cast<i64>(length);
    out[layout_.place_of(key.data())] = {origin / 64, low, end};
    used = round_down(origin + end + 63 + kBitsOfVector) + margin;
    return true;
  });
  assert(static_cast<u64>(used) <= 64 * words);
}

u64 Sieve::memory(const SieveShape& shape, bool skips) {
  return saturating_add(
      saturating_mul(shape.words, skips ? 12 : 8),
      saturating_mul(shape.layout().size(), sizeof(SieveRow) * (shape.scope > 0 ? 2 : 1)));
}

Sieve::Sieve(const SieveShape& shape, bool skips, const Job& job)
    : storage_(shape.words + kWordsOfVector),
      words_(storage_.data() + -reinterpret_cast<std::uintptr_t>(storage_.data()) % 64 / 8),
      rows_(shape.layout().size()),
      skips_(skips ? Buffer<u32>(shape.words) : Buffer<u32>()) {
  shape.lay_out(rows_.data(), job);
  i64 end = 0;
  for (const SieveRow& row : rows_.span()) end = std::max(end, 64 * row.origin + row.end);
  size_ = words_for(static_cast<u64>(end));
  if (shape.scope > 0) fresh_rows_.assign(rows_.data(), rows_.data() + rows_.size());
}

void Sieve::clear() {
  if (std::exchange(is_fresh_, false)) return;
  std::fill_n(words_, size_, 0);
  std::fill_n(skips_.data(), skips_.size() > 0 ? size_ : 0, 0);
  std::ranges::copy(fresh_rows_, rows_.data());
}

void Sieve::checkpoint(Archive& archive) {
  archive.array(words_, size_);
  archive.array(rows_.data(), rows_.size());
  is_fresh_ &= !archive.loading();
}

void Sieve::strike(SieveRow& row, i64 first, i64 last) const {
  if (last + 1 >= row.end) {
    row.end = std::min(row.end, first);
    return;
  }
  for (i64 entry = std::max(first, row.start); entry <= last; entry = (entry | 63) + 1)
    words_[row.origin + (entry >> 6)] |= low_bits(static_cast<u64>(last + 1 - entry))
                                         << (entry & 63);
  if (first <= row.start && row.start <= last) row.start = next_free(row, last);
}

void Sieve::inherit(SieveRow& row, const Sieve& other, const SieveRow& from) const {
  row.end = std::min(row.end, from.end);
  if (row.start < from.start) strike(row, row.start, from.start - 1);
  if (row.start >= row.end) return;
  for (i64 word = row.start >> 6; 64 * word < row.end; ++word)
    words_[row.origin + word] |= other.words_[from.origin + word];
  row.start = next_free(row, row.start);
}

}  // namespace retronim::rows
