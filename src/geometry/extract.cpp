#include "geometry/extract.hpp"

#include <unordered_map>

#include "core/fail.hpp"
#include "geometry/vertex_arrays.hpp"

namespace spinney {

Geometry extract_groups(const Geometry& geometry, std::span<const GeometryGroup> groups) {
  const CookedGeometry& source = CookedGeometry::of(geometry);
  const auto corners = static_cast<std::size_t>(source.topology);
  GeometryData data = without_vertices(source);
  std::unordered_map<std::uint32_t, std::uint32_t> numbers;
  for (const GeometryGroup& group : groups) {
    const auto [first, end] = source.primitives_in(group);
    for (const std::uint32_t vertex :
         source.indices.subspan(corners * first, corners * (end - first))) {
      const auto [entry, is_new] =
          numbers.emplace(vertex, static_cast<std::uint32_t>(numbers.size()));
      data.indices.push_back(entry->second);
      if (!is_new) continue;
      for_each_vertex_array(source, data, [vertex](auto from, auto& to) {
        if (!from.empty()) to.push_back(from[vertex]);
      });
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
