// STL holds the triangles of the rest pose. It is binary, unless floats would lose their detail.

#include <fmt/format.h>

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "formats/common/flat_export.hpp"
#include "formats/common/source_material.hpp"
#include "formats/stl/stl.hpp"
#include "spinney/core/version.hpp"

namespace spinney::stl {
namespace {

/// A normal and three corners.
using Facet = std::array<Vec3, 4>;

Facet facet_at(const GeometryData& data, std::size_t first) {
  const auto corner = [&](std::size_t i) { return DVec3(data.positions[data.indices[first + i]]); };
  return {direction_or_zero(glm::cross(corner(1) - corner(0), corner(2) - corner(0))), corner(0),
          corner(1), corner(2)};
}

void append_text(const Facet& facet, const DVec3& origin, std::string& text) {
  const auto out = std::back_inserter(text);
  fmt::format_to(out, "facet normal {} {} {}\n outer loop\n", facet[0].x, facet[0].y, facet[0].z);
  for (const Vec3& near : std::span(facet).last(3)) {
    const DVec3 far = origin + DVec3(near);
    fmt::format_to(out, "  vertex {} {} {}\n", far.x, far.y, far.z);
  }
  text += " endloop\nendfacet\n";
}

/// Also notes what is lost.
std::size_t count_facets(const ModelData& model, const RestPose& pose, Export& output) {
  std::size_t count = 0;
  for (const RestPose::Piece& piece : pose.pieces()) {
    if (piece.geometry->topology != Topology::triangles) {
      output.lacks("lines or points");
      continue;
    }
    if (piece.node != pose.pieces()[0].node) output.lacks("objects, so all become one");
    if (!piece.geometry->colors.empty() || !is_default_look(model, piece.surface)) {
      output.lacks("materials or colours");
    }
    const std::optional<Instances>& instances = piece.node->instances;
    count += piece.indices.size() / 3 * (instances ? instances->count() : 1);
  }
  if (count == 0) fail("there are no triangles, and STL holds nothing else");
  if (!model.lacks_units) {
    output.lacks("unit or axes, so it is in metres with +y up, unlike a slicer's");
  }
  if (!model.annotations.copyright.empty()) output.lacks("place for a copyright");
  return count;
}

void write_facets(const ModelData& model, RestPose& pose, ByteSink sink) {
  constexpr std::size_t buffer_size = 1 << 20;
  const bool is_text = pose.origin() != DVec3(0);
  std::string buffer;
  for_each_copy(model, pose, [&](const RestPose::Piece& /*piece*/, const GeometryData& data) {
    if (data.topology != Topology::triangles) return;
    for (std::size_t first = 0; first < data.indices.size(); first += 3) {
      const Facet facet = facet_at(data, first);
      if (is_text) {
        append_text(facet, pose.origin(), buffer);
      } else {
        append_unaligned(buffer, facet);
        append_unaligned(buffer, std::uint16_t{0});
      }
      if (buffer.size() < buffer_size) continue;
      sink(as_bytes(buffer));
      buffer.clear();
    }
  });
  sink(as_bytes(buffer += is_text ? "endsolid model\n" : ""));
}

}  // namespace

void write_model(ModelData model, Export& output) {
  output.format = "STL";
  prepare_flat_export(model, output);
  const auto kept = std::make_shared<const ModelData>(std::move(model));
  const auto pose = std::make_shared<RestPose>(*kept);
  const std::size_t count = count_facets(*kept, *pose, output);
  output.content = "solid model\n";
  if (pose->origin() == DVec3(0)) {
    output.content = fmt::format("{:{}}", fmt::format("Spinney {}", version()), count_place);
    append_unaligned(output.content, static_cast<std::uint32_t>(count));
  }
  output.write_rest = [kept, pose](ByteSink sink) { write_facets(*kept, *pose, sink); };
}

}  // namespace spinney::stl
