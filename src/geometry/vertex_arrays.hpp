#pragma once

#include "geometry/cooked_geometry.hpp"

// The one list of the arrays that have an element for each vertex.

namespace spinney {

/// Calls `visit` with each of the source's arrays and the same one of `data`, which has as many
/// morph targets.
template <class Visit>
void for_each_vertex_array(const GeometryArrays& source, GeometryData& data, const Visit& visit) {
  visit(source.positions, data.positions);
  visit(source.normals, data.normals);
  visit(source.tangents, data.tangents);
  visit(source.uvs[0], data.uvs);
  visit(source.uvs[1], data.second_uvs);
  visit(source.colors, data.colors);
  visit(source.influences[0], data.influences);
  visit(source.influences[1], data.more_influences);
  for (std::size_t i = 0; i < data.morph_targets.size(); ++i) {
    const CookedMorphTarget target =
        i < source.morph_targets.size() ? source.morph_targets[i] : CookedMorphTarget();
    visit(target.positions, data.morph_targets[i].positions);
    visit(target.normals, data.morph_targets[i].normals);
    visit(target.tangents, data.morph_targets[i].tangents);
  }
}

template <class Visit>
void for_each_vertex_array(GeometryData& data, const Visit& visit) {
  for_each_vertex_array(GeometryArrays(), data, [&](auto, auto& array) { visit(array); });
}

/// Makes each triangle's back its front. It must have indices.
void turn_inside_out(GeometryData& data);

/// With the source's topology and the names of its morph targets, and nothing else. Normals of zero
/// that are copied into it stay so.
[[nodiscard]] GeometryData without_vertices(const GeometryArrays& source);

/// Appends the zeros that kernels may read, and returns a view without them.
template <class Element>
[[nodiscard]] std::span<const Element> with_readable_end(std::vector<Element>& array) {
  const std::size_t count = array.size();
  if (count == 0) return {};
  array.reserve(count + CookedGeometry::readable_after_end);
  array.resize(count + CookedGeometry::readable_after_end);
  return {array.data(), count};
}

}  // namespace spinney
