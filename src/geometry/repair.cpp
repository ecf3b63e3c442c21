// Normals are weighted by each triangle's angle at the vertex, which makes them independent of how
// faces were cut into triangles: Thürmer and Wüthrich, "Computing Vertex Normals from Polygonal
// Facets", 1998.

#include "geometry/repair.hpp"

#include <algorithm>
#include <numeric>

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/system/huge_pages.hpp"

namespace spinney {
namespace {

void check_lengths(const GeometryData& data) {
  const std::size_t vertices = data.positions.size();
  if (const std::size_t most = std::max(vertices, data.indices.size()); most > limits::elements) {
    fail(ErrorKind::limit, "{} vertices or indices are more than the limit of {}", most,
         limits::elements);
  }
  const auto check = [&](std::size_t count, std::string_view name) {
    if (count != 0 && count != vertices) {
      fail("there are {} {} for {} vertices", count, name, vertices);
    }
  };
  check(data.normals.size(), "normals");
  check(data.tangents.size(), "tangents");
  check(data.uvs.size(), "texture coordinates");
  check(data.second_uvs.size(), "second texture coordinates");
  check(data.colors.size(), "colours");
  check(data.influences.size(), "influences");
  check(data.more_influences.size(), "more influences");
  if (data.influences.empty() && !data.more_influences.empty()) {
    fail("there are more_influences, but no influences");
  }
  for (std::size_t i = 0; i < data.morph_targets.size(); ++i) {
    const MorphTarget& target = data.morph_targets[i];
    with_place(fmt::format("morph target {}", i), [&] {
      check(target.positions.size(), "positions");
      check(target.normals.size(), "normals");
      check(target.tangents.size(), "tangents");
      for (std::size_t vertex = 0; vertex < target.positions.size(); ++vertex) {
        if (!is_finite(target.positions[vertex])) {
          fail("the position of vertex {} is not finite", vertex);
        }
      }
    });
  }
}

void check_primitives(const GeometryData& data) {
  const auto corners = static_cast<std::size_t>(data.topology);
  if (corners < 1 || corners > 3) fail("the topology is not points, lines or triangles");
  const std::string_view noun = data.topology == Topology::lines ? "lines" : "triangles";
  if (data.indices.size() % corners != 0) {
    fail("{} corners do not make whole {}", data.indices.size(), noun);
  }
  for (const GeometryGroup& group : data.groups) {
    if (group.start % corners != 0) {
      fail("a group starts at index {}, between two corners of one of the {}", group.start, noun);
    }
  }
  if (data.draw_range && data.draw_range->start % corners != 0) {
    fail("the draw range starts at index {}, between two corners of one of the {}",
         data.draw_range->start, noun);
  }
}

/// At the speed of memory, so that what is sound needs no closer look.
template <class Vector>
bool are_all_finite(const std::vector<Vector>& array) {
  return are_finite_floats(std::as_bytes(std::span(array)));
}

void check_indices(const GeometryData& data) {
  const auto vertices = static_cast<std::uint32_t>(data.positions.size());
  std::uint32_t is_any_past = 0;
  for (const std::uint32_t index : data.indices) is_any_past |= std::uint32_t{index >= vertices};
  if (is_any_past == 0 && are_all_finite(data.positions)) return;
  for (const std::uint32_t index : data.indices) {
    if (index >= data.positions.size()) {
      fail("index {} is past the last of {} vertices", index, data.positions.size());
    }
    if (!is_finite(data.positions[index])) fail("the position of vertex {} is not finite", index);
  }
}

template <class Vector>
void replace_non_finite(std::vector<Vector>& array, float replacement) {
  if (are_all_finite(array)) return;
  std::ranges::replace_if(
      array, [](const Vector& vector) { return !is_finite(vector); }, Vector(replacement));
}

std::vector<DVec3> summed_face_normals(const GeometryData& data) {
  std::vector<DVec3> sums(data.positions.size(), DVec3(0));
  for (std::size_t first = 0; first < data.indices.size(); first += 3) {
    const auto position = [&](std::size_t corner) {
      return DVec3(data.positions[data.indices[first + corner % 3]]);
    };
    const DVec3 normal =
        direction_or_zero(glm::cross(position(1) - position(0), position(2) - position(0)));
    for (std::size_t corner = 0; corner < 3; ++corner) {
      sums[data.indices[first + corner]] +=
          normal * angle_between(position(corner + 1) - position(corner),
                                 position(corner + 2) - position(corner));
    }
  }
  return sums;
}

void complete_normals(GeometryData& data) {
  data.normals.resize(data.positions.size(), Vec3(0));
  std::vector<DVec3> smooth;
  for (std::size_t vertex = 0; vertex < data.normals.size(); ++vertex) {
    Vec3& normal = data.normals[vertex];
    if (std::abs(glm::dot(normal, normal) - 1) < 1e-5f) continue;
    normal = direction_or_zero(normal);
    if (normal != Vec3(0) || data.flat_shading) continue;
    if (smooth.empty()) smooth = summed_face_normals(data);
    // Faces that cancel, as the two sides of a leaf do, leave only rounding. Shading then uses the
    // triangle's own normal.
    if (glm::length(smooth[vertex]) > 1e-6) normal = direction_or_zero(smooth[vertex]);
  }
}

/// A vertex with no weight at all goes with its first joint.
void normalize_weights(Influences& first, Influences& second) {
  double sum = 0;
  for (Influences* set : {&first, &second}) {
    for (float& weight : set->weights) {
      if (!std::isfinite(weight) || weight < 0) weight = 0;
      sum += weight;
    }
  }
  if (sum == 0) sum = first.weights[0] = 1;
  if (std::abs(sum - 1) < 2e-7) sum = 1;  // So that doing this twice changes nothing.
  for (Influences* set : {&first, &second}) {
    for (std::size_t i = 0; i < set->weights.size(); ++i) {
      set->weights[i] = static_cast<float>(set->weights[i] / sum);
      if (set->weights[i] == 0) set->joints[i] = 0;
    }
  }
}

}  // namespace

std::vector<Influences> to_influences(std::span<const Vec4> joints, std::span<const Vec4> weights) {
  std::vector<Influences> influences(std::min(joints.size(), weights.size()));
  for (std::size_t vertex = 0; vertex < influences.size(); ++vertex) {
    for (std::size_t i = 0; i < 4; ++i) {
      const float joint = joints[vertex][static_cast<int>(i)];
      const float weight = weights[vertex][static_cast<int>(i)];
      if (!(weight > 0)) continue;  // Exporters leave anything in a slot without weight.
      if (!(joint >= 0 && joint <= UINT16_MAX)) fail("joint {} is out of range", joint);
      influences[vertex].joints[i] = static_cast<std::uint16_t>(joint);
      influences[vertex].weights[i] = weight;
    }
  }
  return influences;
}

void check_and_repair(GeometryData& data) {
  check_lengths(data);
  if (data.indices.empty()) {
    resize_large(data.indices, data.positions.size());
    std::iota(data.indices.begin(), data.indices.end(), 0u);
  }
  check_primitives(data);
  check_indices(data);
  replace_non_finite(data.positions, 0);  // Only unused ones are left.
  replace_non_finite(data.normals, 0);
  replace_non_finite(data.tangents, 0);
  replace_non_finite(data.uvs, 0);
  replace_non_finite(data.second_uvs, 0);
  replace_non_finite(data.colors, 1);
  for (MorphTarget& target : data.morph_targets) {
    replace_non_finite(target.normals, 0);
    replace_non_finite(target.tangents, 0);
  }
  for (std::size_t vertex = 0; vertex < data.influences.size(); ++vertex) {
    Influences absent;
    normalize_weights(data.influences[vertex],
                      data.more_influences.empty() ? absent : data.more_influences[vertex]);
  }
  if (data.topology == Topology::triangles) complete_normals(data);
}

}  // namespace spinney
