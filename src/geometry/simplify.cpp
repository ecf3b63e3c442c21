#include "geometry/simplify.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "core/random.hpp"
#include "geometry/weld.hpp"

namespace spinney {
namespace {

using Indices = std::vector<std::uint32_t>;

/// The corners of each set of triangles that hang together, whatever seams run through it.
std::vector<Indices> islands_of(const GeometryData& data) {
  Indices links(data.positions.size());
  meshopt_generateVertexRemap(links.data(), data.indices.data(), data.indices.size(),
                              data.positions.data(), data.positions.size(), sizeof(Vec3));
  Indices parents(links.size());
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
  std::map<std::uint32_t, Indices> by_root;
  for (const std::uint32_t vertex : data.indices) by_root[root_of(vertex)].push_back(vertex);
  std::vector<Indices> islands;
  islands.reserve(by_root.size());
  for (auto& [root, corners] : by_root) islands.push_back(std::move(corners));
  return islands;
}

/// Leaves the larger islands in `data.indices`, and returns the leaves that stay.
Indices thin_leaves(GeometryData& data, double share, double size) {
  constexpr std::size_t min_leaves = 64;
  constexpr double largest_leaf = 0.2;
  std::vector<std::pair<Indices, DVec3>> leaves;
  Indices rest;
  for (Indices& island : islands_of(data)) {
    Box box;
    for (const std::uint32_t vertex : island) box.include(data.positions[vertex]);
    if (glm::length(box.size()) < largest_leaf * size) {
      leaves.emplace_back(std::move(island), box.center());
    } else {
      rest.insert(rest.end(), island.begin(), island.end());
    }
  }
  Indices kept;
  if (leaves.size() < min_leaves) return kept;
  share = std::max({share, 1.0 / 16, min_leaves / 2.0 / static_cast<double>(leaves.size())});
  const std::vector<Vec3> before = data.positions;
  Random random(0);
  for (const auto& [corners, center] : leaves) {
    if (random.share() >= share) continue;
    for (const std::uint32_t vertex : corners) {
      data.positions[vertex] = center + (DVec3(before[vertex]) - center) / std::sqrt(share);
    }
    kept.insert(kept.end(), corners.begin(), corners.end());
  }
  data.indices = std::move(rest);
  return kept;
}

/// `error` is in metres. Borders stay, so that no crack opens between materials. Where they and
/// seams leave thousands of triangles too many, vertices are merged on a grid instead.
void collapse_edges(GeometryData& data, double share, double error) {
  if (data.indices.empty()) return;
  const float* positions = &data.positions[0].x;
  const std::size_t vertices = data.positions.size();
  const auto wanted = static_cast<std::size_t>(share * static_cast<double>(data.indices.size()));
  const auto limit = static_cast<float>(
      std::fmin(error / meshopt_simplifyScale(positions, vertices, sizeof(Vec3)), 0.1));
  Indices fewer(data.indices.size());
  fewer.resize(meshopt_simplify(fewer.data(), data.indices.data(), data.indices.size(), positions,
                                vertices, sizeof(Vec3), wanted, limit, meshopt_SimplifyLockBorder,
                                nullptr));
  if (fewer.size() > 2 * wanted + 12000) {
    fewer.resize(meshopt_simplifySloppy(fewer.data(), Indices(fewer).data(), fewer.size(),
                                        positions, vertices, sizeof(Vec3), wanted, limit, nullptr));
  }
  if (!fewer.empty()) data.indices = std::move(fewer);
}

}  // namespace

void simplify(GeometryData& data, double share, double size, double error) {
  weld(data);
  const Indices leaves = thin_leaves(data, share, size);
  collapse_edges(data, share, error);
  data.indices.insert(data.indices.end(), leaves.begin(), leaves.end());
  weld(data);
}

}  // namespace spinney
