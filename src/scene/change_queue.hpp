#pragma once

#include <functional>
#include <vector>

#include "core/function_ref.hpp"

namespace spinney {

class Scene;

/// Keeps changes to a scene's structure until the stage that asked for them is over.
class ChangeQueue {
 public:
  /// Returns false outside a stage, where the caller makes the change at once.
  template <class Change>
  bool holds_back(const Change& change) {
    if (is_holding_) changes_.emplace_back(change);
    return is_holding_;
  }

  [[nodiscard]] bool is_holding() const { return is_holding_; }

  /// Runs `stage`, and then every change that it asked for, in order, whichever of them throw. The
  /// first error is thrown on.
  void run(Scene& scene, FunctionRef<void()> stage);

 private:
  std::vector<std::function<void(Scene&)>> changes_;
  bool is_holding_ = false;
};

}  // namespace spinney
