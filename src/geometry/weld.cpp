#include "geometry/weld.hpp"

#include <meshoptimizer.h>

#include <numeric>

#include "core/affine.hpp"
#include "core/parallel.hpp"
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

/// The corners, sorted by position, and where each position's run starts.
struct Fans {
  std::vector<std::uint32_t> corners;
  std::vector<std::uint32_t> starts;
};

Fans fans_of(std::vector<Vec3> positions) {
  for (Vec3& position : positions) position += 0.0f;  // They are compared by bits, and -0 is 0.
  std::vector<std::uint32_t> places(positions.size());
  const std::size_t count = meshopt_generateVertexRemap(
      places.data(), nullptr, places.size(), positions.data(), positions.size(), sizeof(Vec3));
  Fans fans{std::vector<std::uint32_t>(places.size()), std::vector<std::uint32_t>(count + 2)};
  for (const std::uint32_t place : places) ++fans.starts[place + 2];
  std::partial_sum(fans.starts.begin(), fans.starts.end(), fans.starts.begin());
  for (std::uint32_t i = 0; i < places.size(); ++i) fans.corners[fans.starts[places[i] + 1]++] = i;
  fans.starts.pop_back();
  return fans;
}

void smooth_fan(std::span<const std::uint32_t> fan, std::span<const Vec3> faces, float min_cosine,
                GeometryData& data) {
  // Each corner looks at each other one, so a larger fan, such as a cone's tip, stays faceted.
  constexpr std::size_t largest_fan = 256;
  std::array<float, largest_fan> angles;
  const std::size_t neighbours = fan.size() <= largest_fan && min_cosine < 1 ? fan.size() : 0;
  for (std::size_t i = 0; i < neighbours; ++i) {
    const auto edge = [&](std::uint32_t step) {
      return data.positions[fan[i] / 3 * 3 + (fan[i] + step) % 3] - data.positions[fan[i]];
    };
    angles[i] = static_cast<float>(angle_between(edge(1), edge(2)));
  }
  for (const std::uint32_t corner : fan) {
    if (direction_or_zero(data.normals[corner]) != DVec3(0)) continue;
    const Vec3& own = faces[corner / 3];
    Vec3 sum(0);
    for (std::size_t i = 0; i < neighbours; ++i) {
      if (glm::dot(own, faces[fan[i] / 3]) >= min_cosine) sum += faces[fan[i] / 3] * angles[i];
    }
    data.normals[corner] = sum == Vec3(0) ? own : Vec3(direction_or_zero(sum));
  }
}

}  // namespace

void make_creased_normals(GeometryData& data, Angle crease) {
  const auto is_sound = [](const Vec3& normal) { return glm::dot(normal, normal) > 0; };
  if (data.topology != Topology::triangles || data.indices.empty() ||
      (!data.normals.empty() && std::ranges::all_of(data.normals, is_sound))) {
    return;
  }
  give_each_corner_a_vertex(data);
  data.normals.resize(data.positions.size(), Vec3(0));
  std::vector<Vec3> faces(data.positions.size() / 3);
  for (std::size_t i = 0; i < faces.size(); ++i) {
    const DVec3 origin = data.positions[3 * i];
    faces[i] = direction_or_zero(glm::cross(DVec3(data.positions[3 * i + 1]) - origin,
                                            DVec3(data.positions[3 * i + 2]) - origin));
  }

  const Fans fans = fans_of(data.positions);
  const auto min_cosine = static_cast<float>(std::cos(crease.in_radians()));
  constexpr std::size_t chunk = 4096;
  parallel_for_in_chunks(fans.starts.size() - 1, chunk, [&](std::size_t i) {
    const std::size_t size = fans.starts[i + 1] - fans.starts[i];
    smooth_fan(std::span(fans.corners).subspan(fans.starts[i], size), faces, min_cosine, data);
  });
}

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
  make_creased_normals(data, 0_deg);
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
