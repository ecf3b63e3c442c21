#include "assets/animated_properties.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <map>

#include "core/affine.hpp"

namespace spinney {
namespace {

template <class Object>
using PropertyTable = std::vector<AnimatedProperty<Object>>;

struct PropertyRange {
  float least = std::numeric_limits<float>::lowest();
  float most = std::numeric_limits<float>::max();
};

constexpr PropertyRange any_number{};
constexpr PropertyRange fraction_range{0, 1};
constexpr PropertyRange not_negative_range{.least = 0};
constexpr PropertyRange positive_range{.least = 1e-12f};

// How each type of member lies in a key.
float number_in(float member) { return member; }
float number_in(Angle member) { return static_cast<float>(member.in_radians()); }
float number_in(Length member) { return static_cast<float>(member.in_meters()); }
float number_in(const std::optional<Length>& member) { return number_in(member.value_or(0_m)); }
void put_number(float number, float& member) { member = number; }
void put_number(float number, Angle& member) { member = radians(number); }
void put_number(float number, Length& member) { member = meters(number); }
void put_number(float number, std::optional<Length>& member) { member = meters(number); }

/// `member_of` takes the object, const or not, to the member.
template <class Object, class MemberOf>
AnimatedProperty<Object> property_at(std::string path, MemberOf member_of, PropertyRange range) {
  using Member = std::remove_cvref_t<std::invoke_result_t<MemberOf, Object&>>;
  constexpr bool is_color = std::is_same_v<Member, Color>;
  constexpr bool is_pair = std::is_same_v<Member, Vec2>;
  constexpr std::size_t width = is_color ? 3 : (is_pair ? 2 : 1);
  const auto part = [member_of](auto& object, [[maybe_unused]] std::size_t i) -> auto& {
    auto& member = std::invoke(member_of, object);
    if constexpr (is_color) {
      return i == 0 ? member.red : (i == 1 ? member.green : member.blue);
    } else if constexpr (is_pair) {
      return i == 0 ? member.x : member.y;
    } else {
      return member;
    }
  };
  AnimatedProperty<Object> property{std::move(path), width};
  property.read = [part](const Object& object, float* value) {
    for (std::size_t i = 0; i < width; ++i) value[i] = number_in(part(object, i));
  };
  property.write = [part, range](Object& object, const float* value) {
    for (std::size_t i = 0; i < width; ++i) {
      put_number(std::clamp(value[i], range.least, range.most), part(object, i));
    }
  };
  property.is_length = std::is_same_v<Member, std::optional<Length>>;
  return property;
}

template <class Object>
AnimatedProperty<Object> only_where(std::type_identity_t<bool (*)(const Object&)> applies,
                                    AnimatedProperty<Object> property) {
  property.applies = applies;
  return property;
}

bool has_base_color(const Material& material) {
  return material.shading != Shading::specular_glossiness;
}
bool takes_light(const Material& material) { return material.shading != Shading::unlit; }
bool takes_layers(const Material& material) {
  return material.shading == Shading::metallic_roughness;
}

void add_core_properties(PropertyTable<Material>& table) {
  AnimatedProperty<Material> base{"pbrMetallicRoughness/baseColorFactor", 4};
  base.read = [](const Material& material, float* value) {
    const Color& color = material.base_color;
    std::ranges::copy(std::array{color.red, color.green, color.blue, material.opacity}, value);
  };
  base.write = [](Material& material, const float* value) {
    const Vec4 rgba = glm::clamp(Vec4(value[0], value[1], value[2], value[3]), 0.0f, 1.0f);
    material.base_color = {rgba.r, rgba.g, rgba.b};
    material.opacity = rgba.a;
  };
  table.push_back(only_where(has_base_color, std::move(base)));
  const auto add = [&](auto applies, const char* path, auto member, PropertyRange range) {
    table.push_back(only_where(applies, property_at<Material>(path, member, range)));
  };
  add(takes_layers, "pbrMetallicRoughness/metallicFactor", &Material::metallic, fraction_range);
  add(takes_layers, "pbrMetallicRoughness/roughnessFactor", &Material::roughness, fraction_range);
  add(takes_light, "emissiveFactor", &Material::emissive, not_negative_range);
  add(takes_light, "extensions/KHR_materials_emissive_strength/emissiveStrength",
      &Material::emissive_strength, not_negative_range);
  add(takes_light, "normalTexture/scale", &Material::normal_scale, any_number);
  table.back().map = normal_slot;
  add(takes_light, "occlusionTexture/strength", &Material::occlusion_strength, fraction_range);
  table.back().map = occlusion_slot;
  table.push_back(
      property_at<Material>("alphaCutoff", &Material::alpha_cutoff, not_negative_range));
}

void add_layer_properties(PropertyTable<Material>& table) {
  const auto add = [&](const std::string& path, auto member, PropertyRange range = fraction_range) {
    table.push_back(only_where(
        takes_layers, property_at<Material>("extensions/KHR_materials_" + path, member, range)));
  };
  add("anisotropy/anisotropyStrength", &Material::anisotropy);
  add("anisotropy/anisotropyRotation", &Material::anisotropy_rotation, any_number);
  add("clearcoat/clearcoatFactor", &Material::clearcoat);
  add("clearcoat/clearcoatRoughnessFactor", &Material::clearcoat_roughness);
  add("clearcoat/clearcoatNormalTexture/scale", &Material::clearcoat_normal_scale, any_number);
  table.back().map = clearcoat_normal_slot;
  add("diffuse_transmission/diffuseTransmissionFactor", &Material::diffuse_transmission);
  add("diffuse_transmission/diffuseTransmissionColorFactor", &Material::diffuse_transmission_color);
  add("dispersion/dispersion", &Material::dispersion, not_negative_range);
  add("ior/ior", &Material::ior);
  table.back().write = [](Material& material, const float* value) {
    material.ior = *value == 0 ? 0 : std::max(*value, 1.0f);
  };
  add("iridescence/iridescenceFactor", &Material::iridescence);
  add("iridescence/iridescenceIor", &Material::iridescence_ior, {.least = 1});
  add("iridescence/iridescenceThicknessMinimum", &Material::iridescence_thickness_min,
      not_negative_range);
  add("iridescence/iridescenceThicknessMaximum", &Material::iridescence_thickness_max,
      not_negative_range);
  add("sheen/sheenColorFactor", &Material::sheen_color);
  add("sheen/sheenRoughnessFactor", &Material::sheen_roughness);
  add("specular/specularFactor", &Material::specular);
  add("specular/specularColorFactor", &Material::specular_color, not_negative_range);
  add("transmission/transmissionFactor", &Material::transmission);
  add("volume/thicknessFactor", &Material::thickness, not_negative_range);
  add("volume/attenuationColor", &Material::attenuation_color);
  add("volume/attenuationDistance", &Material::attenuation_distance, positive_range);
  table.back().applies = [](const Material& material) {
    return takes_layers(material) && material.attenuation_distance;
  };
}

void add_texture_transforms(PropertyTable<Material>& table) {
  for (std::size_t i = 0; i < map_slot_count; ++i) {
    const auto slot = static_cast<MapSlot>(i);
    bool (*applies)(const Material&) = slot == base_color_slot ? has_base_color : takes_layers;
    if (slot == normal_slot || slot == occlusion_slot || slot == emissive_slot) {
      applies = takes_light;
    }
    const auto add = [&](const char* name, auto part) {
      const auto member_of = [slot, part](auto& material) -> auto& {
        return material.*map_fields[slot].member.*part;
      };
      table.push_back(only_where(applies, property_at<Material>(texture_transform_path(slot) + name,
                                                                member_of, any_number)));
      table.back().map = slot;
    };
    add("/offset", &TextureMap::offset);
    add("/rotation", &TextureMap::rotation);
    add("/scale", &TextureMap::scale);
  }
}

void fill_table(PropertyTable<Material>& table) {
  add_core_properties(table);
  add_layer_properties(table);
  add_texture_transforms(table);
}

void fill_table(PropertyTable<Light>& table) {
  const auto is_spot = [](const Light& light) { return light.type == LightType::spot; };
  const auto has_range = [](const Light& light) {
    return light.range && (light.type == LightType::point || light.type == LightType::spot);
  };
  table = {property_at<Light>("color", &Light::color, not_negative_range),
           property_at<Light>("intensity", &Light::intensity, not_negative_range),
           only_where(has_range, property_at<Light>("range", &Light::range, positive_range)),
           only_where(is_spot, property_at<Light>("spot/innerConeAngle", &Light::inner_cone,
                                                  not_negative_range)),
           only_where(is_spot, property_at<Light>("spot/outerConeAngle", &Light::outer_cone,
                                                  {.least = 1e-5f}))};
}

template <class Lens>
bool has_lens_of(const Camera& camera) {
  return std::holds_alternative<Lens>(camera.lens);
}

template <class Lens>
void add_planes(const std::string& lens, PropertyRange near_range, PropertyTable<Camera>& table) {
  table.push_back(only_where(
      [](const Camera& camera) { return has_lens_of<Lens>(camera) && camera.near_plane; },
      property_at<Camera>(lens + "/znear", &Camera::near_plane, near_range)));
  table.push_back(
      only_where([](const Camera& camera) { return has_lens_of<Lens>(camera) && camera.far_plane; },
                 property_at<Camera>(lens + "/zfar", &Camera::far_plane, positive_range)));
}

double half_height_of(const Camera& camera) {
  return std::get<Orthographic>(camera.lens).height.in_meters() / 2;
}

void fill_table(PropertyTable<Camera>& table) {
  const auto size_in = [](const float* value) {
    return double{std::max(std::abs(*value), positive_range.least)};
  };
  const auto field_of_view = [](auto& camera) -> auto& {
    return std::get<Perspective>(camera.lens).vertical_fov;
  };
  table.push_back(
      only_where(has_lens_of<Perspective>,
                 property_at<Camera>("perspective/yfov", field_of_view, {1e-6f, pi_f - 1e-4f})));
  table.push_back(
      {"perspective/aspectRatio", 1,
       [](const Camera& camera, float* value) {
         *value = static_cast<float>(camera.aspect_ratio.value_or(1));
       },
       [size_in](Camera& camera, const float* value) { camera.aspect_ratio = size_in(value); },
       [](const Camera& camera) {
         return has_lens_of<Perspective>(camera) && camera.aspect_ratio;
       }});
  // A camera has a height and a shape, so each of these two leaves the other's size as it is.
  table.push_back({"orthographic/xmag", 1,
                   [](const Camera& camera, float* value) {
                     *value = static_cast<float>(half_height_of(camera) *
                                                 camera.aspect_ratio.value_or(1));
                   },
                   [size_in](Camera& camera, const float* value) {
                     camera.aspect_ratio = size_in(value) / half_height_of(camera);
                   },
                   has_lens_of<Orthographic>, true});
  table.push_back({"orthographic/ymag", 1,
                   [](const Camera& camera, float* value) {
                     *value = static_cast<float>(half_height_of(camera));
                   },
                   [size_in](Camera& camera, const float* value) {
                     if (camera.aspect_ratio) {
                       *camera.aspect_ratio *= half_height_of(camera) / size_in(value);
                     }
                     camera.lens = Orthographic{meters(2 * size_in(value))};
                   },
                   has_lens_of<Orthographic>, true});
  add_planes<Perspective>("perspective", positive_range, table);
  add_planes<Orthographic>("orthographic", any_number, table);
}

template <class Object>
std::optional<std::size_t> width_in(const Object& object, std::string_view path) {
  const AnimatedProperty<Object>* property = find_property<Object>(path);
  if (property == nullptr || (property->applies && !property->applies(object))) return {};
  return property->width;
}

std::optional<std::size_t> width_in(const ModelData::Surface& surface, std::string_view path) {
  const AnimatedProperty<Material>* property = find_property<Material>(path);
  if (property != nullptr && property->map && !surface.textures[*property->map]) return {};
  return width_in(surface.material, path);
}

std::optional<std::size_t> width_in(const ModelData::Node& node, std::string_view path) {
  const std::optional<std::size_t> target = morph_target_of(path);
  if (target ? *target < node.morph_weights.size() : path == visibility_path) return 1;
  return {};
}

}  // namespace

template <class Object>
const AnimatedProperty<Object>* find_property(std::string_view path) {
  static const PropertyTable<Object> table = [] {
    PropertyTable<Object> made;
    fill_table(made);
    return made;
  }();
  const auto found = std::ranges::find(table, path, &AnimatedProperty<Object>::path);
  return found != table.end() ? &*found : nullptr;
}

template const AnimatedProperty<Material>* find_property(std::string_view);
template const AnimatedProperty<Light>* find_property(std::string_view);
template const AnimatedProperty<Camera>* find_property(std::string_view);

std::string texture_transform_path(MapSlot slot) {
  constexpr auto textures = std::to_array<std::string_view>(
      {"pbrMetallicRoughness/baseColor", "pbrMetallicRoughness/metallicRoughness", "normal",
       "occlusion", "emissive", "specular/specular", "specular/specularColor",
       "clearcoat/clearcoat", "clearcoat/clearcoatRoughness", "clearcoat/clearcoatNormal",
       "sheen/sheenColor", "sheen/sheenRoughness", "transmission/transmission", "volume/thickness",
       "iridescence/iridescence", "iridescence/iridescenceThickness", "anisotropy/anisotropy",
       "diffuse_transmission/diffuseTransmission",
       "diffuse_transmission/diffuseTransmissionColor"});
  static_assert(textures.size() == map_slot_count);
  return (slot < core_slot_count ? "" : "extensions/KHR_materials_") + std::string(textures[slot]) +
         "Texture/extensions/KHR_texture_transform";
}

void settle(Light& light) {
  light.outer_cone = std::min(light.outer_cone, 90_deg);
  light.inner_cone = std::min(light.inner_cone, light.outer_cone);
}

void settle(Camera& camera) {
  const Length near = camera.near_plane.value_or(0_m);
  if (!camera.far_plane || *camera.far_plane > near) return;
  camera.far_plane = near + meters(std::max(std::abs(near.in_meters()) / 1000, 1e-12));
}

std::optional<std::size_t> pointer_index_of(std::string_view text) {
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), index);
  if (error != std::errc() || end != text.end() || (text.size() > 1 && text[0] == '0')) return {};
  return index;
}

std::optional<std::size_t> morph_target_of(std::string_view path) {
  constexpr std::string_view start = "weights/";
  return path.starts_with(start) ? pointer_index_of(path.substr(start.size())) : std::nullopt;
}

std::optional<std::size_t> width_of(const PointerChannel& channel, const ModelData& model) {
  const auto& [target, index, path, keys] = channel;
  if (target == PointerTarget::node && index < model.nodes.size()) {
    return width_in(model.nodes[index], path);
  }
  if (target == PointerTarget::material && index < model.surfaces.size()) {
    return width_in(model.surfaces[index], path);
  }
  if (target == PointerTarget::light && index < model.lights.size()) {
    return width_in(model.lights[index].light, path);
  }
  if (target == PointerTarget::camera && index < model.cameras.size()) {
    return width_in(model.cameras[index].camera, path);
  }
  return {};
}

bool is_optical_length(const PointerChannel& channel) {
  const auto is_length = [](const auto* property) {
    return property != nullptr && property->is_length;
  };
  return channel.target == PointerTarget::light
             ? is_length(find_property<Light>(channel.path))
             : channel.target == PointerTarget::camera &&
                   is_length(find_property<Camera>(channel.path));
}

double power_of_scale_in_intensity(const Light& light) {
  return light.type == LightType::point || light.type == LightType::spot ? light.decay : 0;
}

double power_of_scale(const PointerChannel& channel, const ModelData& model) {
  if (channel.target == PointerTarget::material) {
    const AnimatedProperty<Material>* property = find_property<Material>(channel.path);
    return property != nullptr && property->is_length ? 1 : 0;
  }
  if (channel.target == PointerTarget::light && channel.path == "intensity") {
    return power_of_scale_in_intensity(model.lights[channel.index].light);
  }
  return is_optical_length(channel) ? 1 : 0;
}

void scale_pointers(std::span<Clip> clips, FunctionRef<double(const PointerChannel&)> factor_of) {
  using SharedKeys = std::shared_ptr<const Keyframes>;
  std::map<std::pair<SharedKeys, double>, SharedKeys> done;
  for (Clip& clip : clips) {
    for (PointerChannel& channel : clip.pointers) {
      const double factor = factor_of(channel);
      if (factor == 1) continue;
      SharedKeys& scaled = done[{channel.keys, factor}];
      if (!scaled) {
        Keyframes keys = *channel.keys;
        for (float& value : keys.values) {
          value = static_cast<float>(std::clamp(value * factor, -1e30, 1e30));
        }
        scaled = std::make_shared<Keyframes>(std::move(keys));
      }
      channel.keys = scaled;
    }
  }
}

}  // namespace spinney
