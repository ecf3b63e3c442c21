#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/gltf/file.hpp"
#include "spinney/assets/material.hpp"
#include "spinney/geometry/geometry.hpp"

namespace spinney::gltf {

/// A geometry to make.
struct Primitive {
  const Json* json = nullptr;
  const TextureMap* normal_map = nullptr;  ///< Its material's, if there is one.
  /// Its mesh's morph targets. It gets empty ones for those that it lacks.
  std::vector<std::string> target_names{};
  bool smooth_normals = false;  ///< If it has none.

  /// Equal for primitives that differ only in their material, as recoloured copies of a part do.
  [[nodiscard]] std::vector<double> key() const;

  /// Empty if there is nothing to draw.
  [[nodiscard]] std::optional<Geometry> read(const File& file, Warnings& warnings) const;
};

}  // namespace spinney::gltf
