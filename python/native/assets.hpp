#pragma once

#include "arrays.hpp"

namespace spinney::python {

/// A material that belongs to no store.
struct LooseMaterial {
  Material material;
  std::vector<std::pair<TextureMap Material::*, Texture>> maps;
};

/// A camera whose pose is in the user's world, whichever way that has up.
struct PlacedCamera {
  DAffine world_from_camera{1};
  Camera camera;
  Size size;

  /// `space` is from that world to the library's.
  [[nodiscard]] Viewpoint viewpoint_in(const DAffine& space = DAffine(1)) const {
    const DAffine matrix = product(space, world_from_camera);
    return {{matrix[3], Quat(glm::quat_cast(glm::dmat3(matrix)))}, camera};
  }

  [[nodiscard]] static PlacedCamera of(const Viewpoint& viewpoint, Size size,
                                       const DAffine& from_space = DAffine(1)) {
    return {product(from_space, to_matrix({viewpoint.pose.translation, viewpoint.pose.rotation})),
            viewpoint.camera, size};
  }
};

}  // namespace spinney::python
