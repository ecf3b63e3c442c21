#pragma once

#include <filesystem>

#include "spinney/foliage/field.hpp"
#include "spinney/world/world.hpp"
#include "world/toml.hpp"

// Recipes and manifests share their keys. Each struct's are listed once, for reading and writing.

namespace spinney::world {

struct Range {
  double min = -1e15;
  double max = 1e15;
};

inline constexpr Range not_negative = {0, 1e30};
inline constexpr Range share_range = {0, 1};
inline constexpr Range distance_range = {0, 1000};  ///< Between scattered plants.

/// Reads the keys of a table into values, and leaves alone those that it lacks; or writes the
/// values as lines. Either way it throws for one that is out of range. Angles are in degrees.
class Keys {
 public:
  explicit Keys(const Toml& table) : table_(&table) {}
  explicit Keys(std::string& text) : text_(&text) {}

  void add(std::string_view key, bool& value);
  void add(std::string_view key, std::string& value);
  /// "#rrggbb" in sRGB, or three linear numbers.
  void add(std::string_view key, Color& value);
  void add(std::string_view key, std::uint32_t& value) { add(key, value, {0, UINT32_MAX}); }

  template <class Value>
  void add(std::string_view key, Value& value, Range range) {
    double number = to_number(value);
    if (exchange(key, {&number, 1}, range, std::is_integral_v<Value> ? Form::whole : Form::plain)) {
      value = from_number<Value>(number);
    }
  }
  template <class Value>
  void add(std::string_view key, std::optional<Value>& value, Range range) {
    if (table_ != nullptr && (*table_)[key]) value.emplace();
    if (value) add(key, *value, range);
  }
  template <class Value>
  void add(std::string_view key, Between<Value>& value, Range range) {
    glm::dvec2 ends(to_number(value.min), to_number(value.max));
    if (exchange(key, {&ends.x, 2}, range, Form::rising)) {
      value = {from_number<Value>(ends.x), from_number<Value>(ends.y)};
    }
  }
  template <glm::length_t Count>
  void add(std::string_view key, glm::vec<Count, double>& value, Range range) {
    exchange(key, {&value.x, Count}, range, Form::plain);
  }

 private:
  enum class Form : std::uint8_t { plain, whole, rising };

  static double to_number(Length length) { return length.in_meters(); }
  static double to_number(Angle angle) { return angle.in_degrees(); }
  static double to_number(auto number) { return static_cast<double>(number); }

  template <class Value>
  static Value from_number(double number) {
    if constexpr (std::is_same_v<Value, Length>) {
      return meters(number);
    } else if constexpr (std::is_same_v<Value, Angle>) {
      return degrees(number);
    } else {
      return static_cast<Value>(number);
    }
  }

  /// Returns whether it read them.
  bool exchange(std::string_view key, std::span<double> numbers, Range range, Form form);

  const Toml* table_ = nullptr;
  std::string* text_ = nullptr;
};

// These leave out what is kept in other files: models, pictures and maps (shared_keys.cpp).
void add_keys(Keys keys, FieldLayout& layout);
void add_keys(Keys keys, TerrainLayer& layer);
void add_keys(Keys keys, PlantType& type);
void add_keys(Keys keys, Scatter& scatter);
void add_keys(Keys keys, Rectangle& rectangle);
void add_keys(Keys keys, Disc& disc);

/// Empty if the table has none of their keys.
[[nodiscard]] std::optional<Rectangle> read_rectangle(const Toml& table);
[[nodiscard]] std::optional<Area> read_area(const Toml& table);
/// Throws unless it is a whole number under `count`.
[[nodiscard]] std::size_t layer_number(const Toml& value, std::size_t count);

/// From the tables "sun", "sky", "day", "fog", "wind" and "camera".
[[nodiscard]] Setting read_setting(const Toml& root, std::uint32_t seed);
void write_setting(Setting setting, std::string& text);

}  // namespace spinney::world
