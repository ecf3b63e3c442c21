#include <algorithm>
#include <charconv>
#include <set>

#include "assets/keyframes.hpp"
#include "core/affine.hpp"
#include "formats/three/names.hpp"
#include "formats/three/reader.hpp"

namespace spinney::three {
namespace {

/// What a name such as "hip.quaternion", ".bones[hip].scale" or "face.morphTargetInfluences[smile]"
/// moves.
struct Target {
  std::size_t node = 0;
  Property property = Property::translation;
  OptionalIndex element{};  ///< If only one morph weight, or one axis.
};

std::string_view take_brackets(std::string_view& text) {
  const std::size_t open = text.rfind('[');
  if (!text.ends_with(']') || open == std::string_view::npos) return {};
  const std::string_view inside = text.substr(open + 1, text.size() - open - 2);
  text = text.substr(0, open);
  return inside;
}

OptionalIndex find_weight(std::string_view name, std::size_t node, const NodeNames& names,
                          const ModelData& model) {
  const OptionalIndex mesh = model.nodes[node].mesh;
  if (!mesh || model.meshes[*mesh].empty() || !names.objects.contains(node)) return std::nullopt;
  const std::span targets =
      CookedGeometry::of(model.geometries[model.meshes[*mesh][0].geometry]).morph_targets;
  std::size_t index = static_cast<std::size_t>(
      std::ranges::find(targets, name, &CookedMorphTarget::name) - targets.begin());
  if (index == targets.size()) std::from_chars(name.begin(), name.end(), index);
  if (const Json& entry = (*names.objects.at(node))["morphTargetDictionary"][name]) {
    index = static_cast<std::size_t>(std::clamp(entry.number(), 0.0, 1e9));
  }
  return index < targets.size() ? std::optional(index) : std::nullopt;
}

bool is_within(std::size_t node, std::size_t owner, const ModelData& model) {
  while (node > owner) node = model.nodes[node].parent.value_or(0);
  return node == owner;
}

/// Copies of a character share their bones' names, so those under the clip's owner come first.
OptionalIndex find_node(std::string_view name, std::size_t owner, const NodeNames& names,
                        const ModelData& model) {
  if (name.empty()) return owner;
  if (names.by_uuid.contains(name)) return names.by_uuid.at(name);
  if (!names.by_name.contains(name)) name.remove_prefix(name.find_last_of("/:") + 1);
  const auto [first, end] = names.by_name.equal_range(name);
  const auto own = std::find_if(
      first, end, [&](const auto& entry) { return is_within(entry.second, owner, model); });
  return first == end ? std::nullopt : std::optional((own != end ? own : first)->second);
}

std::optional<Target> find_target(std::string_view path, std::size_t owner, const NodeNames& names,
                                  const ModelData& model) {
  const std::string_view element = take_brackets(path);
  const std::size_t dot = path.rfind('.');
  const auto* property = std::ranges::find(track_names, path.substr(dot + 1));
  if (dot == std::string_view::npos || property == track_names.end()) return std::nullopt;
  std::string_view name = path.substr(0, dot);
  if (name.find(".bones[") != std::string_view::npos) name = take_brackets(name);
  const OptionalIndex node = find_node(name, owner, names, model);
  if (!node) return std::nullopt;

  Target target = {*node, static_cast<Property>(property - track_names.begin())};
  if (target.property == Property::morph_weights) {
    if (model.nodes[*node].morph_weights.empty()) return std::nullopt;
    if (!element.empty()) target.element = find_weight(element, *node, names, model);
  } else if (target.property != Property::rotation && element.size() == 1 && element >= "x" &&
             element <= "z") {
    target.element = element[0] - 'x';
  }
  return element.empty() || target.element ? std::optional(target) : std::nullopt;
}

std::vector<float> rest_values(const ModelData::Node& node, Property property) {
  if (property == Property::morph_weights) return node.morph_weights;
  if (property == Property::rotation) return {0, 0, 0, 1};
  const Vec3 rest =
      property == Property::scale ? node.transform.scale : Vec3(node.transform.translation);
  return {rest.x, rest.y, rest.z};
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

/// Tracks of single elements as one channel, with a key wherever any of them has one.
Keyframes joined(const std::map<std::size_t, Keyframes>& tracks, std::span<const float> rest,
                 Budget& budget) {
  std::set<float> times;
  Keyframes all = {Interpolation::step};
  for (const auto& [weight, keys] : tracks) {
    times.insert(keys.times.begin(), keys.times.end());
    if (keys.interpolation == Interpolation::linear) all.interpolation = Interpolation::linear;
  }
  budget.spend_keys(times.size(), static_cast<double>(times.size() * rest.size()));
  for (const float time : times) {
    const std::size_t first = all.values.size();
    all.times.push_back(time);
    all.values.insert(all.values.end(), rest.begin(), rest.end());
    for (const auto& [weight, keys] : tracks) sample(keys, time, {&all.values[first + weight], 1});
  }
  return all;
}

void add_channels(const Json& json, std::size_t owner, const NodeNames& names, ReadContext& reading,
                  Clip& clip) {
  const ModelData& model = reading.model;
  std::map<std::pair<std::size_t, Property>, std::map<std::size_t, Keyframes>> single_elements;
  for (const Json& track : json["tracks"].items()) {
    const std::string_view name = track.required("name").text();
    const std::optional<Target> target = find_target(name, owner, names, model);
    if (!target) {
      reading.warn(track, fmt::format("\"{}\" is no node's position, quaternion, scale or morph "
                                      "weight, so it is left out",
                                      name));
      continue;
    }
    if (track["interpolation"].number_or(0) > linear_interpolation) {
      reading.warn(json, "its curves are played as straight lines between keys");
    }
    if (const auto object = names.objects.find(target->node);
        object != names.objects.end() && (*object->second)["pivot"]) {
      reading.warn(track, "its object turns and grows about its origin, and not about its pivot");
    }
    const std::size_t width =
        target->element ? 1 : rest_values(model.nodes[target->node], target->property).size();
    Keyframes keys = read_keys(track, json["fps"].number_or(1), width);
    reading.budget.spend_keys(keys.times.size(), static_cast<double>(keys.values.size()));
    if (target->element) {
      single_elements[{target->node, target->property}][*target->element] = std::move(keys);
    } else {
      clip.channels.push_back(
          {target->node, target->property, std::make_shared<Keyframes>(std::move(keys))});
    }
  }
  for (const auto& [target, tracks] : single_elements) {
    const auto [node, property] = target;
    clip.channels.push_back(
        {node, property,
         std::make_shared<Keyframes>(
             joined(tracks, rest_values(model.nodes[node], property), reading.budget))});
  }
}

/// It moves every object that lists it, or else the root.
Clip read_clip(const Json& json, const NodeNames& names, ReadContext& reading) {
  Clip clip = {json.name(), seconds(std::clamp(json["duration"].number_or(0), 0.0, 1e30))};
  const auto [first, end] = names.by_clip.equal_range(json["uuid"].text_or(""));
  if (first == end) add_channels(json, 0, names, reading, clip);
  for (auto owner = first; owner != end; ++owner) {
    add_channels(json, owner->second, names, reading, clip);
  }
  if (clip.length == Duration()) {
    for (const Channel& channel : clip.channels) {
      clip.length = std::max(clip.length, seconds(channel.keys->times.back()));
    }
  }
  constexpr double additive_blend = 2501;
  if (json["blendMode"].number_or(0) == additive_blend) {
    reading.warn(json, "it is additive, but is played in place of the rest pose");
  }
  return clip;
}

}  // namespace

void read_clips(const NodeNames& names, ReadContext& reading) {
  for (const Json& json : reading.root["animations"].items()) {
    // three.js keeps a clip's as text.
    if (const Json& data = json["userData"];
        data.is_text() && data.text() != "{}" && is_json(data.text())) {
      reading.model.annotations.set(Annotated::clip, reading.model.clips.size(),
                                    {.extras = std::string(data.text())});
    }
    reading.model.clips.push_back(read_clip(json, names, reading));
  }
}

}  // namespace spinney::three
