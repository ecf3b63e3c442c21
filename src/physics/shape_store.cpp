#include "physics/shape_store.hpp"

#include <algorithm>

namespace spinney {

std::shared_ptr<const physics::Form> ShapeStore::find(std::uint64_t key) {
  const auto found = std::ranges::find(entries_, key, &Entry::key);
  if (found == entries_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, found);
  return found->form;
}

std::shared_ptr<const physics::Form> ShapeStore::get(std::uint64_t key,
                                                     FunctionRef<physics::Form()> make) {
  {
    const std::scoped_lock lock(mutex_);
    if (auto form = find(key)) return form;
  }
  auto made = std::make_shared<const physics::Form>(make());
  const std::scoped_lock lock(mutex_);
  if (auto form = find(key)) return form;
  entries_.push_front({key, made});
  if (entries_.size() > ShapeCache::max_size) entries_.pop_back();
  return made;
}

std::size_t ShapeStore::size() const {
  const std::scoped_lock lock(mutex_);
  return entries_.size();
}

ShapeCache::ShapeCache() : store_(std::make_unique<ShapeStore>()) {}
ShapeCache::ShapeCache(ShapeCache&& other) noexcept = default;
ShapeCache& ShapeCache::operator=(ShapeCache&& other) noexcept = default;
ShapeCache::~ShapeCache() = default;

std::size_t ShapeCache::size() const { return store_ ? store_->size() : 0; }

}  // namespace spinney
