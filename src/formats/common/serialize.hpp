#pragma once

#include <algorithm>
#include <limits>

#include "formats/common/json.hpp"
#include "spinney/formats/load_model.hpp"

// Values to JSON and back, exactly. A struct takes part through `SPINNEY_FIELDS`, which lists
// its members once for both ways, and an enumeration through `names_of(value)`. A member that has
// its default value is left out.

namespace spinney {

// Values with a spelling of their own (serialize.cpp).
[[nodiscard]] JsonText write_value(const std::string& value);
[[nodiscard]] JsonText write_value(const std::filesystem::path& value);
[[nodiscard]] JsonText write_value(Duration value);
[[nodiscard]] JsonText write_value(Length value);
[[nodiscard]] JsonText write_value(Angle value);
[[nodiscard]] JsonText write_value(const DVec3& value);
[[nodiscard]] JsonText write_value(const glm::dmat3& value);
[[nodiscard]] JsonText write_value(const NameOrIndex& value);

void read_value(const Json& json, std::string& value);
void read_value(const Json& json, std::filesystem::path& value);
void read_value(const Json& json, Duration& value);
void read_value(const Json& json, Length& value);
void read_value(const Json& json, Angle& value);
void read_value(const Json& json, DVec3& value);
void read_value(const Json& json, glm::dmat3& value);
void read_value(const Json& json, std::optional<NameOrIndex>& value);

/// Calls `visit` with each member and its name, which `names` has between commas.
void visit_fields(std::string_view names, const auto& visit, auto& member, auto&... others) {
  using Member = std::remove_cvref_t<decltype(member)>;
  const std::string_view name = names.substr(0, names.find(','));
  if constexpr (!std::is_pointer_v<Member> &&
                !std::is_same_v<Member, std::optional<ImportProcess>>) {
    visit(name, member);
  }
  if constexpr (sizeof...(others) > 0) {
    visit_fields(names.substr(name.size() + 2), visit, others...);
  }
}

/// Takes all members in their order, so one that is forgotten does not compile. A pointer has no
/// text, and a job's text may name no program to run, so those are left out.
#define SPINNEY_FIELDS(Struct, ...)                           \
  template <class Value>                                      \
    requires std::same_as<std::remove_const_t<Value>, Struct> \
  void fields(Value& whole, const auto& visit) {              \
    auto& [__VA_ARGS__] = whole;                              \
    visit_fields(#__VA_ARGS__, visit, __VA_ARGS__);           \
  }

template <class Value>
concept HasFields = requires(Value value) { fields(value, [](std::string_view, auto&) {}); };

template <class Value>
[[nodiscard]] JsonText serialize(const Value& value) {
  if constexpr (HasFields<Value>) {
    std::vector<JsonText> defaults;
    const Value blank{};
    fields(blank, [&](std::string_view, auto& member) { defaults.push_back(serialize(member)); });
    JsonObject object;
    auto usual = defaults.begin();
    fields(value, [&](std::string_view key, auto& member) {
      const JsonText json = serialize(member);
      if (json.text() != usual++->text()) object.add(key, json);
    });
    return object.empty() ? JsonText::of_json("{}") : JsonText(object);
  } else if constexpr (std::is_enum_v<Value>) {
    return names_of(value).at(static_cast<std::size_t>(value));
  } else if constexpr (std::is_arithmetic_v<Value>) {
    return value;
  } else if constexpr (requires { value.has_value(); }) {
    return value ? serialize(*value) : JsonText();
  } else if constexpr (requires { Value().emplace_back(); }) {
    return array_of(value, [](const auto& item) { return serialize(item); });
  } else {
    return write_value(value);
  }
}

template <class Number>
[[nodiscard]] Number read_number(const Json& json) {
  using Limits = std::numeric_limits<Number>;
  const double number = json.number();
  if (number < static_cast<double>(Limits::lowest()) ||
      number > static_cast<double>(Limits::max()) ||
      (Limits::is_integer && number != std::floor(number))) {
    json.fail("{} is out of range{}", number, Limits::is_integer ? ", or not a whole number" : "");
  }
  // The largest 64-bit integer is rounded up as a double.
  return number == static_cast<double>(Limits::max()) ? Limits::max() : static_cast<Number>(number);
}

template <class Value>
void deserialize(const Json& json, Value& value) {
  if constexpr (HasFields<Value>) {
    std::vector<std::string_view> keys;
    fields(value, [&](std::string_view key, auto& member) {
      keys.push_back(key);
      if (json[key]) deserialize(json[key], member);
    });
    for (const Json& member : json.members()) {
      if (std::ranges::count(keys, member.key()) == 0) member.fail("this key is unknown");
    }
  } else if constexpr (std::is_enum_v<Value>) {
    const auto names = names_of(value);
    const auto* found = std::ranges::find(names, json.text());
    if (found == names.end()) json.fail("\"{}\" is not one of its choices", json.text());
    value = static_cast<Value>(found - names.begin());
  } else if constexpr (std::is_same_v<Value, bool>) {
    value = json.is_true();
  } else if constexpr (std::is_arithmetic_v<Value>) {
    value = read_number<Value>(json);
  } else if constexpr (requires { read_value(json, value); }) {
    read_value(json, value);
  } else if constexpr (requires { value.has_value(); }) {
    deserialize(json, value.emplace());
  } else {
    for (const Json& item : json.items()) deserialize(item, value.emplace_back());
  }
}

template <class Value>
[[nodiscard]] Value deserialized(std::string_view text) {
  Value value{};
  deserialize(JsonDocument(text).root(), value);
  return value;
}

SPINNEY_FIELDS(LoadLimits, file_bytes, vertices, instances, picture_side, nesting, texels, nodes,
               keys, time, memory_bytes)

}  // namespace spinney
