// The state of a long computation, on its way to or from a checkpoint.
//
// One function serves both directions: it hands the archive each piece of state in a fixed order,
// and the archive either copies the piece or overwrites it.
#pragma once

#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "solver/support/integers.hpp"

namespace retronim {

class Archive {
 public:
  virtual ~Archive() = default;
  virtual bool loading() const = 0;
  virtual void bytes(void* data, u64 size) = 0;

  template <class T>
    requires std::is_trivially_copyable_v<T>
  void value(T& item) {
    bytes(&item, sizeof item);
  }

  template <class T>
  void array(T* items, u64 count) {
    if (count > 0) bytes(items, count * sizeof(T));
  }

  // A vector or string, with its length.
  template <class Container>
  void list(Container& items) {
    u64 size = items.size();
    value(size);
    items.resize(size);
    array(items.data(), size);
  }
};

}  // namespace retronim
