#pragma once

#include <array>
#include <memory>

#include "formats/fbx/curve.hpp"

namespace spinney::fbx {

struct Layer {
  bool overrides = true;          ///< Or else it adds to the layers under it.
  bool composes_rotation = true;  ///< As rotations, and not angle by angle.
  bool multiplies_scale = true;
  double weight = 100;
  const Curve* weight_curve = nullptr;

  [[nodiscard]] double share_at(double time) const {
    return std::clamp((weight_curve != nullptr ? weight_curve->at(time) : weight) / 100, 0.0, 1.0);
  }
};

/// What one layer does to one property.
struct Track {
  const Layer* layer;
  DVec3 held{0};  ///< Where there is no curve.
  std::array<const Curve*, 3> curves{};

  [[nodiscard]] DVec3 at(double time) const;
};

/// Version 7's AnimationStack, or version 6's Take.
struct Take {
  std::string name;
  double start = 0;
  double end = 0;
  std::deque<Layer> layers{};
  /// For a property of an object, from the lowest layer up.
  std::map<std::pair<const Object*, std::string_view>, std::vector<Track>> tracks{};

  [[nodiscard]] std::span<const Track> tracks_of(const Object& object,
                                                 std::string_view property) const;
  /// Appends the times, between the start and the end, between which the tracks are smooth.
  void add_times(std::span<const Track> own, std::vector<double>& times) const;
};

/// Those of a file's takes that have keys.
class Takes {
 public:
  explicit Takes(const Objects& objects);
  Takes(const Takes&) = delete;
  Takes& operator=(const Takes&) = delete;

  [[nodiscard]] const std::deque<Take>& all() const { return takes_; }

 private:
  void read_stack(const Object& stack);
  void read_layer(const Object& object, Take& take);
  void read_take(const Record& record);
  void read_channel(const Object& object, std::string_view property, const Record& channel,
                    Take& take);
  [[nodiscard]] const Curve* curve_of(const Record& record);
  /// Settles the range of the last take, or drops it.
  void finish_take();

  const Objects& objects_;
  std::map<const Record*, Curve> curves_;
  std::deque<Take> takes_;
};

/// The layers blended, for a property that is neither a rotation nor a scale.
[[nodiscard]] DVec3 value_at(std::span<const Track> tracks, DVec3 rest, double time);

}  // namespace spinney::fbx
