#include "geometry/simplify.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <map>
#include <numeric>

namespace spinney {
namespace {

/// Some triangles with only the vertices that they use.
struct Patch {
  std::vector<Vec3> positions;
  CornerList corners;
  std::vector<std::vector<std::uint32_t>> sources;  ///< For each, the data's vertices there.

  Patch(const GeometryData& data, const CornerList& given, bool joins_seams) {
    std::map<std::tuple<float, float, float, std::uint32_t>, std::uint32_t> numbers;
    for (const std::uint32_t vertex : given) {
      const Vec3& at = data.positions[vertex];
      const auto [entry, is_new] =
          numbers.try_emplace({at.x, at.y, at.z, joins_seams ? 0 : vertex},
                              static_cast<std::uint32_t>(positions.size()));
      if (is_new) {
        positions.push_back(at);
        sources.emplace_back();
      }
      constexpr std::size_t most_sources = 6;
      std::vector<std::uint32_t>& own = sources[entry->second];
      if (own.size() < most_sources && std::ranges::count(own, vertex) == 0) own.push_back(vertex);
      corners.push_back(entry->second);
    }
  }

  /// Where thousands of triangles too many are left, vertices are merged on a grid instead.
  void collapse_edges(std::size_t wanted, double error, bool keeps_borders) {
    const float* first = &positions[0].x;
    const auto limit = static_cast<float>(
        std::fmin(error / meshopt_simplifyScale(first, positions.size(), sizeof(Vec3)), 0.1));
    CornerList fewer(corners.size());
    fewer.resize(meshopt_simplify(fewer.data(), corners.data(), corners.size(), first,
                                  positions.size(), sizeof(Vec3), wanted, limit,
                                  keeps_borders ? meshopt_SimplifyLockBorder : 0, nullptr));
    if (!keeps_borders && fewer.size() > 2 * wanted + 12000) {
      fewer.resize(meshopt_simplifySloppy(fewer.data(), CornerList(fewer).data(), fewer.size(),
                                          first, positions.size(), sizeof(Vec3), wanted, limit,
                                          nullptr));
    }
    if (!fewer.empty()) corners = std::move(fewer);
  }
};

/// How badly three vertices go together: in their pictures, their colours and their normals.
float mismatch_of(const GeometryData& data, const std::array<std::uint32_t, 3>& corners) {
  const Vec3 first = data.positions[corners[0]];
  const Vec3 face =
      glm::cross(data.positions[corners[1]] - first, data.positions[corners[2]] - first);
  float sum = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    const std::uint32_t own = corners[i];
    const std::uint32_t next = corners[(i + 1) % 3];
    if (!data.uvs.empty()) sum += 4 * glm::distance(data.uvs[own], data.uvs[next]);
    if (!data.colors.empty()) sum += glm::distance(data.colors[own], data.colors[next]);
    if (!data.normals.empty()) {
      sum -= glm::dot(data.normals[own], face) / (glm::length(face) + 1e-30f);
    }
  }
  return sum;
}

/// On a seam, each corner takes the vertex that suits its triangle best.
CornerList corners_in(const GeometryData& data, const Patch& patch) {
  CornerList corners;
  for (std::size_t i = 0; i < patch.corners.size(); i += 3) {
    std::array<std::uint32_t, 3> best{};
    std::optional<float> least;
    for (const std::uint32_t a : patch.sources[patch.corners[i]]) {
      for (const std::uint32_t b : patch.sources[patch.corners[i + 1]]) {
        for (const std::uint32_t c : patch.sources[patch.corners[i + 2]]) {
          const float mismatch = mismatch_of(data, {a, b, c});
          if (least && !(mismatch < *least)) continue;
          least = mismatch;
          best = {a, b, c};
        }
      }
    }
    corners.insert(corners.end(), best.begin(), best.end());
  }
  return corners;
}

}  // namespace

std::vector<CornerList> islands_of(const GeometryData& data) {
  std::vector<std::uint32_t> links(data.positions.size());
  meshopt_generateVertexRemap(links.data(), data.indices.data(), data.indices.size(),
                              data.positions.data(), data.positions.size(), sizeof(Vec3));
  std::vector<std::uint32_t> parents(links.size());
  std::iota(parents.begin(), parents.end(), 0u);
  const auto root_of = [&](std::uint32_t vertex) {
    std::uint32_t place = links[vertex];
    while (parents[place] != place) place = parents[place] = parents[parents[place]];
    return place;
  };
  for (std::size_t i = 0; i < data.indices.size(); ++i) {
    const std::uint32_t root = root_of(data.indices[i - i % 3]);
    parents[root_of(data.indices[i])] = root;
  }
  std::map<std::uint32_t, CornerList> by_root;
  for (const std::uint32_t vertex : data.indices) by_root[root_of(vertex)].push_back(vertex);
  std::vector<CornerList> islands;
  islands.reserve(by_root.size());
  for (auto& [root, corners] : by_root) islands.push_back(std::move(corners));
  return islands;
}

CornerList simplified(const GeometryData& data, const CornerList& corners, double share,
                      double error) {
  if (corners.empty()) return {};
  const auto wanted = static_cast<std::size_t>(share * static_cast<double>(corners.size()));
  Patch careful(data, corners, false);
  careful.collapse_edges(wanted, error, true);
  if (4 * careful.corners.size() <= 5 * wanted) return corners_in(data, careful);
  Patch joined(data, corners, true);
  joined.collapse_edges(wanted, error, false);
  return corners_in(data,
                    5 * joined.corners.size() < 4 * careful.corners.size() ? joined : careful);
}

}  // namespace spinney
