#include "solver/theory/xor_rule.hpp"

#include <algorithm>

namespace retronim {
namespace {

// Heaps gives `u64 operator[](u64 heap)`, the one-heap value, and `for_each_with(value, from, end,
// visit)`, which lists the heaps in a range that have a value.
template <class Heaps>
class XorRule : public SumTheorem {
 public:
  using SumTheorem::SumTheorem;

  bool gives_grundy() const override { return true; }

  NimSum sum_of(PositionView position) const final {
    NimSum sum;
    for (const u64 heap : position) sum.add(heaps_[heap]);
    return sum;
  }

  void for_each_p_in_row(PositionView start, u64 length,
                         FunctionRef<void(u64)> visit) const override {
    heaps_.for_each_with(sum_of(start.first(start.size() - 1)).value(play()), start.back(),
                         saturating_add(start.back(), length), visit);
  }

  void mark_p_positions(PositionView start, u64 length, u64* bits, u64 at,
                        u64 stride) const override {
    const u64 from = start.back();
    heaps_.for_each_with(sum_of(start.first(start.size() - 1)).value(play()), from, from + length,
                         [&](u64 heap) { set_bit(bits, at + (heap - from) * stride); });
  }

  void grundy_values(PositionView start, u64 length, u32* out, u64 stride) const override {
    const NimSum others = sum_of(start.first(start.size() - 1));
    const auto with_small = static_cast<u32>(others.value(play()));
    const auto with_large = static_cast<u32>(others.value(Play::Normal));
    const u64 from = start.back();
    if (with_small == with_large) {
      for (u64 i = 0; i < length; ++i)
        out[i * stride] = static_cast<u32>(heaps_[from + i]) ^ with_large;
      return;
    }
    for (u64 i = 0; i < length; ++i) {
      const auto part = static_cast<u32>(heaps_[from + i]);
      out[i * stride] = part ^ (part <= 1 ? with_small : with_large);
    }
  }

 protected:
  Heaps& heaps() { return heaps_; }

 private:
  Heaps heaps_;
};

struct NimHeaps {
  u64 operator[](u64 heap) const { return heap; }

  static void for_each_with(u64 value, u64 from, u64 end, const auto& visit) {
    if (value >= from && value < end) visit(value);
  }
};

class NimRule : public XorRule<NimHeaps> {
 public:
  using XorRule::XorRule;
  std::string name() const override {
    return play() == Play::Normal ? "Bouton's XOR rule" : "Bouton's misere rule";
  }
};

struct TabulatedHeaps {
  std::vector<u32> values;
  std::vector<std::vector<u64>> by_value;

  u64 operator[](u64 heap) const { return values[heap]; }

  void for_each_with(u64 value, u64 from, u64 end, const auto& visit) const {
    if (value >= by_value.size()) return;
    const std::vector<u64>& list = by_value[value];
    for (auto heap = std::ranges::lower_bound(list, from); heap != list.end() && *heap < end;
         ++heap) {
      visit(*heap);
    }
  }
};

class HeapSumRule : public XorRule<TabulatedHeaps> {
 public:
  HeapSumRule(Play play, u64 largest_heap, std::function<std::vector<u32>()> one_heap)
      : XorRule(play), largest_heap_(largest_heap), one_heap_(std::move(one_heap)) {}

  std::string name() const override {
    return play() == Play::Normal ? "the Sprague-Grundy XOR rule" : "Ferguson's misere rule";
  }

  u64 memory() const override { return saturating_mul(saturating_add(largest_heap_, 1), 48); }

  void prepare() override {
    TabulatedHeaps& table = heaps();
    table.values = one_heap_();
    table.by_value.assign(u64{*std::ranges::max_element(table.values)} + 1, {});
    for (u64 heap = 0; heap <= largest_heap_; ++heap) table.by_value[table[heap]].push_back(heap);
  }

 private:
  u64 largest_heap_;
  std::function<std::vector<u32>()> one_heap_;
};

}  // namespace

std::unique_ptr<Theorem> nim_theorem(Play play) { return std::make_unique<NimRule>(play); }

std::unique_ptr<Theorem> heap_sum_theorem(Play play, u64 largest_heap,
                                          std::function<std::vector<u32>()> one_heap) {
  return std::make_unique<HeapSumRule>(play, largest_heap, std::move(one_heap));
}

}  // namespace retronim
