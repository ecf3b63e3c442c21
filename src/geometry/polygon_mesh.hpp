#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "spinney/geometry/geometry.hpp"

namespace spinney {

inline constexpr std::uint32_t no_index = UINT32_MAX;

/// For a number from a file. It is `no_index` unless it is from 0 to below `end`.
[[nodiscard]] inline std::uint32_t index_below(double number, std::size_t end) {
  return number >= 0 && number < static_cast<double>(end) ? static_cast<std::uint32_t>(number)
                                                          : no_index;
}

/// The cause of an error, for a corner that is no position.
[[nodiscard]] std::string out_of_range(double index, std::size_t position_count);

/// Values that the corners of a mesh share, such as UVs.
template <class Value>
struct CornerAttribute {
  std::vector<Value> values{};
  /// For each corner, where `no_index` means that it has none. Without any, there is a value for
  /// each position, or none at all.
  std::vector<std::uint32_t> indices{};

  /// Null if the corner, which is at this position, has none.
  [[nodiscard]] const Value* at(std::size_t corner, std::size_t position) const {
    const std::size_t index = indices.empty() ? position : indices[corner];
    return index < values.size() ? &values[index] : nullptr;
  }
};

/// Faces that meet are shaded as one surface if they are in the same smoothing group. Those of
/// `by_angle` must also meet within 44 degrees, and those of `flat` never are.
namespace smoothing {
inline constexpr std::uint32_t flat = 0;
inline constexpr std::uint32_t by_angle = UINT32_MAX;
}  // namespace smoothing

/// A mesh as modelling programs store it: faces of any size, whose corners index each attribute on
/// its own. A face of one corner is a point, and one of two is a line.
struct PolygonMesh {
  std::vector<DVec3> positions{};
  bool keeps_origin = false;             ///< Positions are not moved, however far out they are.
  std::vector<std::uint32_t> corners{};  ///< Into `positions`.
  /// Where each face starts in `corners`, and then where the last one ends.
  std::vector<std::uint32_t> face_starts{0};

  CornerAttribute<Vec3> normals{};             ///< Where these are absent or zero, they are made.
  std::array<CornerAttribute<Vec2>, 2> uvs{};  ///< (0, 0) is a picture's bottom left corner.
  CornerAttribute<Vec3> colors{};              ///< Linear.

  // Each of these has a number for each face, or is empty.
  std::vector<std::uint32_t> objects{};
  std::vector<std::uint32_t> materials{};
  std::vector<std::uint32_t> smoothing_groups{};
  std::uint32_t default_smoothing = smoothing::by_angle;

  // Each of these has a value for each position, or is empty.
  std::vector<MorphTarget> morph_targets{};
  std::vector<Influences> influences{};
  std::vector<Influences> more_influences{};

  [[nodiscard]] std::size_t face_count() const { return face_starts.size() - 1; }
  [[nodiscard]] std::size_t size_of(std::size_t face) const {
    return face_starts[face + 1] - face_starts[face];
  }
  [[nodiscard]] std::span<const std::uint32_t> corners_of(std::size_t face) const {
    return std::span(corners).subspan(face_starts[face], size_of(face));
  }
  [[nodiscard]] std::uint32_t material_of(std::size_t face) const {
    return materials.empty() ? 0 : materials[face];
  }

  /// Whether any face is more than a point or a line.
  [[nodiscard]] bool has_polygons() const;

  /// Makes a face of the corners that have been added since the last.
  void end_face() { face_starts.push_back(static_cast<std::uint32_t>(corners.size())); }

  /// Makes all of its corners into faces of this size.
  void set_face_size(std::uint32_t size);

  /// For a cloud: each position becomes a face.
  void make_points();

  /// Gives each corner its face's number, for the indices of an attribute of faces.
  [[nodiscard]] std::vector<std::uint32_t> face_of_each_corner() const;

  /// Keeps the eight heaviest of a position's joints.
  void add_influence(std::size_t position, std::size_t joint, float weight);
  /// Gives the positions that have none to this joint, which follows all others. Throws if there
  /// are too many.
  void finish_influences(std::size_t joint);
};

/// The faces of one object that have one material and one topology.
struct MeshPiece {
  std::uint32_t object = 0;
  std::uint32_t material = 0;
  /// Each face lies back to back with another that may look different, so only its front may show.
  bool is_one_sided = false;
  /// What the positions are relative to. It is zero unless floats would lose the object's detail,
  /// and is the same for all of the object's pieces.
  DVec3 origin{0};
  GeometryData data{};
};

/// Zero, or a point near bounds that are too far out for floats to keep their detail.
[[nodiscard]] DVec3 origin_for(const Box& bounds);

/// Makes missing normals, joins equal vertices and cuts faces into triangles. Pieces are in the
/// order of their first faces. A face with a position that is not finite is left out. The corners
/// must be in range.
[[nodiscard]] std::vector<MeshPiece> to_pieces(PolygonMesh mesh);

}  // namespace spinney
