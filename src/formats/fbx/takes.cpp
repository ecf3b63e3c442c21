#include "formats/fbx/takes.hpp"

#include <algorithm>

#include "core/affine.hpp"
#include "core/load_guard.hpp"

namespace spinney::fbx {
namespace {

DVec3 rest_value(const Object& object, std::string_view property) {
  return object.properties.vector(property, DVec3(property == "Lcl Scaling" ? 1 : 0));
}

/// "X" and "d|X" are the first, and so is the only one of a single number.
std::size_t axis_of(std::string_view name) {
  name.remove_prefix(name.starts_with("d|") ? 2 : 0);
  return name == "Y" ? 1 : (name == "Z" ? 2 : 0);
}

}  // namespace

DVec3 Track::at(double time) const {
  DVec3 value = held;
  for (std::size_t axis = 0; axis < curves.size(); ++axis) {
    if (curves[axis] != nullptr) value[static_cast<int>(axis)] = curves[axis]->at(time);
  }
  return value;
}

DVec3 value_at(std::span<const Track> tracks, DVec3 rest, double time) {
  for (const Track& track : tracks) {
    rest +=
        (track.at(time) - (track.layer->overrides ? rest : DVec3(0))) * track.layer->share_at(time);
  }
  return rest;
}

std::span<const Track> Take::tracks_of(const Object& object, std::string_view property) const {
  const auto found = tracks.find({&object, property});
  return found != tracks.end() ? found->second : std::span<const Track>();
}

void Take::add_times(std::span<const Track> own, std::vector<double>& times) const {
  for (const Track& track : own) {
    for (const Curve* curve :
         {track.curves[0], track.curves[1], track.curves[2], track.layer->weight_curve}) {
      if (curve != nullptr) curve->add_times(start, end, times);
    }
    check_memory(static_cast<double>(times.size() * 2 * sizeof(double)));
  }
}

Takes::Takes(const Objects& objects) : objects_(objects) {
  for (const Object& object : objects.all()) {
    if (object.kind() == "AnimationStack") read_stack(object);
  }
  if (objects.document.version() >= 7000) return;
  for (const Record& record : objects.document.root()["Takes"].children) {
    if (record.name == "Take") read_take(record);
  }
}

const Curve* Takes::curve_of(const Record& record) {
  const Curve& curve = curves_.try_emplace(&record, objects_, record).first->second;
  return curve.empty() ? nullptr : &curve;
}

void Takes::read_stack(const Object& stack) {
  takes_.push_back(
      {stack.name, stack.properties.number("LocalStart"), stack.properties.number("LocalStop")});
  for (const Object* layer : stack.sources_of("AnimationLayer")) {
    if (layer->properties.number("Mute") == 0) read_layer(*layer, takes_.back());
  }
  finish_take();
}

void Takes::read_layer(const Object& object, Take& take) {
  const Properties& properties = object.properties;
  const bool is_lowest = take.layers.empty();
  Layer& layer = take.layers.emplace_back();
  if (!is_lowest) {
    layer = {properties.number("BlendMode") != 0,
             properties.number("RotationAccumulationMode") == 0,
             properties.number("ScaleAccumulationMode") == 0, properties.number("Weight", 100)};
  }
  for (const Object* node : object.sources_of("AnimationCurveNode")) {
    for (const auto& [target, property] : node->destinations) {
      if (property.empty()) continue;
      claim_memory(4 * sizeof(Track));
      Track track = {&layer, rest_value(*target, property)};
      for (const auto& [name, held] : node->properties.own()) {
        if (name.starts_with("d|")) track.held[static_cast<int>(axis_of(name))] = held.vector.x;
      }
      for (const auto& [source, name] : node->sources) {
        if (source->kind() == "AnimationCurve") {
          track.curves[axis_of(name)] = curve_of(source->record);
        }
      }
      take.tracks[{target, property}].push_back(track);
    }
  }
  for (const auto& [node, property] : object.sources) {
    const std::vector<Object::Link>& curves = node->sources;
    if (property == "Weight" && !is_lowest && !curves.empty()) {
      layer.weight_curve = curve_of(curves[0].object->record);
    }
  }
}

void Takes::read_take(const Record& record) {
  const Document& document = objects_.document;
  std::vector<double> range = document.numbers_of(record["LocalTime"]);
  range.resize(2);
  takes_.push_back({plain_name(document.value_of(record).text), range[0], range[1], {Layer()}});
  for (const Record& animated : record.children) {
    const Object* object =
        animated.children.empty() ? nullptr : objects_.find(document.value_of(animated));
    if (object == nullptr) continue;
    for (const Record& channel : animated.children) {
      const std::string_view name = document.value_of(channel).text;
      if (name != "Transform") {
        read_channel(*object, name, channel, takes_.back());
        continue;
      }
      for (const Record& part : channel.children) {
        const std::string_view letter = document.value_of(part).text;
        if (letter == "T") read_channel(*object, "Lcl Translation", part, takes_.back());
        if (letter == "R") read_channel(*object, "Lcl Rotation", part, takes_.back());
        if (letter == "S") read_channel(*object, "Lcl Scaling", part, takes_.back());
      }
    }
  }
  finish_take();
}

void Takes::read_channel(const Object& object, std::string_view property, const Record& channel,
                         Take& take) {
  if (channel.name != "Channel") return;
  const Document& document = objects_.document;
  Track track = {&take.layers[0], rest_value(object, property)};
  const auto read = [&](const Record& record, std::size_t axis) {
    const double held = document.value_of(record["Default"]).number;
    if (record["Default"] && std::isfinite(held)) track.held[static_cast<int>(axis)] = held;
    if (record["Key"]) track.curves[axis] = curve_of(record);
  };
  read(channel, 0);
  for (const Record& part : channel.children) {
    if (part.name == "Channel") read(part, axis_of(document.value_of(part).text));
  }
  take.tracks[{&object, property}] = {track};
}

/// Exporters state their timeline's range, which may run far past the last key or miss all of them.
void Takes::finish_take() {
  Take& take = takes_.back();
  take.start /= objects_.ticks_a_second;
  take.end /= objects_.ticks_a_second;
  double first = INFINITY;
  double last = -INFINITY;
  bool goes_on = false;
  for (const auto& [property, tracks] : take.tracks) {
    for (const Track& track : tracks) {
      for (const Curve* curve : track.curves) {
        if (curve == nullptr) continue;
        first = std::min(first, curve->first_time());
        last = std::max(last, curve->last_time());
        goes_on |= curve->goes_on();
      }
    }
  }
  if (first > last) {
    takes_.pop_back();
  } else if (!(take.start < take.end && take.start <= last && take.end >= first) ||
             !is_finite(Vec2(take.start, take.end))) {
    take.start = first;
    take.end = last;
  } else if (!goes_on) {
    take.end = std::min(take.end, last);
  }
}

}  // namespace spinney::fbx
