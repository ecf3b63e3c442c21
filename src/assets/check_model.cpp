// What `instantiate` and the animator take for granted of a model.

#include <algorithm>
#include <set>

#include "assets/checks.hpp"
#include "assets/cooked_geometry.hpp"
#include "assets/model_data.hpp"
#include "core/affine.hpp"
#include "core/fail.hpp"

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
      fail("{}[{}]: {}", name, i, error.what());
    }
  }
}

void check_finite(std::span<const float> numbers, std::string_view name) {
  if (!std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); })) {
    fail("its {} are not finite", name);
  }
}

void check_node(const ModelData& model, const ModelData::Node& node) {
  check_transform(node.transform);
  check_index(node.parent, std::span(model.nodes.data(), &node), "earlier nodes");
  check_index(node.mesh, model.meshes, "meshes");
  check_index(node.camera, model.cameras, "cameras");
  check_index(node.light, model.lights, "lights");
  check_index(node.skin, model.skins, "skins");
  check_finite(node.morph_weights, "morph weights");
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

void check_channel(const ModelData& model, const Channel& channel,
                   std::set<const Keyframes*>& checked) {
  check_index(channel.node, model.nodes, "nodes");
  const Keyframes& keys = *channel.keys;
  std::size_t width = channel.property == Property::rotation ? 4 : 3;
  if (channel.property == Property::morph_weights) {
    width = model.nodes[channel.node].morph_weights.size();
  }
  if (keys.interpolation == Interpolation::cubic_spline) width *= 3;
  if (keys.values.empty() || keys.values.size() != keys.times.size() * width) {
    fail("it has {} values for {} key times", keys.values.size(), keys.times.size());
  }
  if (!checked.insert(&keys).second) return;
  check_finite(keys.times, "key times");
  check_finite(keys.values, "values");
  if (!std::ranges::is_sorted(keys.times)) fail("key times go backwards");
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
  check_each(model.nodes, "nodes", [&](const ModelData::Node& node) { check_node(model, node); });
  std::set<const Keyframes*> checked;
  check_each(model.clips, "clips", [&](const Clip& clip) {
    const double length = clip.length.in_seconds();
    if (!(length >= 0 && length <= std::numeric_limits<float>::max())) {
      fail("its length is {} s", length);
    }
    check_each(clip.channels, "channels",
               [&](const Channel& channel) { check_channel(model, channel, checked); });
  });
}

}  // namespace spinney
