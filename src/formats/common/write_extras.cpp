#include "formats/common/write_extras.hpp"

#include <algorithm>

#include "core/srgb.hpp"
#include "formats/common/read_extras.hpp"

namespace spinney {

JsonText with_users_extras(JsonObject ours, std::string_view users, Export& output) {
  if (ours.empty()) return JsonText::of_json(users);
  if (!users.empty() && !add_members(users, ours)) {
    output.lacks("place beside Spinney's keys for extras that are not an object");
  }
  return ours;
}

JsonText falloff_of(const Light& light) {
  const bool tells =
      light.type == LightType::spot || (light.type == LightType::point && light.range);
  return only_if(tells && light.falloff != Falloff::gltf,
                 falloff_names[static_cast<std::size_t>(light.falloff)]);
}

Color clamped(const Color& color) { return to_color(glm::min(to_vector(color), 1.0f)); }

std::pair<Color, float> within_range(const Color& color, float strength) {
  const float excess = std::max({color.red, color.green, color.blue, 1.0f});
  return {to_color(to_vector(color) / excess), strength * excess};
}

JsonObject bright_colors_of(const Material& material) {
  const auto if_bright = [](const Color& color) { return unless(color, clamped(color)); };
  return {{"base_color", if_bright(material.base_color)},
          {"sheen_color", if_bright(material.sheen_color)},
          {"diffuse_transmission_color", if_bright(material.diffuse_transmission_color)},
          {"attenuation_color", if_bright(material.attenuation_color)}};
}

void add_size(const Light& light, JsonObject& extras, Export& output) {
  extras.add("radius", unless(light.radius, {}));
  extras.add("angular_diameter", unless(light.angular_diameter.in_radians(), 0));
  if (light.radius != Length() || light.angular_diameter != Angle()) {
    output.lacks_for_others("size for a point, spot or directional light");
  }
}

JsonText shadow_maps_of(const Light& light) {
  const ShadowMaps& maps = light.shadow;
  const ShadowMaps usual;
  return JsonObject{{"size", unless(maps.size, usual.size)},
                    {"first_cascade", unless(maps.first_cascade, usual.first_cascade)},
                    {"distance", maps.distance ? JsonText(*maps.distance) : JsonText()},
                    {"near", unless(maps.near, usual.near)},
                    {"bias", unless(maps.bias, usual.bias)}};
}

JsonText fog_of(const Fog& fog, const JsonText& color) {
  if (const auto* linear = std::get_if<LinearFog>(&fog.thickness)) {
    return JsonObject{{"type", "Fog"},
                      {"name", ""},
                      {"color", color},
                      {"near", linear->near},
                      {"far", linear->far}};
  }
  return JsonObject{{"type", "FogExp2"},
                    {"name", ""},
                    {"color", color},
                    {"density", std::get<ExponentialFog>(fog.thickness).density}};
}

}  // namespace spinney
