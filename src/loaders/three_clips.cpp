#include <algorithm>
#include <charconv>
#include <set>

#include "assets/keyframes.hpp"
#include "core/affine.hpp"
#include "loaders/three_names.hpp"
#include "loaders/three_parts.hpp"

namespace spinney::three {
namespace {

/// What a name such as "hip.quaternion", ".bones[hip].scale" or "face.morphTargetInfluences[smile]"
/// moves.
struct Target {
  std::size_t node = 0;
  Property property = Property::translation;
  OptionalIndex weight{};  ///< If only one of the morph weights.
};

std::string_view take_brackets(std::string_view& text) {
  const std::size_t open = text.rfind('[');
  if (!text.ends_with(']') || open == std::string_view::npos) return {};
  const std::string_view inside = text.substr(open + 1, text.size() - open - 2);
  text = text.substr(0, open);
  return inside;
}

OptionalIndex find_weight(const ModelData& model, const ModelData::Node& node,
                          std::string_view name) {
  if (!node.mesh || model.meshes[*node.mesh].empty()) return std::nullopt;
  const std::span targets =
      CookedGeometry::of(model.geometries[model.meshes[*node.mesh][0].geometry]).morph_targets;
  std::size_t index = static_cast<std::size_t>(
      std::ranges::find(targets, name, &CookedMorphTarget::name) - targets.begin());
  if (index == targets.size()) std::from_chars(name.begin(), name.end(), index);
  return index < targets.size() ? std::optional(index) : std::nullopt;
}

std::optional<Target> find_target(std::string_view path, std::size_t owner, const NodeNames& names,
                                  const ModelData& model) {
  const std::string_view element = take_brackets(path);
  const std::size_t dot = path.rfind('.');
  const auto* property = std::ranges::find(track_names, path.substr(dot + 1));
  if (dot == std::string_view::npos || property == track_names.end()) return std::nullopt;
  std::string_view name = path.substr(0, dot);
  if (name.find(".bones[") != std::string_view::npos) name = take_brackets(name);

  Target target = {owner, static_cast<Property>(property - track_names.begin())};
  if (names.by_uuid.contains(name)) {
    target.node = names.by_uuid.at(name);
  } else if (!name.empty()) {
    const auto found = names.by_name.find(name);
    if (found == names.by_name.end()) return std::nullopt;
    target.node = found->second;
  }
  const ModelData::Node& node = model.nodes[target.node];
  if (target.property != Property::morph_weights) {
    return element.empty() ? std::optional(target) : std::nullopt;
  }
  if (!element.empty()) target.weight = find_weight(model, node, element);
  return node.morph_weights.empty() || (!element.empty() && !target.weight) ? std::nullopt
                                                                            : std::optional(target);
}

Keyframes read_keys(const Json& track, double rate, std::size_t width) {
  const bool is_stepped = track["interpolation"].number_or(0) == discrete_interpolation;
  Keyframes keys = {is_stepped ? Interpolation::step : Interpolation::linear};
  for (const double time : track.required("times").numbers()) {
    keys.times.push_back(static_cast<float>(time / rate));
  }
  for (const double value : track.required("values").numbers()) {
    keys.values.push_back(static_cast<float>(value));
  }
  if (keys.times.empty() || keys.values.size() != width * keys.times.size()) {
    track.fail("it has {} values for {} key times", keys.values.size(), keys.times.size());
  }
  if (!are_finite(keys.times) || !are_finite(keys.values)) track.fail("a key is not finite");
  if (!std::ranges::is_sorted(keys.times)) track.fail("key times go backwards");
  return keys;
}

/// Tracks of single weights as one channel, with a key wherever any of them has one.
Keyframes joined(const std::map<std::size_t, Keyframes>& tracks, std::span<const float> rest,
                 Budget& budget) {
  std::set<float> times;
  Keyframes all = {Interpolation::step};
  for (const auto& [weight, keys] : tracks) {
    times.insert(keys.times.begin(), keys.times.end());
    if (keys.interpolation == Interpolation::linear) all.interpolation = Interpolation::linear;
  }
  budget.spend_vertices(static_cast<double>(times.size() * rest.size()) / 8);  // As much memory.
  for (const float time : times) {
    const std::size_t first = all.values.size();
    all.times.push_back(time);
    all.values.insert(all.values.end(), rest.begin(), rest.end());
    for (const auto& [weight, keys] : tracks) sample(keys, time, {&all.values[first + weight], 1});
  }
  return all;
}

Clip read_clip(const Json& json, std::size_t owner, const NodeNames& names, Reading& reading) {
  const ModelData& model = reading.model;
  Clip clip = {json.name(), seconds(std::clamp(json["duration"].number_or(0), 0.0, 1e30))};
  const bool has_length = clip.length > Duration();
  std::map<std::size_t, std::map<std::size_t, Keyframes>> single_weights;
  for (const Json& track : json["tracks"].items()) {
    const std::optional<Target> target =
        find_target(track.required("name").text(), owner, names, model);
    if (!target) {
      reading.warn(
          track,
          fmt::format(
              "\"{}\" is no node's position, quaternion, scale or morph weight, so it is left out",
              track["name"].text()));
      continue;
    }
    if (track["interpolation"].number_or(0) > linear_interpolation) {
      reading.warn(json, "its curves are played as straight lines between keys");
    }
    std::size_t width = target->property == Property::rotation ? 4 : 3;
    if (target->property == Property::morph_weights) {
      width = target->weight ? 1 : model.nodes[target->node].morph_weights.size();
    }
    Keyframes keys = read_keys(track, json["fps"].number_or(1), width);
    if (!has_length) clip.length = std::max(clip.length, seconds(keys.times.back()));
    if (target->weight) {
      single_weights[target->node][*target->weight] = std::move(keys);
    } else {
      clip.channels.push_back(
          {target->node, target->property, std::make_shared<Keyframes>(std::move(keys))});
    }
  }
  for (const auto& [node, tracks] : single_weights) {
    clip.channels.push_back({node, Property::morph_weights,
                             std::make_shared<Keyframes>(
                                 joined(tracks, model.nodes[node].morph_weights, reading.budget))});
  }
  return clip;
}

}  // namespace

void read_clips(const NodeNames& names, Reading& reading) {
  for (const Json& json : reading.root["animations"].items()) {
    const auto owner = names.by_clip.find(json["uuid"].text_or(""));
    reading.model.clips.push_back(
        read_clip(json, owner != names.by_clip.end() ? owner->second : 0, names, reading));
  }
}

}  // namespace spinney::three
