#pragma once

#include "formats/common/budget.hpp"
#include "formats/fbx/objects.hpp"
#include "geometry/polygon_mesh.hpp"

namespace spinney::fbx {

/// What some of a mesh's faces wear, as indices into what is connected to the model that shows it.
struct MaterialSlot {
  std::size_t material = 0;
  /// Version 6 lays textures on faces, not on materials. Each is for a property of the material.
  std::vector<std::pair<std::string_view, std::size_t>> textures{};

  auto operator<=>(const MaterialSlot&) const = default;
};

/// One slider, which passes through a morph target at each of its stops.
struct BlendChannel {
  /// The properties that may hold its percentage, the likeliest first.
  std::array<std::pair<const Object*, std::string_view>, 2> properties;
  double rest_percent = 0;
  std::vector<double> stops{};  ///< In order, as percentages.

  /// Appends one for each stop.
  void add_weights(double percent, std::vector<float>& weights) const;
};

struct Joint {
  const Object* model;  ///< Null for the scene itself.
  DAffine joint_from_model;
};

struct Shape {
  std::vector<MeshPiece> pieces;  ///< Their materials are indices into `slots`.
  std::vector<MaterialSlot> slots;
  std::string_view second_uv_set;
  std::vector<Joint> joints;  ///< The vertices that follow none have one more.
  std::vector<BlendChannel> channels;
  std::vector<std::string> warnings;
};

/// Holds its counts to the limits, and reads none of its arrays.
void spend_shape(const Objects& objects, const Object& geometry, Budget& budget);

/// A mesh or a line: a Geometry, or in version 6 the Model that holds one. Vertices without faces
/// are read only `as_cloud`.
[[nodiscard]] Shape read_shape(const Objects& objects, const Object& geometry, bool as_cloud);

/// Adds the morph targets and the influences to `mesh` (deformers.cpp).
void read_deformers(const Objects& objects, const Object& geometry, PolygonMesh& mesh,
                    Shape& shape);

/// Takes the first few of each `stride` numbers.
template <class Vector>
[[nodiscard]] std::vector<Vector> to_vectors(std::span<const double> numbers,
                                             std::size_t stride = 3) {
  std::vector<Vector> vectors(numbers.size() / stride);
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    for (int axis = 0; axis < Vector::length(); ++axis) {
      vectors[i][axis] = static_cast<typename Vector::value_type>(
          numbers[i * stride + static_cast<std::size_t>(axis)]);
    }
  }
  return vectors;
}

}  // namespace spinney::fbx
