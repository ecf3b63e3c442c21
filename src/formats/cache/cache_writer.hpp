#pragma once

#include <future>
#include <memory>
#include <vector>

#include "formats/cache/cache_entry.hpp"
#include "formats/spny/container.hpp"

namespace spinney {

/// Fills the cache on a thread of its own, while the caller goes on to draw the model. Every entry
/// has been written by the end of its life.
class CacheWriter {
 public:
  CacheWriter() = default;
  CacheWriter(const CacheWriter&) = delete;
  CacheWriter& operator=(const CacheWriter&) = delete;
  ~CacheWriter() {
    for (const std::future<void>& write : writes_) write.wait();
  }

  void start(const CacheEntry& entry, std::shared_ptr<const spny::Layout> file) {
    // If no thread can be started, `wait` does the work.
    writes_.push_back(std::async(std::launch::async | std::launch::deferred,
                                 [entry, file = std::move(file)] { entry.write(file->pieces()); }));
  }

 private:
  std::vector<std::future<void>> writes_;
};

/// As the public `load_model`, but a new entry is left to `writer`, unless that is null.
[[nodiscard]] Model load_model(const std::filesystem::path& path, const LoadOptions& options,
                               CacheWriter* writer);

}  // namespace spinney
