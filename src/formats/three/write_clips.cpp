#include <algorithm>
#include <cmath>

#include "assets/keyframes.hpp"
#include "core/fail.hpp"
#include "formats/three/names.hpp"
#include "formats/three/writer.hpp"

namespace spinney::three::writer {
namespace {

Keyframes as_straight_lines(const Keyframes& spline) {
  constexpr float keys_a_second = 60;
  constexpr float max_between_two = 64;
  const std::size_t width = value_width(spline);
  Keyframes keys;
  for (std::size_t i = 0; i + 1 < spline.times.size(); ++i) {
    const float gap = spline.times[i + 1] - spline.times[i];
    const float steps = std::clamp(std::ceil(gap * keys_a_second), 1.0f, max_between_two);
    for (int step = 0; step < static_cast<int>(steps); ++step) {
      keys.times.push_back(spline.times[i] + gap * static_cast<float>(step) / steps);
    }
  }
  keys.times.push_back(spline.times.back());
  keys.values.resize(width * keys.times.size());
  for (std::size_t i = 0; i < keys.times.size(); ++i) {
    sample(spline, keys.times[i], std::span(keys.values).subspan(width * i, width));
  }
  return keys;
}

/// Without its name.
JsonObject track_of(const Channel& channel, Document& document) {
  constexpr std::array types = {"vector", "quaternion", "vector", "number"};
  const bool is_spline = channel.keys->interpolation == Interpolation::cubic_spline;
  if (is_spline) document.output.lacks("cubic splines like glTF's, so they are sampled");
  Keyframes keys = is_spline ? as_straight_lines(*channel.keys) : *channel.keys;
  if (channel.property == Property::rotation) normalize_rotations(keys);
  return {{"type", types[static_cast<std::size_t>(channel.property)]},
          {"times", JsonText(keys.times)},
          {"values", JsonText(keys.values)},
          {"interpolation", only_if(keys.interpolation == Interpolation::step,
                                    spinney::three::discrete_interpolation)}};
}

}  // namespace

JsonObject write_clip(const Clip& clip, const MeshObjects& meshes, Document& document) {
  JsonArray tracks;
  for (const Channel& channel : clip.channels) {
    const std::vector<std::string> own = {document.uuid_of(Document::Kind::node, channel.node)};
    for (const std::string& object :
         channel.property == Property::morph_weights ? meshes[channel.node] : own) {
      JsonObject track = track_of(channel, document);
      track.add(
          "name",
          fmt::format("{}.{}", object,
                      spinney::three::track_names[static_cast<std::size_t>(channel.property)]));
      tracks.add(track);
    }
  }
  return {{"name", clip.name},
          {"duration", clip.length.in_seconds()},
          {"tracks", tracks.even_if_empty()}};
}

}  // namespace spinney::three::writer
