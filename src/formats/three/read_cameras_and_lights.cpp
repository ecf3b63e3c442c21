#include <algorithm>

#include "assets/checks.hpp"
#include "formats/common/read_extras.hpp"
#include "formats/three/reader.hpp"

namespace spinney::three {

Camera read_camera(const Json& object) {
  const double zoom = object["zoom"].number_or(1);
  Camera camera = {.near_plane = meters(object["near"].number_or(0.1)),
                   .far_plane = meters(object["far"].number_or(2000))};
  if (object["type"].text() == "OrthographicCamera") {
    const auto span = [&](const char* low, const char* high) {
      return std::abs(object[high].number_or(1) - object[low].number_or(-1));
    };
    camera.lens = Orthographic{meters(span("bottom", "top") / zoom)};
    camera.aspect_ratio = to_aspect_ratio(span("left", "right") / span("bottom", "top"));
  } else {
    const double half = degrees(object["fov"].number_or(50)).in_radians() / 2;
    camera.lens = Perspective{radians(2 * std::atan(std::tan(half) / zoom))};
    camera.aspect_ratio = to_aspect_ratio(object["aspect"].number_or(0));
  }
  object.with_place([&] { check_camera(camera); });
  return camera;
}

Light read_light(const Json& object, LightType type, Falloff falloff) {
  Light light = {.type = type,
                 .color = read_color(object["color"], {1, 1, 1}),
                 .intensity = static_cast<float>(std::max(object["intensity"].number_or(1), 0.0)),
                 .ground_color = read_color(object["groundColor"], {}),
                 .cast_shadow = object["castShadow"].is_true(),
                 .falloff = falloff,
                 .decay = static_cast<float>(std::clamp(object["decay"].number_or(2), 0.0, 8.0))};
  if (const double range = object["distance"].number_or(0); range > 0) light.range = meters(range);
  if (type == LightType::spot) {
    light.outer_cone =
        std::clamp(radians(object["angle"].number_or((60_deg).in_radians())), 0.001_deg, 90_deg);
    light.inner_cone =
        light.outer_cone * (1 - std::clamp(object["penumbra"].number_or(0), 0.0, 1.0));
  }
  if (type == LightType::rectangle) {
    light.width = meters(object["width"].number_or(10));
    light.height = meters(object["height"].number_or(10));
  }
  read_light_extras(own_extras(object["userData"]), light);
  object.with_place([&] { check_light(light); });
  return light;
}

}  // namespace spinney::three
