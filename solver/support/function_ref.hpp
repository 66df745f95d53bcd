// A borrowed callable: a callback that allocates nothing and keeps templates out of headers.
#pragma once

#include <memory>
#include <type_traits>
#include <utility>

namespace retronim {

template <class Signature>
class FunctionRef;

// Must not outlive the callable, so it serves as a parameter and never as a member.
template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
 public:
  template <class Callable>
    requires(std::is_invocable_r_v<Result, const Callable&, Args...> &&
             !std::is_same_v<Callable, FunctionRef>)
  FunctionRef(const Callable& callable)
      : callable_(std::addressof(callable)), call_([](const void* self, Args... args) -> Result {
          return (*static_cast<const Callable*>(self))(std::forward<Args>(args)...);
        }) {}

  Result operator()(Args... args) const { return call_(callable_, std::forward<Args>(args)...); }

 private:
  const void* callable_;
  Result (*call_)(const void*, Args...);
};

}  // namespace retronim
