#include "world/keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "core/srgb.hpp"
#include "formats/common/json_text.hpp"

namespace spinney::world {

bool Keys::exchange(std::string_view key, std::span<double> numbers, Range range, Form form) {
  const auto fits = [&](double number) {
    return number >= range.min && number <= range.max &&
           (form != Form::whole || number == std::floor(number));
  };
  const auto wanted = [&] {
    const char* kind = form == Form::whole ? "a whole number" : "a number";
    std::string text =
        numbers.size() == 1 ? kind : fmt::format("a list of {} numbers", numbers.size());
    if (range.max < 1e15) {
      text += fmt::format(" from {} to {}", range.min, range.max);
    } else if (range.min > -1e15) {
      text += fmt::format(" of at least {}", range.min);
    }
    return form == Form::rising ? text + ", the lesser first" : text;
  };
  const auto is_in_order = [&] { return form != Form::rising || numbers[0] <= numbers[1]; };

  if (table_ == nullptr) {
    const std::string list = fmt::format("{}", fmt::join(numbers, ", "));
    if (!std::ranges::all_of(numbers, fits) || !is_in_order()) {
      fail("{} is {}, but must be {}", key, list, wanted());
    }
    *text_ += fmt::format("{} = {}\n", key, numbers.size() == 1 ? list : '[' + list + ']');
    return false;
  }
  const Toml& value = (*table_)[key];
  if (!value) return false;
  if (value.items().size() != numbers.size()) value.fail_expecting(wanted());
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const Toml& item = value.items()[i];
    if (!item.is_number() || !fits(item.number())) item.fail_expecting(wanted());
    numbers[i] = item.number();
  }
  if (!is_in_order()) fail("{}: expected the lesser number first", value.place());
  return true;
}

void Keys::add(std::string_view key, bool& value) {
  if (table_ == nullptr) {
    *text_ += fmt::format("{} = {}\n", key, value);
  } else if (const Toml& given = (*table_)[key]) {
    value = given.flag();
  }
}

void Keys::add(std::string_view key, std::string& value) {
  if (table_ == nullptr) {
    *text_ += fmt::format("{} = {}\n", key, JsonText(value).text());  // TOML spells it alike.
  } else if (const Toml& given = (*table_)[key]) {
    value = given.text();
  }
}

void Keys::add(std::string_view key, Color& value) {
  if (table_ == nullptr || (*table_)[key].is_array()) {
    DVec3 channels = to_vector(value);
    add(key, channels, not_negative);
    value = to_color(channels);
  } else if (const Toml& given = (*table_)[key]) {
    const std::string_view hex = given.is_text() ? given.text() : std::string_view();
    std::uint32_t bits = 0;
    if (hex.size() != 7 || hex[0] != '#' ||
        std::from_chars(hex.begin() + 1, hex.end(), bits, 16).ptr != hex.end()) {
      given.fail_expecting(R"(a colour, as "#rrggbb" or a list of 3 linear numbers)");
    }
    const glm::u8vec3 levels(bits >> 16, bits >> 8, bits);
    value = srgb(levels.r, levels.g, levels.b);
  }
}

}  // namespace spinney::world
