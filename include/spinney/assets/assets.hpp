#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

#include "spinney/assets/geometry.hpp"
#include "spinney/assets/material.hpp"
#include "spinney/assets/texture.hpp"
#include "spinney/core/id.hpp"

namespace spinney {

using GeometryId = Id<Geometry>;
using MaterialId = Id<Material>;

/// Owns assets of one kind. Any number of threads may read it while none adds.
template <class Asset>
class Store {
 public:
  /// Throws for a material with a number out of range.
  Id<Asset> add(Asset asset);

  /// The reference lives as long as the store. Throws for an id that this store did not give.
  [[nodiscard]] const Asset& get(Id<Asset> id) const;

  [[nodiscard]] bool contains(Id<Asset> id) const;
  [[nodiscard]] std::size_t count() const { return assets_.size(); }

 private:
  std::deque<Asset> assets_;
  std::vector<std::uint32_t> generations_;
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
