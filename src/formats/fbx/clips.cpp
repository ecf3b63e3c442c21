#include "formats/fbx/clips.hpp"

#include <algorithm>
#include <numeric>

#include "core/affine.hpp"
#include "core/parallel.hpp"

namespace spinney::fbx {
namespace {

using Sample = std::vector<float>;

/// Halves each span between keys until a straight run over it is as good as the curves.
class Resampler {
 public:
  Resampler(const Take& take, Property property, FunctionRef<Sample(double)> sample)
      : take_(take), is_rotation_(property == Property::rotation), sample_(sample) {}

  [[nodiscard]] Keyframes run(std::span<const double> times) && {
    std::vector<Sample> samples;
    for (const double time : times) samples.push_back(sample_(time));
    float reach = 0;
    for (const Sample& sample : samples) reach = std::max(reach, distance(samples[0], sample));
    const float size = distance(samples[0], Sample(samples[0].size()));
    tolerance_ = is_rotation_ ? 5e-4f : 1e-3f * reach + 1e-5f * size;

    // Keys this close are a bake, whose angles may flip from one to the next.
    constexpr double longest_frame = 1 / 19.5;
    add(times[0], samples[0]);
    for (std::size_t i = 1; i < times.size(); ++i) {
      if (times[i] - times[i - 1] > longest_frame) {
        refine(times[i - 1], samples[i - 1], times[i], samples[i]);
      }
      add(times[i], samples[i]);
    }
    return std::move(keys_);
  }

 private:
  static float dot(const Sample& first, const Sample& second) {
    return std::inner_product(first.begin(), first.end(), second.begin(), 0.0f);
  }

  [[nodiscard]] float distance(const Sample& first, const Sample& second) const {
    const float sign = is_rotation_ && dot(first, second) < 0 ? -1 : 1;
    float largest = 0;
    for (std::size_t i = 0; i < first.size(); ++i) {
      largest = std::max(largest, std::abs(first[i] - sign * second[i]));
    }
    return largest;
  }

  [[nodiscard]] Sample mix(Sample first, const Sample& second, float share) const {
    if (is_rotation_) {
      const auto turn = [](const Sample& xyzw) { return Quat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]); };
      const Quat mixed = glm::slerp(turn(first), turn(second), share);
      return {mixed.x, mixed.y, mixed.z, mixed.w};
    }
    for (std::size_t i = 0; i < first.size(); ++i) first[i] = std::lerp(first[i], second[i], share);
    return first;
  }

  void refine(double start, const Sample& first, double end, const Sample& last) {
    constexpr double shortest_span = 1.0 / 200;
    const double middle = (start + end) / 2;
    if (end - start < shortest_span || middle <= start || middle >= end) return;
    const Sample half_way = sample_(middle);
    // Whole turns and S-curves pass through the middle, but not through the second place too.
    constexpr float off_center = 0.2113f;
    if (!(distance(half_way, mix(first, last, 0.5f)) > tolerance_) &&
        !(distance(sample_(std::lerp(start, end, off_center)), mix(first, last, off_center)) >
          tolerance_)) {
      return;
    }
    refine(start, first, middle, half_way);
    add(middle, half_way);
    refine(middle, half_way, end, last);
  }

  /// Of a run of equal keys, only the ends are kept.
  void add(double time, const Sample& sample) {
    const auto own = static_cast<float>(time - take_.start);
    if (!keys_.times.empty() && own <= keys_.times.back()) return;
    equal_keys_ = sample == last_ ? equal_keys_ + 1 : 1;
    if (equal_keys_ > 2) {
      keys_.times.back() = own;
      return;
    }
    if (keys_.times.size() % 1024 == 1023) {
      claim_memory(1024.0 * 8 * static_cast<double>(sample.size() + 1));
    }
    keys_.times.push_back(own);
    keys_.values.insert(keys_.values.end(), sample.begin(), sample.end());
    last_ = sample;
  }

  const Take& take_;
  bool is_rotation_;
  FunctionRef<Sample(double)> sample_;
  float tolerance_ = 0;
  Keyframes keys_;
  Sample last_;
  std::size_t equal_keys_ = 0;
};

/// `add` appends those between the take's ends.
std::vector<double> times_of(const Take& take, FunctionRef<void(std::vector<double>&)> add) {
  std::vector<double> times = {take.start, take.end};
  add(times);
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

Sample part_of(const Transform& transform, Property property) {
  const Quat& turn = transform.rotation;
  if (property == Property::rotation) return {turn.x, turn.y, turn.z, turn.w};
  const Vec3 own = property == Property::scale ? transform.scale : Vec3(transform.translation);
  return {own.x, own.y, own.z};
}

void add_transform_channels(const Take& take, const AnimatedModel& animated, const ModelData& model,
                            std::vector<Channel>& channels) {
  const ModelTransform::Sampler sampler(animated.transform, &take);
  if (!sampler.has_tracks()) return;
  const std::vector<double> times = times_of(take, [&](auto& list) { sampler.add_times(list); });
  const auto add = [&](std::size_t node, Transform ModelTransform::Pose::* which,
                       Property property) {
    const auto sample = [&](double time) { return part_of(sampler.at(time).*which, property); };
    Keyframes keys = Resampler(take, property, sample).run(times);
    // What holds its rest value needs no keys, and so keeps a far translation's doubles.
    const Sample rest = part_of(model.nodes[node].transform, property);
    const auto is_at_rest = [&](auto first) { return std::equal(rest.begin(), rest.end(), first); };
    if (keys.times.size() <= 2 && is_at_rest(keys.values.begin()) &&
        is_at_rest(keys.values.end() - std::ssize(rest))) {
      return;
    }
    channels.push_back({node, property, std::make_shared<Keyframes>(std::move(keys))});
  };
  using Pose = ModelTransform::Pose;
  if (animated.transform.needs_outer_node()) {
    add(animated.node - 1, &Pose::outer, Property::translation);
    add(animated.node - 1, &Pose::outer, Property::scale);
  } else {
    add(animated.node, &Pose::own, Property::translation);
  }
  add(animated.node, &Pose::own, Property::rotation);
  add(animated.node, &Pose::own, Property::scale);
}

void add_weight_channel(const Take& take, const AnimatedModel& animated,
                        std::vector<Channel>& channels) {
  std::vector<std::span<const Track>> sliders;
  for (const BlendChannel& channel : animated.channels) {
    std::span<const Track>& tracks = sliders.emplace_back();
    for (const auto& [object, property] : channel.properties) {
      if (tracks.empty()) tracks = take.tracks_of(*object, property);
    }
  }
  if (std::ranges::all_of(sliders, &std::span<const Track>::empty)) return;
  const std::vector<double> times = times_of(take, [&](auto& list) {
    for (const std::span<const Track> tracks : sliders) take.add_times(tracks, list);
  });
  const auto sample = [&](double time) {
    Sample weights;
    for (std::size_t i = 0; i < sliders.size(); ++i) {
      const BlendChannel& channel = animated.channels[i];
      channel.add_weights(value_at(sliders[i], DVec3(channel.rest_percent), time).x, weights);
    }
    return weights;
  };
  check_memory(static_cast<double>(times.size() * sample(take.start).size()) * 2 * sizeof(float));
  channels.push_back(
      {animated.mesh_node, Property::morph_weights,
       std::make_shared<Keyframes>(Resampler(take, Property::morph_weights, sample).run(times))});
}

}  // namespace

void add_clips(const Takes& takes, const std::deque<AnimatedModel>& models, Budget& budget,
               ModelData& model) {
  for (const Take& take : takes.all()) {
    std::vector<std::vector<Channel>> channels(models.size());
    parallel_for(models.size(), [&](std::size_t i) {
      add_transform_channels(take, models[i], model, channels[i]);
      add_weight_channel(take, models[i], channels[i]);
    });
    Clip clip = {take.name, seconds(static_cast<float>(take.end - take.start))};
    for (const std::vector<Channel>& own : channels) {
      for (const Channel& channel : own) {
        budget.spend_keys(channel.keys->times.size(),
                          static_cast<double>(channel.keys->values.size()));
        clip.channels.push_back(channel);
      }
    }
    model.clips.push_back(std::move(clip));
  }
}

}  // namespace spinney::fbx
