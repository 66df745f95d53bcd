#include "solver/games/amounts.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "solver/support/errors.hpp"
#include "solver/support/function_ref.hpp"
#include "solver/support/text.hpp"

namespace retronim {

using AmountSink = FunctionRef<void(u64)>;

struct Amounts::Family {
  std::string_view name;
  void (*generate)(u64 limit, AmountSink emit);  // in ascending order
  u64 largest_limit;                             // past this the list itself is too long
};

namespace {

void squares(u64 limit, AmountSink emit) {
  for (u64 root = 1; root * root <= limit; ++root) emit(root * root);
}

void primes(u64 limit, AmountSink emit) {
  if (limit >= 2) emit(2);
  std::vector<bool> composite(limit / 2 + 1);  // of the odd numbers
  for (u64 n = 3; n <= limit; n += 2) {
    if (composite[n / 2]) continue;
    emit(n);
    for (u64 multiple = n * n; multiple <= limit; multiple += 2 * n) composite[multiple / 2] = true;
  }
}

void fibonacci(u64 limit, AmountSink emit) {
  for (u64 before = 1, n = 1; n <= limit && n != kHuge;) {
    emit(n);
    before = std::exchange(n, saturating_add(n, before));
  }
}

void factorials(u64 limit, AmountSink emit) {
  for (u64 k = 1, n = 1; n <= limit && n != kHuge; n = saturating_mul(n, ++k)) emit(n);
}

void cubes(u64 limit, AmountSink emit) {
  for (u64 root = 1; root * root * root <= limit; ++root) emit(root * root * root);
}

void triangular(u64 limit, AmountSink emit) {
  for (u64 k = 1, n = 1; n <= limit; n += ++k) emit(n);
}

constexpr std::array<Amounts::Family, 6> kFamilies = {{{"primes", primes, u64{1} << 28},
                                                       {"triangular", triangular, u64{1} << 41},
                                                       {"squares", squares, u64{1} << 42},
                                                       {"cubes", cubes, u64{1} << 63},
                                                       {"fibonacci", fibonacci, kHuge},
                                                       {"factorials", factorials, kHuge}}};

// `range` starts no lower than any interval of `list`.
void append(std::vector<Interval>& list, Interval range) {
  if (!list.empty() && range.low - 1 <= list.back().high) {
    list.back().high = std::max(list.back().high, range.high);
  } else {
    list.push_back(range);
  }
}

std::vector<Interval> merged(std::vector<Interval> items) {
  std::ranges::sort(items, {}, &Interval::low);
  std::vector<Interval> list;
  for (const Interval& item : items) append(list, item);
  return list;
}

struct SteppedRange {
  u64 low;
  u64 high;
  u64 step;

  auto operator<=>(const SteppedRange&) const = default;
};

SteppedRange parse_range(std::string_view item, std::string_view what) {
  std::vector<u64> numbers;
  for (size_t from = 0, dots = 0; dots != std::string_view::npos; from = dots + 2) {
    dots = numbers.size() < 2 ? item.find("..", from) : std::string_view::npos;
    numbers.push_back(parse_number(item.substr(from, dots - from), what));
  }
  const SteppedRange range{numbers[0], numbers[numbers.size() > 1 ? 1 : 0],
                           numbers.size() > 2 ? numbers[2] : 1};
  if (range.low == 0) throw UsageError("{}: an amount of 0 is no move; amounts start at 1", what);
  if (range.low > range.high) throw UsageError("{}: the range {} runs backward", what, quote(item));
  if (range.step == 0 || (range.step > range.high && numbers.size() > 2))
    throw UsageError("{}: {} is not FIRST..LAST..STEP, as 1..99..2 is", what, quote(item));
  return range;
}

const Amounts::Family* family_named(std::string_view name, std::string_view what) {
  std::vector<std::string> names;
  for (const Amounts::Family& family : kFamilies) {
    if (family.name == name) return &family;
    names.emplace_back(family.name);
  }
  throw UsageError("{}: {} is neither a list of numbers nor one of {}{}", what, quote(name),
                   join(names, ", "), suggestion(name, names));
}

std::vector<std::string> words_for_list(std::span<const Interval> list) {
  std::vector<std::string> words;
  for (const Interval& range : list) {
    if (range.size() >= 5) {
      words.push_back(fmt::format("{}..{}", range.low, range.high));
      continue;
    }
    for (u64 i = 0; i < range.size(); ++i) words.push_back(std::to_string(range.low + i));
  }
  return words;
}

}  // namespace

Amounts Amounts::of(std::vector<Interval> list) {
  Amounts amounts;
  amounts.listed_ = merged(std::move(list));
  amounts.text_ = join(words_for_list(amounts.listed_), ",");
  return amounts;
}

Amounts Amounts::parse(std::string_view text, std::string_view what) {
  text = trim(text);
  if (text.starts_with('{') && text.ends_with('}')) text = trim(text.substr(1, text.size() - 2));
  if (text.empty()) throw UsageError("{0} needs a list of amounts, as in {0}:1,3,4", what);
  std::vector<Interval> items;
  std::set<SteppedRange> stepped;
  std::set<const Family*> families;
  for (std::string_view item : split(text, ',')) {
    item = trim(item);
    if (!item.empty() && item[0] >= 'a' && item[0] <= 'z') {
      families.insert(family_named(item, what));
    } else if (const SteppedRange range = parse_range(item, what); range.step == 1) {
      items.push_back({range.low, range.high});
    } else {
      stepped.insert(range);
    }
  }

  Amounts amounts;
  std::vector<std::string> words = words_for_list(merged(items));
  u64 count = 0;
  for (const auto& [low, high, step] : stepped) {
    const u64 steps = (high - low) / step;
    count += steps + 1;
    if (count > kMostStepped)
      throw UsageError("{}: ranges with a step hold at most {} amounts", what,
                       format_count(kMostStepped));
    for (u64 k = 0; k <= steps; ++k) items.push_back({low + k * step, low + k * step});
    words.push_back(fmt::format("{}..{}..{}", low, high, step));
  }
  for (const Family* family : families) words.emplace_back(family->name);
  amounts.listed_ = merged(std::move(items));
  amounts.families_.assign(families.begin(), families.end());
  amounts.text_ = join(words, ",");
  return amounts;
}

bool Amounts::is_family(std::string_view name) {
  return std::ranges::count(kFamilies, name, &Family::name) > 0;
}

Amounts Amounts::complement() const {
  Amounts others = *this;
  others.complement_ = !complement_;
  return others;
}

void Amounts::for_each_up_to(u64 limit, FunctionRef<void(Interval)> visit) const {
  std::vector<Interval> gathered;  // all but the densest family, which is never held
  for (const Family* family : families_) {
    if (limit > family->largest_limit) {
      throw UsageError("games on the {} go up to heaps of {}, not {}", family->name,
                       format_count(family->largest_limit), format_count(limit));
    }
    if (family != families_[0])
      family->generate(limit, [&](u64 amount) { gathered.push_back({amount, amount}); });
  }
  std::span<const Interval> others = listed_;
  if (!gathered.empty()) {
    gathered.insert(gathered.end(), listed_.begin(), listed_.end());
    gathered = merged(gathered);
    others = gathered;
  }

  Interval named{1, 0};  // the run that is being gathered
  const auto add = [&](Interval range) {
    if (range.low - 1 > named.high) {
      const Interval shown = complement_ ? Interval{named.high + 1, range.low - 1} : named;
      if (shown.high > 0) visit(shown);
      named.low = range.low;
    }
    named.high = std::max(named.high, range.high);
  };
  const auto add_others_from = [&](u64 last_start) {
    for (; !others.empty() && others[0].low <= last_start; others = others.subspan(1))
      add({others[0].low, std::min(others[0].high, limit)});
  };
  if (!families_.empty()) {
    families_[0]->generate(limit, [&](u64 amount) {
      add_others_from(amount);
      add({amount, amount});
    });
  }
  add_others_from(limit);
  if (complement_ ? named.high < limit : named.high > 0)
    visit(complement_ ? Interval{named.high + 1, limit} : named);
}

std::vector<Interval> Amounts::up_to(u64 limit) const {
  std::vector<Interval> all;
  for_each_up_to(limit, [&](Interval range) { all.push_back(range); });
  return all;
}

}  // namespace retronim
