#include "spinney/formats/model_pool.hpp"

#include <future>
#include <map>
#include <mutex>

namespace spinney {
namespace {

std::filesystem::path key_of(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::path key =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  return error ? path : key;
}

}  // namespace

struct ModelPool::State {
  LoadOptions options;
  std::mutex mutex;
  std::map<std::filesystem::path, std::shared_future<Model>> models;
};

ModelPool::ModelPool(LoadOptions options) : state_(std::make_unique<State>()) {
  state_->options = std::move(options);
}

ModelPool::~ModelPool() = default;

Model ModelPool::get(const std::filesystem::path& path) {
  const std::filesystem::path key = key_of(path);
  std::shared_future<Model> model;
  {
    const std::scoped_lock lock(state_->mutex);
    std::shared_future<Model>& entry = state_->models[key];
    if (!entry.valid()) {
      // The first thread to wait for it runs it, outside the lock.
      entry = std::async(std::launch::deferred, [this, path] {
        try {
          return load_model(path, state_->options);
        } catch (...) {
          forget(path);
          throw;
        }
      });
    }
    model = entry;
  }
  return model.get();
}

void ModelPool::forget(const std::filesystem::path& path) {
  const std::filesystem::path key = key_of(path);
  const std::scoped_lock lock(state_->mutex);
  state_->models.erase(key);
}

}  // namespace spinney
