#pragma once

#include <memory>

#include "spinney/assets/assets.hpp"

namespace spinney {

/// Lets clips write a material without its store, which may since have been moved or destroyed.
struct detail::AnimatedMaterials {
  /// From now on the store keeps the material in the result. Whoever writes there keeps it valid.
  [[nodiscard]] static std::shared_ptr<Material> share(Store<Material>& store, MaterialId id) {
    const Material& material = store.get(id);
    if (id.index() >= store.shared_.size()) store.shared_.resize(id.index() + std::size_t{1});
    std::shared_ptr<Material>& shared = store.shared_[id.index()];
    if (!shared) shared = std::make_shared<Material>(material);
    return shared;
  }
};

}  // namespace spinney
