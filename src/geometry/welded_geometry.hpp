#pragma once

#include <memory>
#include <vector>

#include "geometry/cooked_geometry.hpp"

namespace spinney {

/// A stand-in for a geometry that is to be posed, in which equal vertices are one. A mesh whose
/// corners each have a vertex repeats it about four times, and every pose would move them all.
///
/// Its triangles have the source's numbers and order, so it draws the same picture. Its meshlets
/// are fewer, and have no bounds until a `DeformedGeometry` fits them.
class WeldedGeometry {
 public:
  /// Whether `of` may find anything to gain.
  [[nodiscard]] static bool suits(const GeometryArrays& source);
  /// Null if few vertices repeat. The result borrows some of the source's arrays.
  [[nodiscard]] static std::unique_ptr<const WeldedGeometry> of(const GeometryArrays& source);

  /// For `of`. `welded.indices` are the source's, and then the corners of its meshlets' triangles.
  WeldedGeometry(const GeometryArrays& source, GeometryData welded);
  WeldedGeometry(const WeldedGeometry&) = delete;
  WeldedGeometry& operator=(const WeldedGeometry&) = delete;

  [[nodiscard]] const CookedGeometry& cooked() const { return cooked_; }

  /// Those with the same triangles as a range that the source's `meshlets_of` gave.
  [[nodiscard]] MeshletRange meshlets_for(const GeometryArrays& source, MeshletRange range) const;

 private:
  void pack_meshlets(const GeometryArrays& source, std::span<const std::uint32_t> corners);

  GeometryData data_;
  std::vector<CookedMorphTarget> morph_targets_;
  std::vector<Meshlet> meshlets_;
  std::vector<std::uint32_t> meshlet_vertices_;
  std::vector<MeshletTriangle> meshlet_triangles_;
  CookedGeometry cooked_;
};

}  // namespace spinney
