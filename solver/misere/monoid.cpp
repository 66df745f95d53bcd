#include "solver/misere/monoid.hpp"

#include <algorithm>
#include <unordered_map>

#include "solver/support/format.hpp"

namespace retronim {

// Going through the elements in order while they are added visits the words in order, too.
Monoid::Monoid(const Source& source, std::vector<Element>& elements, FunctionRef<void(u64)> found) {
  std::vector<u32> things = {source.identity};
  std::unordered_map<u32, Element> numbers = {{source.identity, 0}};
  std::vector<u64> chosen;
  elements.clear();
  for (u64 candidate = 0; candidate < source.candidates; ++candidate) {
    const u32 own = source.step(source.identity, candidate);
    if (!numbers.contains(own)) {
      for (Element x = 0; x < things.size(); ++x) {
        const u32 product = source.step(things[x], candidate);
        if (!numbers.try_emplace(product, things.size()).second) continue;
        things.push_back(product);
        words_.push_back({x, static_cast<u32>(chosen.size())});
        found(things.size());
      }
      chosen.push_back(candidate);
    }
    elements.push_back(numbers.at(own));
  }

  generators_ = chosen.size();
  is_p_.clear();
  for (const u32 thing : things) {
    is_p_.push_back(source.is_p(thing) ? 1 : 0);
    for (const u64 candidate : chosen) times_.push_back(numbers.at(source.step(thing, candidate)));
  }
}

u64 Monoid::p_count() const { return static_cast<u64>(std::ranges::count(is_p_, 1)); }

std::vector<Element> Monoid::row(Element x) const {
  std::vector<Element> products(order(), x);
  for (Element y = 1; y < order(); ++y)
    products[y] = times_generator(products[words_[y].rest], words_[y].last);
  return products;
}

std::vector<u64> Monoid::exponents(Element x) const {
  std::vector<u64> counts(generators_);
  for (; x != 0; x = words_[x].rest) ++counts[words_[x].last];
  return counts;
}

std::string Monoid::word_name(std::span<const u64> exponents) {
  std::string text;
  for (size_t i = 0; i < exponents.size(); ++i) {
    if (exponents[i] == 0) continue;
    text += static_cast<char>('a' + i % 26);
    if (i >= 26) text += std::to_string(i / 26);
    if (exponents[i] > 1) text += fmt::format("^{}", exponents[i]);
  }
  return text.empty() ? "1" : text;
}

// One for each word that is not least, though all its factors are.
std::vector<std::string> Monoid::relations() const {
  const auto value_of = [&](std::span<const u64> word) {
    Element x = 0;
    for (size_t i = 0; i < word.size(); ++i) {
      for (u64 k = 0; k < word[i]; ++k) x = times_generator(x, i);
    }
    return x;
  };
  const auto factors_are_least = [&](std::vector<u64> word) {
    for (u64& exponent : word) {
      if (exponent == 0) continue;
      --exponent;
      if (exponents(value_of(word)) != word) return false;
      ++exponent;
    }
    return true;
  };
  std::vector<std::string> found;
  for (u32 last = 0; last < generators_; ++last) {
    for (Element x = 1; x < order() && words_[x].last <= last; ++x) {
      const Element product = times_generator(x, last);
      if (words_[product].rest == x && words_[product].last == last) continue;
      std::vector<u64> word = exponents(x);
      ++word[last];
      if (factors_are_least(word)) found.push_back(word_name(word) + "=" + name(product));
    }
  }
  return found;
}

void Monoid::checkpoint(Archive& archive) {
  archive.value(generators_);
  archive.list(words_);
  archive.list(is_p_);
  archive.list(times_);
}

}  // namespace retronim
