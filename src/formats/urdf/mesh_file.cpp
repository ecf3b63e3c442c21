#include "formats/urdf/mesh_file.hpp"

#include "assets/plain_model.hpp"
#include "core/fail.hpp"
#include "formats/common/data_uri.hpp"
#include "formats/common/source_material.hpp"
#include "formats/common/units.hpp"
#include "formats/import_part.hpp"
#include "formats/urdf/read.hpp"

namespace spinney::urdf {
namespace {

/// ROS obeys the unit that a mesh states but not its up axis, except that it stands glTF upright.
void take_axes_of_ros(const Format& format, ModelData& mesh) {
  if (format.has_space_node && !mesh.nodes.empty()) {
    Transform& space = mesh.nodes[0].transform;
    space = {.scale = glm::abs(space.scale)};
  } else if (format.extensions == " .glb " || format.extensions == " .gltf ") {
    // What takes -z to +y also takes +y to +z.
    apply_units({.up = Axis::minus_z, .overrule = true}, false, mesh);
  }
}

/// CAD programs leave colours in STL files, which ROS does not show.
void drop_colors(ModelData& mesh) {
  for (Geometry& geometry : mesh.geometries) {
    if (geometry.colors().empty()) continue;
    GeometryData data = geometry.to_data();
    data.colors = {};
    geometry = Geometry(std::move(data));
  }
  for (ModelData::Surface& surface : mesh.surfaces) surface = {SourceMaterial().material};
}

}  // namespace

ModelData read_mesh_file(const std::string& uri, const ReadRequest& request,
                         std::vector<std::string>& warnings) {
  if (is_data_uri(uri)) fail("a mesh must be a file, not a data: URI");
  const auto read = [&](const std::string& name) {
    std::string remark;
    SharedBytes content = request.uris.read(name, remark, SideFileUse::robot_part);
    if (!remark.empty()) warnings.push_back(remark);
    return content;
  };
  const SharedBytes content = read(uri);

  const std::string folder = uri.substr(0, uri.find_last_of("/\\") + 1);
  std::vector<std::string> refusals;
  const auto resolve = [&](std::string_view path) -> std::optional<std::vector<std::byte>> {
    try {
      const SharedBytes found = read(folder + std::string(path));
      return std::vector(found.bytes.begin(), found.bytes.end());
    } catch (const Error& error) {
      // The mesh's reader tries other spellings, and can only say that the file is missing.
      if (error.kind() != ErrorKind::missing_file) refusals.emplace_back(error.what());
      return std::nullopt;
    }
  };
  return with_place(fmt::format("\"{}\"", uri), [&] {
    const Format& format = format_of_content(content.bytes, uri);
    if (format.read == read_model) fail("this is a robot, not a mesh");
    ModelData mesh = import_part({content.bytes, uri, {}, resolve}, format, request.options);
    if (!mesh.warnings.empty() && !refusals.empty()) mesh.warnings.push_back(refusals[0]);
    for (const std::string& warning : mesh.warnings) {
      warnings.push_back(fmt::format("\"{}\": {}", uri, warning));
    }
    if (format.extensions == " .stl ") drop_colors(mesh);
    take_axes_of_ros(format, mesh);
    make_plain(mesh);
    if (mesh.skins.empty()) return mesh;
    const Model baked = to_static(ModelData::seal(std::move(mesh)));
    return ModelData(ModelData::of(baked));
  });
}

}  // namespace spinney::urdf
