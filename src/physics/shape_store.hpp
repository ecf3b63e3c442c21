#pragma once

#include <list>
#include <mutex>

#include "core/function_ref.hpp"
#include "physics/form.hpp"
#include "spinney/physics/drop.hpp"

namespace spinney {

using detail::ShapeStore;

/// What a `ShapeCache` holds.
class detail::ShapeStore {
 public:
  /// `make` runs outside the lock, so two threads may each make the same form once.
  [[nodiscard]] std::shared_ptr<const physics::Form> get(std::uint64_t key,
                                                         FunctionRef<physics::Form()> make);
  [[nodiscard]] std::size_t size() const;

  /// Null for a cache that has been moved from.
  [[nodiscard]] static ShapeStore* of(ShapeCache& cache) { return cache.store_.get(); }

 private:
  struct Entry {
    std::uint64_t key;
    std::shared_ptr<const physics::Form> form;
  };

  /// Counts as a use. The caller holds the lock.
  [[nodiscard]] std::shared_ptr<const physics::Form> find(std::uint64_t key);

  mutable std::mutex mutex_;
  std::list<Entry> entries_;  ///< The last used comes first.
};

}  // namespace spinney
