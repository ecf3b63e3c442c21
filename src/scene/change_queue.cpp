#include "scene/change_queue.hpp"

#include <exception>

namespace spinney {

void ChangeQueue::run(Scene& scene, FunctionRef<void()> stage) {
  std::exception_ptr first_error;
  const auto attempt = [&](FunctionRef<void()> work) {
    try {
      work();
    } catch (...) {
      if (!first_error) first_error = std::current_exception();
    }
  };
  is_holding_ = true;
  attempt(stage);
  is_holding_ = false;
  for (const std::function<void(Scene&)>& change : changes_) attempt([&] { change(scene); });
  changes_.clear();
  if (first_error) std::rethrow_exception(first_error);
}

}  // namespace spinney
