#pragma once

#include <filesystem>
#include <memory>

#include "spinney/formats/load_model.hpp"

namespace spinney {

/// Hands out one shared copy of each model, by path. Any number of threads may use it at once.
class ModelPool {
 public:
  explicit ModelPool(LoadOptions options = {});
  ModelPool(const ModelPool&) = delete;
  ModelPool& operator=(const ModelPool&) = delete;
  ~ModelPool();

  /// Loads the file if this is its first use, however the path is spelled. Threads that ask for it
  /// meanwhile wait, and get the same model or the same error. A failure is not remembered.
  [[nodiscard]] Model get(const std::filesystem::path& path);

  /// The next `get` loads it again. Copies that were handed out stay valid.
  void forget(const std::filesystem::path& path);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace spinney
