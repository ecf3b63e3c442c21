#pragma once

#include <array>
#include <concepts>
#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "spinney/core/color.hpp"
#include "spinney/core/math.hpp"

namespace spinney {

/// A value, written out as JSON. A number that is not finite throws.
class JsonText {
 public:
  /// Nothing, which an object leaves out.
  JsonText() = default;

  JsonText(std::string_view text);
  JsonText(const std::string& text) : JsonText(std::string_view(text)) {}
  JsonText(const char* text) : JsonText(std::string_view(text)) {}
  JsonText(bool flag) : text_(flag ? "true" : "false") {}
  JsonText(float number);
  JsonText(double number);
  template <std::integral Whole>
  JsonText(Whole number) : text_(std::to_string(number)) {}
  JsonText(Length length) : JsonText(length.in_meters()) {}

  // Arrays of numbers.
  JsonText(std::span<const float> numbers);
  JsonText(std::span<const double> numbers);
  JsonText(std::span<const std::uint32_t> numbers);
  template <glm::length_t Count, class Number>
  JsonText(const glm::vec<Count, Number>& vector) : JsonText(std::span(&vector.x, Count)) {}
  JsonText(const Color& color) : JsonText(Vec3(color.red, color.green, color.blue)) {}

  JsonText(std::span<const std::string> texts);

  /// From text that is JSON already.
  [[nodiscard]] static JsonText of_json(std::string_view json);
  /// A byte that is not UTF-8 becomes U+DC00 plus its value, as in Python (PEP 383).
  [[nodiscard]] static JsonText of_path(std::string_view bytes);

  [[nodiscard]] bool empty() const { return text_.empty(); }
  [[nodiscard]] const std::string& text() const { return text_; }
  /// For people, ending in a newline. The members of so many outer levels get a line each.
  [[nodiscard]] std::string formatted(std::size_t broken_levels = 0) const;

 protected:
  /// Puts one more element between the brackets.
  void insert(std::string_view brackets, std::string_view key, const JsonText& value);

 private:
  std::string text_;
};

/// Without members it is nothing, since glTF allows no empty objects or arrays.
class JsonObject : public JsonText {
 public:
  JsonObject() = default;
  JsonObject(std::initializer_list<std::pair<std::string_view, JsonText>> members);

  void add(std::string_view key, const JsonText& value);
};

class JsonArray : public JsonText {
 public:
  /// Returns the element's index. Nothing becomes an empty object.
  std::size_t add(const JsonText& value);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] JsonText even_if_empty() const { return empty() ? of_json("[]") : JsonText(*this); }

 private:
  std::size_t size_ = 0;
};

template <class Range, class Convert>
[[nodiscard]] JsonText array_of(const Range& items, const Convert& convert) {
  JsonArray array;
  for (const auto& item : items) array.add(convert(item));
  return array.even_if_empty();
}

/// As NumPy prints it: four rows of four numbers.
[[nodiscard]] inline JsonText rows_json(const DAffine& matrix) {
  const glm::dmat4 rows = glm::transpose(glm::dmat4(matrix));
  return array_of(std::array{rows[0], rows[1], rows[2], rows[3]}, std::identity());
}

[[nodiscard]] inline JsonText only_if(bool condition, const JsonText& value) {
  return condition ? value : JsonText();
}

/// Nothing if the value is the one that goes without saying.
template <class Value>
[[nodiscard]] JsonText unless(const Value& value, const std::type_identity_t<Value>& usual) {
  return value == usual ? JsonText() : JsonText(value);
}

}  // namespace spinney
