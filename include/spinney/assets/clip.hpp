#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "spinney/core/units.hpp"

namespace spinney {

enum class Interpolation : std::uint8_t {
  linear,  ///< Rotations go the short way, at an even pace.
  step,
  cubic_spline,  ///< Each key has three values: the tangent in, the value, and the tangent out.
};

/// As glTF has them. Before the first key and after the last, the value holds.
struct Keyframes {
  Interpolation interpolation = Interpolation::linear;
  std::vector<float> times{};   ///< In seconds. They never go back, and there is at least one.
  std::vector<float> values{};  ///< One key after another. A rotation is x, y, z, w.
};

enum class Property : std::uint8_t { translation, rotation, scale, morph_weights };

struct Channel {
  std::size_t node = 0;  ///< Into `ModelInstance::nodes`.
  Property property = Property::translation;
  std::shared_ptr<const Keyframes> keys{};
};

enum class PointerTarget : std::uint8_t { node, material, light, camera };

/// A channel of KHR_animation_pointer, for what a `Channel` cannot animate.
struct PointerChannel {
  PointerTarget target = PointerTarget::material;
  std::size_t index = 0;  ///< Among the model's objects of that kind.
  /// The end of glTF's JSON pointer, after the index, such as "emissiveFactor" or "weights/2".
  std::string path{};
  std::shared_ptr<const Keyframes> keys{};
};

/// One of a model's animations.
struct Clip {
  std::string name{};
  Duration length{};  ///< From 0 to its last key.
  std::vector<Channel> channels{};
  std::vector<PointerChannel> pointers{};
};

}  // namespace spinney
