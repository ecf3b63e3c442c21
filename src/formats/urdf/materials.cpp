#include "formats/urdf/materials.hpp"

#include <array>
#include <unordered_map>

#include "formats/common/source_material.hpp"

namespace spinney::urdf {
namespace {

using Definitions = std::unordered_map<std::string_view, Xml>;

std::string_view name_of_material(Xml material) { return material.attribute("name").value(); }

bool has_texture(Xml material) {
  return *material.child("texture").attribute("filename").value() != 0;
}

bool has_look(Xml material) { return !material.child("color").empty() || has_texture(material); }

/// As in ROS, a name's first definition holds everywhere, and those outside links come first.
Definitions definitions_in(const Document& document, std::span<const Placed> links) {
  Definitions definitions;
  const auto define = [&](Xml material) {
    const std::string_view name = name_of_material(material);
    if (!name.empty() && has_look(material)) definitions.emplace(name, material);
  };
  for (const Xml material : document.robot().children("material")) define(material);
  for (const Placed& link : links) {
    for (const Xml visual : link.element.children("visual")) define(visual.child("material"));
  }
  return definitions;
}

SourceMaterial source_of(const Document& document, Xml element) {
  SourceMaterial source;
  Material& material = source.material;
  material.name = name_of_material(element);
  if (std::array<double, 4> rgba{}; document.read_numbers(element.child("color"), "rgba", rgba)) {
    material.base_color = from_encoded(Vec3(DVec3(rgba[0], rgba[1], rgba[2])));
    material.opacity = static_cast<float>(std::clamp(rgba[3], 0.0, 1.0));
  }
  if (has_texture(element)) {
    source.pictures[base_color_slot] = document.text_of(element.child("texture"), "filename");
  }
  return source;
}

}  // namespace

VisualSurfaces add_materials(const Document& document, std::span<const Placed> links,
                             const ReadRequest& request, ModelData& model) {
  const Definitions definitions = definitions_in(document, links);
  std::vector<SourceMaterial> sources;
  std::map<Xml, std::size_t> numbers;
  VisualSurfaces surfaces;
  for (const Placed& link : links) {
    for (const Xml visual : link.element.children("visual")) {
      const std::string_view name = name_of_material(visual.child("material"));
      const auto named = definitions.find(name);
      const Xml material = named != definitions.end() ? named->second : visual.child("material");
      if (!has_look(material)) {
        if (name.empty()) continue;
        model.warnings.push_back(fmt::format("the material \"{}\" is not defined", name));
        continue;
      }
      const auto [entry, is_new] = numbers.emplace(material, sources.size());
      if (is_new) {
        claim_memory(sizeof(SourceMaterial) + sizeof(ModelData::Surface));
        sources.push_back(source_of(document, material));
      }
      surfaces.emplace(visual, entry->second);
    }
  }
  const auto read = [&](const std::string& name, std::string& remark) {
    return decode_named_picture(request.uris.read(name, remark, SideFileUse::robot_part).bytes,
                                name);
  };
  add_surfaces(sources, read, request.options.limits, model);
  // In ROS a texture takes the colour's place, and is not tinted by it.
  for (ModelData::Surface& surface : model.surfaces) {
    if (surface.textures[base_color_slot]) surface.material.base_color = {1, 1, 1};
  }
  return surfaces;
}

}  // namespace spinney::urdf
