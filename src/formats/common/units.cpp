#include "formats/common/units.hpp"

#include <array>

#include "assets/animated_properties.hpp"
#include "core/fail.hpp"

namespace spinney {
namespace {

/// Parents come before their children, so every other node moves up by one.
void add_space_node(ModelData& model) {
  for (ModelData::Node& node : model.nodes) {
    node.parent = node.parent ? *node.parent + 1 : 0;
    if (node.light_target) ++*node.light_target;
    for (ModelData::Level& level : node.levels) ++level.node;
  }
  model.nodes.emplace(model.nodes.begin());
  for (ModelData::Skin& skin : model.skins) {
    for (std::size_t& joint : skin.joints) ++joint;
  }
  for (RobotJoint& joint : model.joints) ++joint.node;
  for (Clip& clip : model.clips) {
    for (Channel& channel : clip.channels) ++channel.node;
    for (PointerChannel& channel : clip.pointers) {
      if (channel.target == PointerTarget::node) ++channel.index;
    }
  }
  for (auto& [key, annotation] : std::exchange(model.annotations.entries, {})) {
    model.annotations.set(key.first, key.second + (key.first == Annotated::node ? 1 : 0),
                          std::move(annotation));
  }
}

/// These are in metres, whatever the scale of their nodes.
void scale_lengths(double factor, ModelData& model) {
  const auto scale = [&](std::optional<Length>& length) {
    if (length) length = *length * factor;
  };
  for (NamedCamera& named : model.cameras) {
    scale(named.camera.near_plane);
    scale(named.camera.far_plane);
    if (auto* lens = std::get_if<Orthographic>(&named.camera.lens)) {
      lens->height = lens->height * factor;
    }
  }
  for (ModelData::NamedLight& named : model.lights) {
    Light& light = named.light;
    scale(light.range);
    light.radius = light.radius * factor;
    if (light.type != LightType::rectangle) continue;
    light.width = light.width * factor;
    light.height = light.height * factor;
  }
  for (ModelData::Node& node : model.nodes) {
    for (ModelData::Level& level : node.levels) level.distance = level.distance * factor;
  }
  scale_pointers(model.clips, [&](const PointerChannel& channel) {
    return is_optical_length(channel) ? factor : 1.0;
  });
}

}  // namespace

void apply_units(const LoadOptions& options, bool has_space_node, ModelData& model) {
  if (!options.up && !options.unit) return;
  if (!model.lacks_units && !options.overrule) {
    model.warnings.emplace_back(
        "it says what its axes and units are, so `up` and `unit` are ignored without `overrule`");
    return;
  }
  if (model.nodes.empty() || !(has_space_node || model.lacks_units)) add_space_node(model);
  Transform& space = model.nodes[0].transform;
  const float stated = std::abs(space.scale.y);
  const float unit = options.unit ? static_cast<float>(options.unit->in_meters()) : stated;
  if (!std::isnormal(unit) || unit < 0) {
    fail(ErrorKind::misuse, "the unit is {} m, but must be above 0", unit);
  }
  if (options.up) {
    const std::array<Quat, 6> turns = {
        rotation_about({0, 0, 1}, 90_deg),  Quat(1, 0, 0, 0), rotation_about({1, 0, 0}, -90_deg),
        rotation_about({0, 0, 1}, -90_deg), Quat(0, 1, 0, 0), rotation_about({1, 0, 0}, 90_deg)};
    space = {.rotation = turns.at(static_cast<std::size_t>(*options.up))};
  }
  space.scale = glm::sign(space.scale) * unit;
  scale_lengths(double{unit} / stated, model);
  model.lacks_up = !options.up && (model.lacks_up || model.lacks_units);
  model.lacks_units = false;
}

}  // namespace spinney
