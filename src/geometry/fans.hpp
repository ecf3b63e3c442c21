#pragma once

#include <memory>

#include "geometry/polygon_mesh.hpp"

namespace spinney {

/// The corners of polygons that meet at each place. A place has the index of the first position
/// that is there, and the fans of the others are empty. Points and lines are in no fan.
class Fans {
 public:
  struct Corner {
    std::uint32_t corner;
    std::uint32_t face;
  };

  /// `mesh` must outlive it, and have no position with a -0 in it.
  explicit Fans(const PolygonMesh& mesh);

  [[nodiscard]] std::size_t count() const { return starts_.size() - 1; }
  [[nodiscard]] std::span<const Corner> operator[](std::size_t place) const {
    return {corners_.get() + starts_[place], corners_.get() + starts_[place + 1]};
  }
  [[nodiscard]] std::uint32_t place_of(std::size_t corner) const {
    return places_[mesh_.corners[corner]];
  }

  /// The corners before and after this one, round its face.
  [[nodiscard]] std::array<std::uint32_t, 2> neighbours_of(Corner at) const {
    const std::uint32_t first = mesh_.face_starts[at.face];
    const std::uint32_t last = mesh_.face_starts[at.face + 1] - 1;
    return {at.corner == first ? last : at.corner - 1, at.corner == last ? first : at.corner + 1};
  }

 private:
  const PolygonMesh& mesh_;
  std::vector<std::uint32_t> places_;
  std::vector<std::uint32_t> starts_;
  std::unique_ptr<Corner[]> corners_;
};

/// Of polygons only.
struct FaceShapes {
  explicit FaceShapes(const PolygonMesh& mesh);

  std::unique_ptr<Vec3[]> normals;  ///< For each face.
  std::unique_ptr<float[]> angles;  ///< For each corner.
};

/// Whether another face lies back to back with a face, as when each side of a wall is stored on its
/// own. Such faces run along one edge in opposite directions, and have opposite normals.
enum class Twin : std::uint8_t { none, same_material, other_material };

/// For each face.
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
  };

  explicit FanNormals(const Source& source) : source_(source) {}

  /// They are good until the next call. Equal groups of faces give equal bits.
  [[nodiscard]] std::span<const Vec3> of(std::span<const Fans::Corner> fan);

 private:
  struct Wedge {
    Vec3 normal;
    float angle;
    std::uint32_t group;
  };

  [[nodiscard]] Wedge wedge_at(Fans::Corner at) const;
  [[nodiscard]] Vec3 mean_near(const Wedge& own) const;
  void make_missing();

  const Source& source_;
  std::vector<Wedge> wedges_;
  std::vector<Vec3> normals_;
};

}  // namespace spinney
