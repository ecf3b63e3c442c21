#pragma once

#include <optional>

#include "geometry/fans.hpp"

namespace spinney {

/// Of polygons only.
struct FaceShapes {
  explicit FaceShapes(const PolygonMesh& mesh);

  [[nodiscard]] Vec3 normal_of(std::size_t face) const {
    return {normals[3 * face], normals[3 * face + 1], normals[3 * face + 2]};
  }

  ZeroedVector<float> normals;  ///< Three for each face.
  ZeroedVector<float> angles;   ///< For each corner.
};

/// Whether another face lies back to back with a face, as when each side of a wall is stored on its
/// own. Such faces run along one edge in opposite directions, and have opposite normals.
enum class Twin : std::uint8_t { none, same_material, other_material };

/// For each face, or empty if none has one.
[[nodiscard]] std::vector<Twin> find_twins(const PolygonMesh& mesh, const Fans& fans,
                                           const FaceShapes& shapes);

/// Gives the corners of a fan their normals: their own, or else those of their smoothing groups.
class FanNormals {
 public:
  /// What all fans share.
  struct Source {
    const PolygonMesh& mesh;
    const Fans& fans;
    FaceShapes shapes{mesh};
    std::vector<Twin> twins = find_twins(mesh, fans, shapes);

    [[nodiscard]] Twin twin_of(std::size_t face) const {
      return twins.empty() ? Twin::none : twins[face];
    }
  };

  explicit FanNormals(const Source& source) : source_(source) {}

  /// The one that `of` would give every corner, if that is quick to tell, as on most of a scan.
  [[nodiscard]] std::optional<Vec3> shared_by(Fans::Fan fan) const;

  /// They are good until the next call. Equal groups of faces give equal bits.
  [[nodiscard]] std::span<const Vec3> of(Fans::Fan fan);

 private:
  struct Wedge {
    Vec3 normal;
    float angle;
    std::uint32_t group;
  };

  [[nodiscard]] Wedge wedge_at(std::uint32_t corner) const;
  [[nodiscard]] Vec3 mean_near(const Wedge& own) const;
  void make_missing();

  const Source& source_;
  std::vector<Wedge> wedges_;
  std::vector<Vec3> normals_;
};

}  // namespace spinney
