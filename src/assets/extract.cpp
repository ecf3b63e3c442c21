#include "assets/extract.hpp"

#include <unordered_map>

#include "assets/cooked_geometry.hpp"
#include "core/fail.hpp"

namespace spinney {
namespace {

void copy_vertex(const CookedGeometry& source, std::uint32_t vertex, GeometryData& data) {
  const auto copy = [vertex](auto from, auto& to) {
    if (!from.empty()) to.push_back(from[vertex]);
  };
  copy(source.positions, data.positions);
  copy(source.normals, data.normals);
  copy(source.tangents, data.tangents);
  copy(source.uvs[0], data.uvs);
  copy(source.uvs[1], data.second_uvs);
  copy(source.colors, data.colors);
  for (std::size_t i = 0; i < source.morph_targets.size(); ++i) {
    copy(source.morph_targets[i].positions, data.morph_targets[i].positions);
    copy(source.morph_targets[i].normals, data.morph_targets[i].normals);
    copy(source.morph_targets[i].tangents, data.morph_targets[i].tangents);
  }
}

}  // namespace

Geometry extract_groups(const Geometry& geometry, std::span<const GeometryGroup> groups) {
  const CookedGeometry& source = CookedGeometry::of(geometry);
  const auto corners = static_cast<std::size_t>(source.topology);
  GeometryData data{.topology = source.topology};
  for (const CookedMorphTarget& target : source.morph_targets) {
    data.morph_targets.push_back({.name = std::string(target.name)});
  }
  std::unordered_map<std::uint32_t, std::uint32_t> numbers;
  for (const GeometryGroup& group : groups) {
    const auto [first, end] = source.primitives_in(group);
    for (const std::uint32_t vertex :
         source.indices.subspan(corners * first, corners * (end - first))) {
      const auto [entry, is_new] =
          numbers.emplace(vertex, static_cast<std::uint32_t>(numbers.size()));
      data.indices.push_back(entry->second);
      if (is_new) copy_vertex(source, vertex, data);
    }
  }
  return Geometry(std::move(data));
}

Geometry extract_group(const Geometry& geometry, std::size_t group) {
  if (group >= geometry.groups().size()) {
    fail("extract_group: group {} is past the last of {}", group, geometry.groups().size());
  }
  return extract_groups(geometry, geometry.groups().subspan(group, 1));
}

}  // namespace spinney
