#include <algorithm>

#include "assets/checks.hpp"
#include "formats/common/read_extras.hpp"
#include "formats/gltf/reader.hpp"

namespace spinney::gltf {
namespace {

Camera read_camera(const Json& json) {
  const bool is_orthographic = json["type"].text_or("perspective") == "orthographic";
  const Json& lens = json.required(is_orthographic ? "orthographic" : "perspective");
  Camera camera;
  if (is_orthographic) {
    camera.lens = Orthographic{meters(2 * std::abs(lens.required("ymag").number()))};
    camera.aspect_ratio =
        to_aspect_ratio(std::abs(lens["xmag"].number_or(0) / lens["ymag"].number()));
  } else {
    camera.lens = Perspective{radians(lens.required("yfov").number())};
    camera.aspect_ratio = to_aspect_ratio(lens["aspectRatio"].number_or(0));
  }
  // Exporters write 0 for a plane that they have no opinion on.
  const double near = lens["znear"].number_or(0);
  const double far = lens["zfar"].number_or(0);
  if (near > 0 || is_orthographic) camera.near_plane = meters(near);
  if (far > std::max(near, 0.0)) camera.far_plane = meters(far);
  json.with_place([&] { check_camera(camera); });
  return camera;
}

Light read_light(const Json& json) {
  Light light;
  const std::string_view type = json.required("type").text();
  if (type == "point") {
    light.type = LightType::point;
  } else if (type == "spot") {
    light.type = LightType::spot;
  } else if (type == "ambient") {  // From the extension's drafts.
    light.type = LightType::ambient;
  } else if (type != "directional") {
    json.fail("\"{}\" is not a type of light", type);
  }
  const Vec3 color = glm::max(json["color"].vector_or(DVec3(1)), 0.0);
  light.color = {color.r, color.g, color.b};
  light.intensity = static_cast<float>(std::max(json["intensity"].number_or(1), 0.0));
  if (json["range"].number_or(0) > 0) light.range = meters(json["range"].number());

  const Json& spot = json["spot"];
  light.outer_cone = std::clamp(
      radians(spot["outerConeAngle"].number_or(light.outer_cone.in_radians())), 0.001_deg, 90_deg);
  light.inner_cone =
      std::clamp(radians(spot["innerConeAngle"].number_or(0)), 0_deg, light.outer_cone);
  json.with_place([&] { check_light(light); });
  return light;
}

}  // namespace

void read_cameras_and_lights(const File& file, ModelData& model) {
  // Most pictures of a model need neither, so a faulty one is no reason to refuse it.
  for (const Json& json : file.root()["cameras"].items()) {
    NamedCamera& named = model.cameras.emplace_back(NamedCamera{json.name(), {}});
    try {
      named.camera = read_camera(json);
    } catch (const Error& error) {
      model.warnings.push_back(fmt::format("{}; an ordinary lens is used", error.what()));
    }
  }
  for (const Json& json : file.root().extension("KHR_lights_punctual")["lights"].items()) {
    ModelData::NamedLight& named =
        model.lights.emplace_back(ModelData::NamedLight{json.name(), {.intensity = 0}});
    try {
      named.light = read_light(json);
    } catch (const Error& error) {
      model.warnings.push_back(fmt::format("{}; it gives no light", error.what()));
    }
  }
}

}  // namespace spinney::gltf
