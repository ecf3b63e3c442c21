#include "geometry/weld.hpp"

#include <meshoptimizer.h>

#include <numeric>

#include "core/affine.hpp"
#include "geometry/vertex_arrays.hpp"

namespace spinney {
namespace {

void give_each_corner_a_vertex(GeometryData& data) {
  for_each_vertex_array(data, [&](auto& array) {
    if (array.empty()) return;
    std::decay_t<decltype(array)> corners(data.indices.size());
    for (std::size_t i = 0; i < corners.size(); ++i) corners[i] = array[data.indices[i]];
    array = std::move(corners);
  });
  std::iota(data.indices.begin(), data.indices.end(), 0u);
}

}  // namespace

void make_faceted(GeometryData& data) {
  data.normals.clear();
  data.flat_shading = false;
  for (MorphTarget& target : data.morph_targets) target.normals.clear();
  if (!data.indices.empty()) give_each_corner_a_vertex(data);
  data.indices.clear();
}

void spell_out_flat_normals(GeometryData& data) {
  if (data.indices.empty()) {
    data.indices.resize(data.positions.size());
    std::iota(data.indices.begin(), data.indices.end(), 0u);
  }
  give_each_corner_a_vertex(data);
  data.normals.resize(data.topology == Topology::triangles ? data.positions.size() : 0, Vec3(0));
  for (std::size_t corner = 0; corner < data.normals.size(); ++corner) {
    if (data.normals[corner] != Vec3(0)) continue;
    const Vec3* triangle = &data.positions[corner / 3 * 3];
    data.normals[corner] = direction_or_zero(glm::cross(DVec3(triangle[1]) - DVec3(triangle[0]),
                                                        DVec3(triangle[2]) - DVec3(triangle[0])));
  }
  weld(data);
}

void weld(GeometryData& data) {
  constexpr std::size_t max_streams = 16;  // meshoptimizer's limit; past it, only memory is lost.
  std::vector<meshopt_Stream> streams;
  for_each_vertex_array(data, [&](const auto& array) {
    if (!array.empty()) streams.push_back({array.data(), sizeof array[0], sizeof array[0]});
  });
  if (streams.size() > max_streams || data.indices.empty() ||
      data.topology != Topology::triangles) {
    return;
  }
  std::vector<std::uint32_t> numbers(data.positions.size());
  const std::size_t count =
      meshopt_generateVertexRemapMulti(numbers.data(), data.indices.data(), data.indices.size(),
                                       numbers.size(), streams.data(), streams.size());
  for_each_vertex_array(data, [&](auto& array) {
    if (array.empty()) return;
    std::decay_t<decltype(array)> joined(count);
    meshopt_remapVertexBuffer(joined.data(), array.data(), array.size(), sizeof array[0],
                              numbers.data());
    array = std::move(joined);
  });
  for (std::uint32_t& index : data.indices) index = numbers[index];
}

}  // namespace spinney
