// What `instantiate` and the animator take for granted of a model.

#include <algorithm>
#include <set>

#include "assets/animated_properties.hpp"
#include "assets/checks.hpp"
#include "assets/model_data.hpp"
#include "core/affine.hpp"
#include "core/fail.hpp"
#include "core/srgb.hpp"
#include "geometry/cooked_geometry.hpp"

namespace spinney {
namespace {

template <class List>
void check_index(ModelData::OptionalIndex index, const List& list, std::string_view name) {
  if (index && *index >= list.size()) {
    fail("index {} is past the last of {} {}", *index, list.size(), name);
  }
}

template <class List, class Check>
void check_each(const List& list, std::string_view name, const Check& check) {
  for (std::size_t i = 0; i < list.size(); ++i) {
    try {
      check(list[i]);
    } catch (const Error& error) {
      rethrow_at(fmt::format("{}[{}]", name, i), error);
    }
  }
}

void check_finite(std::span<const float> numbers, std::string_view name) {
  if (!are_finite(numbers)) {
    fail("its {} are not finite", name);
  }
}

void check_levels(const ModelData& model, const ModelData::Node& node) {
  std::set<std::size_t> taken;
  for (const ModelData::Level& level : node.levels) {
    check_index(level.node, model.nodes, "nodes");
    const ModelData::OptionalIndex parent = model.nodes[level.node].parent;
    if (parent != static_cast<std::size_t>(&node - model.nodes.data()) ||
        !taken.insert(level.node).second) {
      fail("a level of detail is not its child, or is listed twice");
    }
    const double distance = level.distance.in_meters();
    if (!(distance >= 0 && std::isfinite(distance) && level.hysteresis >= 0 &&
          level.hysteresis <= 1)) {
      fail("a level of detail has a distance of {} and a hysteresis of {}", distance,
           level.hysteresis);
    }
  }
}

void check_ranges(const ModelData& model, const ModelData::Batch& batch) {
  std::set<std::size_t> taken;
  std::size_t vertex_room = batch.max_vertices.value_or(SIZE_MAX);
  std::size_t index_room = batch.max_indices.value_or(SIZE_MAX);
  const auto reserve = [](std::size_t used, std::size_t reserved, std::size_t& room) {
    if (used > reserved || reserved > room) fail("a geometry does not fit the room that it has");
    room -= reserved;
  };
  for (const ModelData::Batch::Range& range : batch.ranges) {
    check_index(range.geometry, model.geometries, "geometries");
    const Geometry& geometry = model.geometries[range.geometry];
    if (!taken.insert(range.geometry).second ||
        geometry.is_indexed() != model.geometries[batch.ranges[0].geometry].is_indexed()) {
      fail("a geometry has two ranges, or only some are indexed");
    }
    reserve(geometry.positions().size(), range.reserved_vertices, vertex_room);
    if (geometry.is_indexed()) {
      reserve(geometry.indices().size(), range.reserved_indices, index_room);
    }
  }
}

void check_batch(const ModelData& model, const ModelData::Batch& batch) {
  check_index(batch.surface, model.surfaces, "materials");
  check_ranges(model, batch);
  if (batch.slots.size() > batch.max_instances.value_or(SIZE_MAX)) {
    fail("its {} instances are more than it has room for", batch.slots.size());
  }
  check_each(batch.slots, "instances", [&](const ModelData::Batch::Slot& slot) {
    check_index(slot.geometry, model.geometries, "geometries");
    if (!is_finite(slot.matrix) || !is_valid(slot.color)) {
      fail("its matrix or colour is out of range");
    }
  });
}

void check_node(const ModelData& model, const ModelData::Node& node) {
  check_transform(node.transform);
  check_index(node.parent, std::span(model.nodes.data(), &node), "earlier nodes");
  check_index(node.mesh, model.meshes, "meshes");
  check_index(node.camera, model.cameras, "cameras");
  check_index(node.light, model.lights, "lights");
  check_index(node.skin, model.skins, "skins");
  check_index(node.batch, model.batches, "batches");
  check_index(node.light_target, model.nodes, "nodes");
  check_levels(model, node);
  check_finite(node.morph_weights, "morph weights");
  if (node.instances && !node.instances->morph_weights().empty() &&
      node.instances->morph_weights(0).size() != node.morph_weights.size()) {
    fail("its instances have {} weights for {} morph targets",
         node.instances->morph_weights(0).size(), node.morph_weights.size());
  }
  if (!node.mesh) return;
  for (const ModelData::Part& part : model.meshes[*node.mesh]) {
    const CookedGeometry& geometry = CookedGeometry::of(model.geometries[part.geometry]);
    if (geometry.morph_targets.size() != node.morph_weights.size()) {
      fail("it has {} weights for {} morph targets", node.morph_weights.size(),
           geometry.morph_targets.size());
    }
    if (node.skin && geometry.joint_boxes.size() > model.skins[*node.skin].joints.size()) {
      fail("joint index {} has weight, but is past the last of its skin's",
           geometry.joint_boxes.size() - 1);
    }
  }
}

void check_skin(const ModelData& model, const ModelData::Skin& skin) {
  for (const std::size_t joint : skin.joints) check_index(joint, model.nodes, "nodes");
  if (!skin.inverse_binds.empty() && skin.inverse_binds.size() != skin.joints.size()) {
    fail("it has {} matrices for {} joints", skin.inverse_binds.size(), skin.joints.size());
  }
  for (const Affine& matrix : skin.inverse_binds) {
    if (!is_finite(matrix)) fail("a matrix is not finite");
  }
}

void check_robot_joint(const ModelData& model, const RobotJoint& joint) {
  check_index(joint.node, model.nodes, "nodes");
  check_transform(joint.origin);
  if (!(std::abs(glm::length(joint.axis) - 1) < 1e-6)) fail("its axis is not a unit vector");
  const double lower = joint.lower.value_or(std::numeric_limits<double>::lowest());
  const double upper = joint.upper.value_or(std::numeric_limits<double>::max());
  if (!is_finite(DVec3(lower, upper, joint.value)) || lower > upper) {
    fail("its value or its limits are out of range");
  }
  if (!joint.mimic) return;
  check_index(joint.mimic->leader, model.joints, "joints");
  if (model.joints[joint.mimic->leader].mimic) fail("it mimics a mimic joint");
  if (!std::isfinite(joint.mimic->multiplier) || !std::isfinite(joint.mimic->offset)) {
    fail("its multiplier or its offset is not finite");
  }
}

void check_keys(const Keyframes& keys, std::size_t width, std::set<const Keyframes*>& checked) {
  if (keys.interpolation == Interpolation::cubic_spline) width *= 3;
  if (keys.values.empty() || keys.values.size() != keys.times.size() * width) {
    fail("it has {} values for {} key times", keys.values.size(), keys.times.size());
  }
  if (!checked.insert(&keys).second) return;
  check_finite(keys.times, "key times");
  check_finite(keys.values, "values");
  if (!std::ranges::is_sorted(keys.times)) fail("key times go backwards");
}

void check_channel(const ModelData& model, const Channel& channel,
                   std::set<const Keyframes*>& checked) {
  check_index(channel.node, model.nodes, "nodes");
  std::size_t width = channel.property == Property::rotation ? 4 : 3;
  if (channel.property == Property::morph_weights) {
    width = model.nodes[channel.node].morph_weights.size();
  }
  check_keys(*channel.keys, width, checked);
}

void check_channel(const ModelData& model, const PointerChannel& channel,
                   std::set<const Keyframes*>& checked) {
  const std::optional<std::size_t> width = width_of(channel, model);
  if (!width) fail("object {} has no property \"{}\" to animate", channel.index, channel.path);
  check_keys(*channel.keys, *width, checked);
}

}  // namespace

void check_model(const ModelData& model) {
  check_material(model.default_material);
  check_each(model.surfaces, "materials", [&](const ModelData::Surface& surface) {
    check_material(surface.material);
    for (const auto texture : surface.textures) check_index(texture, model.textures, "textures");
  });
  check_each(model.meshes, "meshes", [&](const std::vector<ModelData::Part>& parts) {
    for (const ModelData::Part& part : parts) {
      check_index(part.geometry, model.geometries, "geometries");
      check_index(part.surface, model.surfaces, "materials");
      for (const auto entry : part.group_surfaces) check_index(entry, model.surfaces, "materials");
    }
  });
  check_each(model.cameras, "cameras", [](const NamedCamera& one) { check_camera(one.camera); });
  check_each(model.lights, "lights", [](const auto& one) { check_light(one.light); });
  check_each(model.skins, "skins", [&](const ModelData::Skin& skin) { check_skin(model, skin); });
  check_each(model.batches, "batches", [&](const auto& batch) { check_batch(model, batch); });
  check_each(model.joints, "joints", [&](const auto& joint) { check_robot_joint(model, joint); });
  if (model.fog) with_place("fog", [&] { check_fog(*model.fog); });
  check_each(model.nodes, "nodes", [&](const ModelData::Node& node) { check_node(model, node); });
  std::set<const Keyframes*> checked;
  check_each(model.clips, "clips", [&](const Clip& clip) {
    const double length = clip.length.in_seconds();
    if (!(length >= 0 && length <= std::numeric_limits<float>::max())) {
      fail("its length is {} s", length);
    }
    const auto check = [&](const auto& channel) { check_channel(model, channel, checked); };
    check_each(clip.channels, "channels", check);
    check_each(clip.pointers, "pointers", check);
  });
}

}  // namespace spinney
