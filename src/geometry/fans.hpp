#pragma once

#include "core/system/zeroed_vector.hpp"
#include "geometry/polygon_mesh.hpp"

namespace spinney {

/// The number of corners that each face has, or 0 if they differ.
[[nodiscard]] std::uint32_t common_face_size(const PolygonMesh& mesh);

/// The corners of polygons that meet at each place, in order. A place has the index of the first
/// position that is there, and the fans of the others are empty. Points and lines are in no fan.
class Fans {
 public:
  using Fan = std::span<const std::uint32_t>;

  /// `mesh` must outlive it, and have no position with a -0 in it.
  explicit Fans(const PolygonMesh& mesh);

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] Fan operator[](std::size_t place) const {
    return {corners_.data() + (place == 0 ? 0 : ends_[place - 1]), corners_.data() + ends_[place]};
  }

  // These are for the corners of polygons.

  [[nodiscard]] std::uint32_t place_of(std::size_t corner) const {
    return places_[mesh_.corners[corner]];
  }
  [[nodiscard]] std::uint32_t face_of(std::uint32_t corner) const {
    return are_all_triangles_ ? corner / 3 : faces_[corner];
  }
  /// The corners before and after this one, round its face.
  [[nodiscard]] std::array<std::uint32_t, 2> neighbours_of(std::uint32_t corner) const {
    const std::uint32_t first = mesh_.face_starts[face_of(corner)];
    const std::uint32_t last = mesh_.face_starts[face_of(corner) + 1] - 1;
    return {corner == first ? last : corner - 1, corner == last ? first : corner + 1};
  }

 private:
  struct PlaceRange;

  void find_faces();
  [[nodiscard]] std::vector<PlaceRange> ranges_of_blocks() const;
  [[nodiscard]] std::size_t places_a_task(std::span<const PlaceRange> blocks) const;
  template <class Visit>
  void for_each_corner(std::span<const PlaceRange> blocks, std::size_t first, std::size_t end,
                       const Visit& visit) const;
  void sort_corners();

  const PolygonMesh& mesh_;
  bool are_all_triangles_;
  std::size_t count_ = 0;
  ZeroedVector<std::uint32_t> places_;  ///< For each position.
  ZeroedVector<std::uint32_t> faces_;   ///< For each corner, or `no_index` if it is in no polygon.
  ZeroedVector<std::uint32_t> ends_;    ///< Of each fan.
  ZeroedVector<std::uint32_t> corners_;
};

}  // namespace spinney
