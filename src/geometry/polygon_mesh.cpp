#include "geometry/polygon_mesh.hpp"

#include <algorithm>
#include <numeric>

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "core/system/huge_pages.hpp"

namespace spinney {

std::string out_of_range(double index, std::size_t position_count) {
  return fmt::format("the index {} is out of range: there are {} vertices", index, position_count);
}

bool PolygonMesh::has_polygons() const {
  const auto is_polygon = [](std::uint32_t start, std::uint32_t end) { return end - start >= 3; };
  return std::ranges::adjacent_find(face_starts, is_polygon) != face_starts.end();
}

void PolygonMesh::set_face_size(std::uint32_t size) {
  resize_large(face_starts, corners.size() / size + 1);
  for (std::uint32_t face = 0; face < face_starts.size(); ++face) face_starts[face] = face * size;
}

void PolygonMesh::make_points() {
  resize_large(corners, positions.size());
  std::iota(corners.begin(), corners.end(), 0u);
  set_face_size(1);
}

std::vector<std::uint32_t> PolygonMesh::face_of_each_corner() const {
  std::vector<std::uint32_t> faces(corners.size());
  for (std::uint32_t face = 0; face < face_count(); ++face) {
    std::fill_n(faces.begin() + face_starts[face], size_of(face), face);
  }
  return faces;
}

void PolygonMesh::add_influence(std::size_t position, std::size_t joint, float weight) {
  influences.resize(positions.size());
  more_influences.resize(positions.size());
  const auto lightest_of = [](Influences& set) { return std::ranges::min_element(set.weights); };
  Influences& set = *lightest_of(influences[position]) <= *lightest_of(more_influences[position])
                        ? influences[position]
                        : more_influences[position];
  float* lightest = lightest_of(set);
  if (!(weight > *lightest)) return;
  *lightest = weight;
  set.joints[static_cast<std::size_t>(lightest - set.weights.data())] =
      static_cast<std::uint16_t>(joint);
}

void PolygonMesh::finish_influences(std::size_t joint) {
  if (joint >= UINT16_MAX) {
    fail(ErrorKind::limit, "it has {} bones, past the limit of 65534", joint);
  }
  influences.resize(positions.size());
  std::ranges::replace(influences, Influences(),
                       Influences{{static_cast<std::uint16_t>(joint)}, {1}});
  if (std::ranges::count(more_influences, Influences()) == std::ssize(more_influences)) {
    more_influences.clear();
  }
}

/// It is on a grid of a power of two, so that taking it off a position rounds nothing.
DVec3 origin_for(const Box& bounds) {
  const double size = glm::length(bounds.size());
  const double distance = glm::length(bounds.center());
  // In sizes: 256 cost 8 of a float's 24 bits. At map coordinates, even one bit is worth keeping.
  constexpr double far_off = 1e4;
  if (!(distance > (distance > far_off ? 2 : 256) * size)) return DVec3(0);
  const double step = std::exp2(std::floor(std::log2(size)));
  const DVec3 rounded = glm::round(bounds.center() / step) * step;
  return is_finite(rounded) ? rounded : bounds.center();
}

}  // namespace spinney
