#include "exchange/json_text.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace spinney::exchange {
namespace {

/// In the fewest digits that read back as the same number.
template <class Number>
void append(Number number, std::string& text) {
  if (!std::isfinite(static_cast<double>(number))) fail("a number is too large to be written");
  std::array<char, 32> digits{};
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number + Number{0}).ptr);
}

template <class Number>
std::string to_array(std::span<const Number> numbers) {
  std::string text = "[";
  for (const Number& number : numbers) {
    if (&number != numbers.data()) text += ',';
    append(number, text);
  }
  return text + ']';
}

}  // namespace

JsonText::JsonText(std::string_view text) : text_("\"") {
  std::string storage;
  for (const char letter : to_utf8(text, storage)) {
    // With "<" escaped, the file can be pasted into a page's script.
    if (static_cast<unsigned char>(letter) < ' ' || letter == '<') {
      text_ += fmt::format("\\u{:04x}", int{letter});
      continue;
    }
    if (letter == '"' || letter == '\\') text_ += '\\';
    text_ += letter;
  }
  text_ += '"';
}

JsonText::JsonText(float number) { append(number, text_); }
JsonText::JsonText(double number) { append(number, text_); }
JsonText::JsonText(std::span<const float> numbers) : text_(to_array(numbers)) {}
JsonText::JsonText(std::span<const double> numbers) : text_(to_array(numbers)) {}
JsonText::JsonText(std::span<const std::uint32_t> numbers) : text_(to_array(numbers)) {}

JsonText JsonText::verbatim(std::string text) {
  JsonText value;
  value.text_ = std::move(text);
  return value;
}

void JsonText::insert(std::string_view brackets, std::string_view key, const JsonText& value) {
  if (text_.empty()) {
    text_ = brackets[0];
  } else {
    text_.back() = ',';
  }
  if (!key.empty()) (text_ += JsonText(key).text_) += ':';
  (text_ += value.empty() ? std::string_view("{}") : value.text_) += brackets[1];
}

JsonObject::JsonObject(std::initializer_list<std::pair<std::string_view, JsonText>> members) {
  for (const auto& [key, value] : members) add(key, value);
}

void JsonObject::add(std::string_view key, const JsonText& value) {
  if (!value.empty()) insert("{}", key, value);
}

std::size_t JsonArray::add(const JsonText& value) {
  insert("[]", {}, value);
  return size_++;
}

}  // namespace spinney::exchange
