// Every material has FBX's own Lambert or Phong properties. Maya and 3ds Max add those of their
// physically based shaders under their own names, and Blender gives FBX's a meaning of its own.

#include "formats/fbx/materials.hpp"

#include <algorithm>

#include "core/srgb.hpp"
#include "core/text.hpp"

namespace spinney::fbx {
namespace {

using Aliases = std::initializer_list<std::string_view>;

/// Programs spell the same parameter in different ways. "3dsMax|main|Base_Color" gives
/// "|basecolor", and FBX's own "DiffuseColor" gives "diffusecolor".
std::string parameter_name(std::string_view property) {
  const std::size_t bar = property.rfind('|');
  std::string name = to_lower(property.substr(bar != std::string_view::npos ? bar : 0));
  std::erase(name, '_');
  return name;
}

float fraction(double value) { return static_cast<float>(std::clamp(value, 0.0, 1.0)); }
Color linear_color(const DVec3& value) { return to_color(glm::clamp(value, 0.0, 1.0)); }
double mean_of(const DVec3& color) { return (color.r + color.g + color.b) / 3; }

class MaterialReader {
 public:
  MaterialReader(const MaterialUse& use, const Properties& properties,
                 const TexturePictures& pictures)
      : use_(use), properties_(properties), pictures_(pictures) {
    for (const auto& [name, property] : properties.own()) {
      parameters_.emplace(parameter_name(name), property.vector);
    }
    for (const auto& [name, texture] : use.textures) {
      textures_.emplace(parameter_name(name), texture);
    }
    if (use.material == nullptr) return;
    material_.name = use.material->name;
    for (const auto& [source, name] : use.material->sources) {
      if (source->kind().ends_with("Texture")) textures_.emplace(parameter_name(name), source);
    }
  }

  [[nodiscard]] SourceMaterial read(bool is_principled, bool is_lambert) && {
    if (parameters_.contains("|basecolor")) {
      read_shader();
    } else {
      read_own_maps();
      is_principled ? read_principled() : read_phong(is_lambert);
    }
    return std::move(source_);
  }

 private:
  [[nodiscard]] DVec3 vector(Aliases names, double fallback) const {
    for (const std::string_view name : names) {
      if (const auto found = parameters_.find(name); found != parameters_.end()) {
        return found->second;
      }
    }
    return DVec3(fallback);
  }
  [[nodiscard]] double number(Aliases names, double fallback) const {
    return vector(names, fallback).x;
  }

  /// 3ds Max and Stingray keep a map that is switched off.
  [[nodiscard]] std::string picture(Aliases names, TextureMap& map) const {
    for (const std::string_view name : names) {
      const auto found = textures_.find(name);
      if (found == textures_.end()) continue;
      const std::string toggle = name.starts_with("|tex") ? "|use" + std::string(name.substr(4))
                                                          : std::string(name) + "on";
      if (number({toggle}, 1) != 0) {
        return pictures_.lay_out(*found->second, use_.second_uv_set, map);
      }
    }
    return {};
  }

  /// Returns whether there is one. A map takes the place of the value beside it.
  bool read_map(MapSlot slot, Aliases names) {
    source_.pictures[slot] = picture(names, material_.*map_fields[slot].member);
    return !source_.pictures[slot].empty();
  }

  void read_channel(Aliases names, ChannelPicture& channel, float& factor) {
    channel.name = picture(names, material_.metallic_roughness_map);
    if (!channel.name.empty()) factor = 1;
  }

  void read_opacity(Aliases maps, double opacity) {
    TextureMap map;
    source_.opacity_picture = picture(maps, map);
    material_.opacity = source_.opacity_picture.empty() ? fraction(opacity) : 1;
    if (source_.pictures[base_color_slot].empty()) material_.base_color_map = map;
  }

  [[nodiscard]] DVec3 own_color(const std::string& stem, const DVec3& fallback) const {
    return properties_.vector(stem + "Color", fallback) * properties_.number(stem + "Factor", 1);
  }

  void read_own_maps() {
    read_map(base_color_slot, {"diffusecolor"});
    read_map(emissive_slot, {"emissivecolor", "emissivefactor"});
    if (!read_map(normal_slot, {"normalmap"}) && read_map(normal_slot, {"bump"})) {
      material_.normal_scale = static_cast<float>(properties_.number("BumpFactor", 1));
    }
    // Exporters disagree on the other two, but only write this one when they mean it.
    const double transparency = properties_.number("TransparencyFactor") *
                                mean_of(properties_.vector("TransparentColor", DVec3(1)));
    read_opacity({"transparentcolor", "transparencyfactor"}, number({"opacity"}, 1 - transparency));
  }

  void read_phong(bool is_lambert) {
    if (!source_.pictures[base_color_slot].empty()) {
      material_.base_color = {1, 1, 1};
    } else if (properties_.find("DiffuseColor") != nullptr ||
               properties_.find("Diffuse") != nullptr) {
      material_.base_color = from_encoded(own_color("Diffuse", properties_.vector("Diffuse")));
    }
    material_.emissive = from_encoded(own_color("Emissive", DVec3(0)));
    material_.ambient_color = from_encoded(own_color("Ambient", DVec3(1)));
    if (is_lambert) return;
    const bool is_mapped = read_map(specular_color_slot, {"specularcolor", "specularfactor"});
    material_.specular_color =
        is_mapped ? Color{1, 1, 1} : from_encoded(own_color("Specular", DVec3(0)));
    material_.shininess = static_cast<float>(std::clamp(
        properties_.number("ShininessExponent", properties_.number("Shininess")), 0.0, 1e4));
  }

  /// Blender's Principled BSDF.
  void read_principled() {
    source_.make_physical();
    const bool is_mapped = !source_.pictures[base_color_slot].empty();
    material_.base_color =
        linear_color(is_mapped ? DVec3(1) : properties_.vector("DiffuseColor", DVec3(0.8)));
    set_emission(!source_.pictures[emissive_slot].empty(), properties_.vector("EmissiveColor"),
                 properties_.number("EmissiveFactor", 1));
    material_.metallic = fraction(properties_.number("ReflectionFactor"));
    material_.roughness =
        fraction(1 - std::sqrt(std::max(properties_.number("Shininess", 25), 0.0)) / 10);
    read_channel({"reflectionfactor"}, source_.metallic_picture, material_.metallic);
    read_channel({"shininessexponent", "shininess"}, source_.roughness_picture,
                 material_.roughness);
    if (const double strength = properties_.number("BumpFactor"); strength > 0) {
      material_.normal_scale = static_cast<float>(strength);
    }
  }

  void set_emission(bool is_mapped, const DVec3& color, double strength) {
    material_.emissive = linear_color(is_mapped ? DVec3(1) : color);
    material_.emissive_strength = static_cast<float>(std::max(strength, 0.0));
  }

  /// Arnold's and Maya's standard surfaces, Stingray PBS, OpenPBR, and 3ds Max's Physical, PBR and
  /// glTF materials.
  void read_shader() {
    source_.make_physical();
    const bool is_mapped =
        read_map(base_color_slot, {"|basecolor", "|basecolormap", "|texcolormap"});
    material_.base_color = linear_color((is_mapped ? DVec3(1) : vector({"|basecolor"}, 1)) *
                                        number({"|base", "|baseweight"}, 1));
    material_.metallic = fraction(number({"|metalness", "|metallic", "|basemetalness"}, 0));
    read_channel(
        {"|metalness", "|metalnessmap", "|texmetallicmap", "|basemetalness", "|basemetalnessmap"},
        source_.metallic_picture, material_.metallic);
    const bool is_glossiness = number({"|roughnessinv", "|useglossiness"}, 0) == 1;
    const double roughness = number({"|roughness", "|specularroughness", "|glossiness"}, 0.5);
    material_.roughness = fraction(is_glossiness ? 1 - roughness : roughness);
    source_.roughness_picture.is_inverted = is_glossiness;
    read_channel({"|roughnessmap", "|texroughnessmap", "|specularroughness",
                  "|specularroughnessmap", "|glossinessmap"},
                 source_.roughness_picture, material_.roughness);
    set_emission(read_map(emissive_slot, {"|emissioncolor", "|emissioncolormap", "|emitcolormap",
                                          "|emissionmap", "|texemissivemap"}),
                 vector({"|emissioncolor", "|emitcolor", "|emissive"}, 0),
                 number({"|emission", "|emissionweight", "|emissiveintensity"}, 1));
    read_map(normal_slot, {"|normalcamera", "|normalmap", "|normmap", "|texnormalmap", "|bumpmap"});
    material_.normal_scale = static_cast<float>(number({"|bumpmapamt", "|normal"}, 1));
    read_map(occlusion_slot, {"|aomap", "|texaomap", "|ambientocclusionmap"});
    read_opacity({"|opacity", "|opacitymap", "|cutoutmap", "|alphamap", "|geometryopacitymap"},
                 mean_of(vector({"|opacity", "|geometryopacity"}, 1)));
    if (number({"|unlit"}, 0) != 0) material_.shading = Shading::unlit;
    read_layers();
  }

  void read_layers() {
    const auto if_enabled = [&](std::string_view toggle, double value) {
      return number({toggle}, 1) != 0 ? fraction(value) : 0;
    };
    material_.ior = static_cast<float>(
        std::max(number({"|specularior", "|transior", "|indexofrefraction"}, 1.5), 1.0));
    material_.transmission =
        if_enabled("|enabletransmission",
                   number({"|transmission", "|transmissionweight", "|transparency"}, 0));
    material_.clearcoat = if_enabled("|enableclearcoat",
                                     number({"|coat", "|coating", "|coatweight", "|clearcoat"}, 0));
    const float coat_roughness = fraction(number({"|coatroughness", "|clearcoatroughness"}, 0));
    material_.clearcoat_roughness =
        number({"|coatroughnessinv"}, 0) == 1 ? 1 - coat_roughness : coat_roughness;
    material_.sheen_color = linear_color(vector({"|sheencolor", "|fuzzcolor"}, 0) *
                                         number({"|sheen", "|fuzzweight", "|enablesheen"}, 0));
    material_.sheen_roughness = fraction(number({"|sheenroughness", "|fuzzroughness"}, 0));
    // Without metalness, the specular colour is all that is reflected head on, as it is with this
    // index of refraction.
    if (parameters_.contains("|glossiness") && parameters_.contains("|specular")) {
      material_.ior = 0;
      material_.specular_color = linear_color(
          read_map(specular_color_slot, {"|specularmap"}) ? DVec3(1) : vector({"|specular"}, 0));
    }
  }

  const MaterialUse& use_;
  const Properties& properties_;
  const TexturePictures& pictures_;
  std::map<std::string, DVec3, std::less<>> parameters_;
  std::map<std::string, const Object*, std::less<>> textures_;
  SourceMaterial source_;
  Material& material_ = source_.material;
};

}  // namespace

SourceMaterial read_material(const MaterialUse& use, const Objects& objects,
                             const TexturePictures& pictures) {
  if (use.material == nullptr) return MaterialReader(use, Properties(), pictures).read(false, true);
  const std::string model =
      to_lower(objects.document.value_of(use.material->record["ShadingModel"]).text);
  return MaterialReader(use, use.material->properties, pictures)
      .read(objects.blender_version >= 280, model == "lambert");
}

}  // namespace spinney::fbx
