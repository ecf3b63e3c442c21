#include "formats/common/read_extras.hpp"

#include <algorithm>
#include <cmath>

#include "assets/checks.hpp"
#include "core/load_guard.hpp"
#include "core/srgb.hpp"

namespace spinney {
namespace {

template <class Choice>
void read_choice(const Json& json, std::span<const std::string_view> names, Choice& field) {
  if (!json) return;
  const auto found = std::ranges::find(names, json.text());
  if (found == names.end()) json.fail("\"{}\" is not known", json.text());
  field = static_cast<Choice>(found - names.begin());
}

void read_number(const Json& json, float& field) {
  field = static_cast<float>(json.number_or(field));
}

void read_length(const Json& json, Length& field) {
  field = meters(json.number_or(field.in_meters()));
}

}  // namespace

const Json& own_extras(const Json& extras) {
  static constexpr Json absent;
  return extras.is_object() ? extras["spinney"] : absent;
}

void annotate(ModelData& model, Annotated kind, std::size_t index, const Json& extras,
              std::string name) {
  Annotation annotation = {std::move(name), kind == Annotated::mesh
                                                ? extras.users_text({"spinney", "targetNames"})
                                                : extras.users_text({"spinney"})};
  claim_memory(static_cast<double>(annotation.name.size() + annotation.extras.size()));
  model.annotations.set(kind, index, std::move(annotation));
}

std::optional<double> to_aspect_ratio(double ratio) {
  return std::isnormal(ratio) && ratio > 0 ? std::optional(ratio) : std::nullopt;
}

Color read_color(const Json& json, const Color& fallback) {
  if (!json.is_number()) return to_color(glm::max(json.vector_or(DVec3(to_vector(fallback))), 0.0));
  const auto code = static_cast<std::uint32_t>(std::clamp(json.number(), 0.0, double{UINT32_MAX}));
  const auto level = [&](int shift) { return static_cast<std::uint8_t>(code >> shift); };
  return srgb(level(16), level(8), level(0));
}

void read_material_extras(const Json& extras, Material& material) {
  read_choice(extras["shading"], shading_names, material.shading);
  for (const auto& [key, color] :
       {std::pair("base_color", &material.base_color),
        {"specular_color", &material.specular_color},
        {"ambient_color", &material.ambient_color},
        {"sheen_color", &material.sheen_color},
        {"diffuse_transmission_color", &material.diffuse_transmission_color},
        {"attenuation_color", &material.attenuation_color}}) {
    *color = read_color(extras[key], *color);
  }
  read_number(extras["opacity"], material.opacity);
  read_number(extras["diffuse_transmission"], material.diffuse_transmission);
  read_number(extras["shininess"], material.shininess);
  read_number(extras["line_width"], material.line_width);
  read_number(extras["point_size"], material.point_size);
  material.wireframe = extras["wireframe"].flag_or(material.wireframe);
  material.fog = extras["fog"].flag_or(material.fog);
}

void read_light_extras(const Json& extras, Light& light) {
  read_choice(extras["type"], light_type_names, light.type);
  light.color = read_color(extras["color"], light.color);
  light.ground_color = read_color(extras["ground_color"], light.ground_color);
  read_number(extras["intensity"], light.intensity);
  read_choice(extras["falloff"], falloff_names, light.falloff);
  read_number(extras["decay"], light.decay);
  read_length(extras["radius"], light.radius);
  light.angular_diameter =
      radians(extras["angular_diameter"].number_or(light.angular_diameter.in_radians()));
  read_length(extras["width"], light.width);
  read_length(extras["height"], light.height);
  light.cast_shadow = extras["cast_shadow"].flag_or(light.cast_shadow);

  const Json& shadow = extras["shadow"];
  light.shadow.size =
      static_cast<int>(std::clamp(shadow["size"].number_or(light.shadow.size), 0.0, 1e6));
  read_length(shadow["first_cascade"], light.shadow.first_cascade);
  if (shadow["distance"]) read_length(shadow["distance"], light.shadow.distance.emplace());
  read_length(shadow["near"], light.shadow.near);
  read_number(shadow["bias"], light.shadow.bias);
  if (extras) extras.with_place([&] { check_light(light); });
}

std::optional<Fog> read_fog(const Json& json) {
  if (!json) return std::nullopt;
  Fog fog{read_color(json["color"], {1, 1, 1})};
  if (json["type"].text_or("") == "FogExp2") {
    fog.thickness = ExponentialFog{json["density"].number_or(ExponentialFog().density)};
  } else {
    fog.thickness = LinearFog{meters(std::max(json["near"].number_or(1), 0.0)),
                              meters(json["far"].number_or(1000))};
  }
  json.with_place([&] { check_fog(fog); });
  return fog;
}

int read_order(const Json& json) {
  return static_cast<int>(std::clamp<double>(json.number_or(0), INT32_MIN, INT32_MAX));
}

}  // namespace spinney
