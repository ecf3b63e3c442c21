#include <algorithm>
#include <cmath>

#include "assets/keyframes.hpp"
#include "core/fail.hpp"
#include "formats/gltf/pointer.hpp"
#include "formats/gltf/writer.hpp"

namespace spinney::gltf::writer {
namespace {

bool is_spline(const Keyframes& keys) { return keys.interpolation == Interpolation::cubic_spline; }

/// Appends what `from` has at that time, with flat tangents.
void add_sampled_key(const Keyframes& from, float time, Keyframes& to) {
  const std::size_t width = value_width(from);
  const std::size_t first = to.values.size();
  to.times.push_back(time);
  to.values.resize(first + (is_spline(to) ? 3 * width : width));
  sample(from, time, std::span(to.values).subspan(is_spline(to) ? first + width : first, width));
}

/// glTF's times start at 0 or later and always rise, and a clip lasts until its last key.
Keyframes with_rising_times(const Keyframes& given, float end) {
  const auto stride = static_cast<std::ptrdiff_t>(given.values.size() / given.times.size());
  Keyframes keys = {given.interpolation};
  if (given.times[0] < 0) add_sampled_key(given, 0, keys);
  auto values = given.values.begin();
  for (const float time : given.times) {
    if (time >= 0) {
      keys.times.push_back(
          keys.times.empty() ? time : std::max(time, std::nextafter(keys.times.back(), INFINITY)));
      keys.values.insert(keys.values.end(), values, values + stride);
    }
    values += stride;
  }
  if (keys.times.back() < end || (is_spline(keys) && keys.times.size() == 1)) {
    if (is_spline(keys)) std::fill(keys.values.end() - stride / 3, keys.values.end(), 0.0f);
    add_sampled_key(given, std::max(end, std::nextafter(keys.times.back(), INFINITY)), keys);
  }
  return keys;
}

class ClipWriter {
 public:
  ClipWriter(Document& document, std::span<const ModelData::OptionalIndex> meshes)
      : document_(document), meshes_(meshes) {}

  /// Nothing if it moves nothing.
  JsonText write(const Clip& clip) {
    const std::vector<Output> outputs = outputs_of(clip);
    float last_time = 0;
    for (const Output& output : outputs) last_time = std::max(last_time, output.keys->times.back());
    const auto length = static_cast<float>(clip.length.in_seconds());
    JsonArray samplers;
    JsonArray channels;
    for (const auto& [target, keys, values] : outputs) {
      const float end = samplers.empty() && last_time < length ? length : 0;
      channels.add(JsonObject{{"sampler", samplers.add(sampler_of(*keys, values, end))},
                              {"target", target}});
    }
    return only_if(
        !channels.empty(),
        JsonObject{{"name", unless(clip.name, "")},
                   {"extras", document_.extras_of(
                                  Annotated::clip,
                                  static_cast<std::size_t>(&clip - document_.model.clips.data()))},
                   {"samplers", samplers},
                   {"channels", channels}});
  }

 private:
  enum class Values : std::uint8_t { vectors, rotations, weights, flags };

  struct Output {
    JsonText target;
    const Keyframes* keys = nullptr;
    Values values = Values::vectors;
  };

  /// The file's indices for the channel's object.
  [[nodiscard]] std::vector<std::size_t> numbers_of(const PointerChannel& channel) const {
    if (channel.target == PointerTarget::light) {
      const auto found = document_.light_numbers.find(channel.index);
      return found != document_.light_numbers.end() ? found->second : std::vector<std::size_t>();
    }
    if (morph_target_of(channel.path) && !meshes_[channel.index]) return {};
    return {channel.index};
  }

  /// Of several channels with one target, the last counts.
  std::vector<Output> outputs_of(const Clip& clip) {
    constexpr std::array paths = {"translation", "rotation", "scale", "weights"};
    constexpr std::array kinds = {Values::vectors, Values::rotations, Values::vectors,
                                  Values::weights};
    std::map<std::pair<std::size_t, std::size_t>, const Keyframes*> by_node;
    for (const auto& [node, property, keys] : clip.channels) {
      if (property == Property::morph_weights && !meshes_[node]) continue;
      by_node[{node, static_cast<std::size_t>(property)}] = keys.get();
    }
    std::map<std::string, const PointerChannel*> by_pointer;
    for (const PointerChannel& channel : clip.pointers) {
      for (const std::size_t number : numbers_of(channel)) {
        by_pointer[pointer_to(channel.target, number, channel.path)] = &channel;
      }
    }
    std::vector<Output> outputs;
    outputs.reserve(by_node.size() + by_pointer.size());
    for (const auto& [target, keys] : by_node) {
      outputs.push_back({JsonObject{{"node", target.first}, {"path", paths[target.second]}}, keys,
                         kinds[target.second]});
    }
    for (const auto& [pointer, channel] : by_pointer) {
      JsonObject extensions;
      document_.extend(extensions, "KHR_animation_pointer", JsonObject{{"pointer", pointer}});
      outputs.push_back({JsonObject{{"path", "pointer"}, {"extensions", extensions}},
                         channel->keys.get(),
                         channel->path == visibility_path ? Values::flags : Values::vectors});
    }
    return outputs;
  }

  const JsonText& sampler_of(const Keyframes& given, Values values, float end) {
    constexpr std::array interpolations = {"LINEAR", "STEP", "CUBICSPLINE"};
    const auto [sampler, is_new] = samplers_.try_emplace({&given, values, end});
    if (!is_new) return sampler->second;
    Keyframes keys = with_rising_times(given, end);
    if (values == Values::rotations) normalize_rotations(keys);
    const auto [input, are_new_times] = inputs_.try_emplace(keys.times);
    if (are_new_times) input->second = document_.add_floats(keys.times, 1, Use::other, true);
    const std::size_t width = values == Values::weights ? 1 : value_width(keys);
    return sampler->second = JsonObject{
               {"input", input->second},
               {"output", values == Values::flags
                              ? document_.add_flags(keys.values)
                              : document_.add_floats(keys.values, width, Use::other)},
               {"interpolation", interpolations[static_cast<std::size_t>(keys.interpolation)]}};
  }

  Document& document_;
  std::span<const ModelData::OptionalIndex> meshes_;
  std::map<std::tuple<const Keyframes*, Values, float>, JsonText> samplers_;
  std::map<std::vector<float>, std::size_t> inputs_;
};

}  // namespace

void write_clips(Document& document, std::span<const ModelData::OptionalIndex> meshes,
                 JsonObject& root) {
  ClipWriter writer(document, meshes);
  JsonArray animations;
  for (const Clip& clip : document.model.clips) {
    if (const JsonText json = writer.write(clip); !json.empty()) {
      animations.add(json);
    } else {
      document.output.lacks(
          fmt::format("clips that move nothing, so \"{}\" is left out", clip.name));
    }
  }
  root.add("animations", animations);
}

}  // namespace spinney::gltf::writer
