#include "formats/fbx/cameras_and_lights.hpp"

#include "assets/checks.hpp"
#include "core/fail.hpp"
#include "core/srgb.hpp"
#include "formats/common/read_extras.hpp"
#include "formats/common/unitless_light.hpp"

namespace spinney::fbx {
namespace {

/// Half of the height that it sees, at a distance of 1.
double half_height_of(const Properties& own, double aspect) {
  const auto extent = [&](const char* angle) {
    return std::tan(degrees(own.number(angle, 40)).in_radians() / 2);
  };
  const double mode = own.number("ApertureMode", 1);
  if (mode == 0) return extent("FieldOfViewY");
  if (mode == 2) return extent("FieldOfView");
  if (mode != 3 || !(own.number("FocalLength") > 0)) return extent("FieldOfView") / aspect;

  // The film is in inches and the lens in millimetres. The gate says how the picture fits the film.
  const double half_an_inch = 25.4 / 2 / own.number("FocalLength");
  const double by_height = own.number("FilmHeight", 0.612) * half_an_inch;
  const double by_width = own.number("FilmWidth", 0.816) * half_an_inch / aspect;
  const double gate = own.number("GateFit");
  if (gate == 1) return by_height;
  if (gate == 3) return std::min(by_height, by_width);
  return gate == 4 ? std::max(by_height, by_width) : by_width;
}

/// `scale` is that of its node, which a camera of ours ignores.
Camera to_camera(const Properties& own, double scale, bool is_blenders) {
  const std::optional<double> stated =
      to_aspect_ratio(own.number("AspectWidth") / own.number("AspectHeight"));
  const double aspect = stated.value_or(1);
  if (own.number("CameraProjectionType") != 1) {
    return {.lens = Perspective{radians(2 * std::atan(half_height_of(own, aspect)))},
            .aspect_ratio = stated};
  }
  const double size = own.number("OrthoZoom", 1) * (is_blenders ? 1 : 30) * scale;
  const bool is_height = own.number("GateFit") == 1 || (is_blenders && aspect < 1);
  return {.lens = Orthographic{meters(is_height ? size : size / aspect)}, .aspect_ratio = stated};
}

/// One with an area shines as a point does.
Light to_light(const Properties& own) {
  const double kind = own.number("LightType");
  const LightType type =
      kind == 1 ? LightType::directional : (kind == 2 ? LightType::spot : LightType::point);
  return unitless_light(
      type, to_color(own.vector("Color", DVec3(1)) * own.number("Intensity", 100) / 100.0),
      degrees(own.number("InnerAngle", own.number("HotSpot"))),
      degrees(own.number("OuterAngle", own.number("Cone angle", 45))));
}

/// FBX's cameras look along +x and its lights along -y, unless they have a target.
Quat turn_of(const Object& holder, bool is_camera, const NodesOfModels& nodes,
             std::span<const DAffine> world) {
  const DAffine& own = world[nodes.at(&holder)];
  for (const auto& [source, property] : holder.sources) {
    const auto target = nodes.find(source);
    if (property != "LookAtProperty" || target == nodes.end() ||
        world[target->second][3] == own[3]) {
      continue;
    }
    const glm::dmat3 aimed = glm::inverse(glm::dmat3(own)) *
                             glm::dmat3(to_matrix(look_at(own[3], world[target->second][3])));
    if (is_finite(DAffine(aimed))) return without_scale(DAffine(aimed)).rotation;
  }
  return is_camera ? rotation_about({0, 1, 0}, -90_deg) : rotation_about({1, 0, 0}, -90_deg);
}

}  // namespace

void add_cameras_and_lights(const Objects& objects, const NodesOfModels& nodes, ModelData& model) {
  const std::vector<DAffine> world = model.world_matrices();
  std::map<std::size_t, const Object*> in_order;
  for (const auto& [holder, node] : nodes) in_order.emplace(node, holder);
  for (const auto& [node, holder] : in_order) {
    const std::vector<const Object*> attributes = holder->sources_of("NodeAttribute");
    const Object& own = attributes.empty() ? *holder : *attributes[0];
    // The producers are a program's own viewports.
    const bool is_camera = own.subtype == "Camera" && !holder->name.starts_with("Producer ");
    if (!is_camera && (own.subtype != "Light" || own.properties.number("CastLight", 1) == 0)) {
      continue;
    }
    try {
      ModelData::Node added = {
          holder->name, {.rotation = turn_of(*holder, is_camera, nodes, world)}, node};
      if (is_camera) {
        const Camera camera =
            to_camera(own.properties, glm::length(world[node][1]), objects.blender_version > 0);
        check_camera(camera);
        added.camera = model.cameras.size();
        model.cameras.push_back({"", camera});
      } else {
        const Light light = to_light(own.properties);
        check_light(light);
        added.light = model.lights.size();
        model.lights.push_back({"", light});
      }
      model.nodes.push_back(std::move(added));
    } catch (const Error& error) {
      model.warnings.push_back(fmt::format("\"{}\" is left out: {}", holder->name, error.what()));
    }
  }
}

}  // namespace spinney::fbx
