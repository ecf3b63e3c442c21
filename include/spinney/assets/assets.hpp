#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "spinney/assets/material.hpp"
#include "spinney/assets/texture.hpp"
#include "spinney/core/id.hpp"
#include "spinney/geometry/geometry.hpp"

namespace spinney {

namespace detail {
struct AnimatedMaterials;
}

using GeometryId = Id<Geometry>;
using MaterialId = Id<Material>;

/// Owns assets of one kind. Any number of threads may read it while none changes it. Every
/// function but `contains` throws for an id that this store did not give, or that was removed.
/// A material that a model's clips animate changes as they play, and copies of a store share it.
template <class Asset>
class Store {
 public:
  /// Throws for a material with a number out of range.
  Id<Asset> add(Asset asset);

  /// The reference lives until the asset is removed.
  [[nodiscard]] const Asset& get(Id<Asset> id) const;

  /// Changes a material or a texture for all that use it. For another geometry, change the mesh.
  void set(Id<Asset> id, Asset asset)
    requires(!std::same_as<Asset, Geometry>);

  /// Its memory is freed unless a copy shares it. Drawing throws for a mesh that still uses it.
  void remove(Id<Asset> id);

  [[nodiscard]] bool contains(Id<Asset> id) const;
  [[nodiscard]] std::size_t count() const { return assets_.size() - free_indices_.size(); }

 private:
  friend struct detail::AnimatedMaterials;

  [[nodiscard]] Asset* find_shared(std::uint32_t index) const {
    return index < shared_.size() ? shared_[index].get() : nullptr;
  }

  std::deque<std::optional<Asset>> assets_;
  std::vector<std::shared_ptr<Asset>> shared_;  ///< By index. One that is not null counts instead.
  std::vector<std::uint32_t> generations_;
  std::vector<std::uint32_t> free_indices_;
};

extern template class Store<Geometry>;
extern template class Store<Material>;
extern template class Store<Texture>;

/// What scenes draw with. Many scenes can share one.
struct Assets {
  Store<Geometry> geometries;
  Store<Material> materials;
  Store<Texture> textures;
};

}  // namespace spinney
