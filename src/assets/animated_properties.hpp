#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "assets/model_data.hpp"
#include "core/function_ref.hpp"

// What a `PointerChannel` can animate, by its path in glTF's Asset Object Model.

namespace spinney {

/// One property of a `Material`, a `Light` or a `Camera`.
template <class Object>
struct AnimatedProperty {
  std::string path;
  std::size_t width = 1;  ///< The numbers in one value.
  std::function<void(const Object&, float*)> read{};
  /// It holds any number to the property's range, since a spline can overshoot.
  std::function<void(Object&, const float*)> write{};
  /// Whether the object has it. Without this, all have.
  std::function<bool(const Object&)> applies{};
  bool is_length = false;        ///< In metres, whatever the scale of its node.
  std::optional<MapSlot> map{};  ///< That a material must have a texture in.
};

/// Null if the path names none.
template <class Object>
[[nodiscard]] const AnimatedProperty<Object>* find_property(std::string_view path);

/// From a material to the object that has a map's offset, rotation and scale.
[[nodiscard]] std::string texture_transform_path(MapSlot slot);

/// Restores the order of the cones, or of the planes, once all properties are written.
void settle(Light& light);
void settle(Camera& camera);

inline constexpr std::string_view visibility_path = "extensions/KHR_node_visibility/visible";

/// The 2 of "weights/2".
[[nodiscard]] std::optional<std::size_t> morph_target_of(std::string_view path);

/// A whole number, spelled as a JSON pointer must have it.
[[nodiscard]] std::optional<std::size_t> pointer_index_of(std::string_view text);

/// The numbers in one of the channel's values. Empty if the model has no such object, or the object
/// no such property.
[[nodiscard]] std::optional<std::size_t> width_of(const PointerChannel& channel,
                                                  const ModelData& model);

/// Whether it is a length of a light or a camera.
[[nodiscard]] bool is_optical_length(const PointerChannel& channel);

/// The power of a model's scale that keeps its look: 1 for a length, a lamp's decay for its
/// intensity, and otherwise 0. The model must have the channel's object.
[[nodiscard]] double power_of_scale(const PointerChannel& channel, const ModelData& model);
[[nodiscard]] double power_of_scale_in_intensity(const Light& light);

/// Multiplies the values of each pointer. Keys that were shared stay so.
void scale_pointers(std::span<Clip> clips, FunctionRef<double(const PointerChannel&)> factor_of);

}  // namespace spinney
