#include "formats/common/json_text.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <functional>

#include "core/fail.hpp"
#include "formats/common/encoding.hpp"

namespace spinney {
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

std::string quote(std::string_view text) {
  std::string json = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') json += '\\';
    // With "<" escaped, the file can be pasted into a page's script.
    if (static_cast<unsigned char>(letter) < ' ' || letter == 0x7f || letter == '<') {
      json += fmt::format("\\u{:04x}", int{letter});
    } else {
      json += letter;
    }
  }
  return json + '"';
}

}  // namespace

JsonText::JsonText(std::string_view text) : text_(repair_utf8(quote(text))) {}

JsonText JsonText::of_path(std::string_view bytes) {
  return of_json(repair_utf8(
      quote(bytes), [](unsigned char stray) { return fmt::format("\\udc{:02x}", stray); }));
}

JsonText::JsonText(float number) { append(number, text_); }
JsonText::JsonText(double number) { append(number, text_); }
JsonText::JsonText(std::span<const float> numbers) : text_(to_array(numbers)) {}
JsonText::JsonText(std::span<const double> numbers) : text_(to_array(numbers)) {}
JsonText::JsonText(std::span<const std::uint32_t> numbers) : text_(to_array(numbers)) {}

JsonText::JsonText(std::span<const std::string> texts)
    : JsonText(array_of(texts, std::identity())) {}

JsonText JsonText::of_json(std::string_view json) {
  JsonText value;
  for (const char& letter : json) {
    value.text_ += letter == '<' ? "\\u003c" : std::string_view(&letter, 1);
  }
  return value;
}

std::string JsonText::formatted(std::size_t broken_levels) const {
  std::string lines;
  std::size_t level = 0;
  const auto start_line = [&](std::size_t indent, std::string_view otherwise) {
    lines += level <= broken_levels ? '\n' + std::string(2 * indent, ' ') : otherwise;
  };
  bool is_quoted = false;
  for (std::size_t i = 0; i < text_.size(); ++i) {
    const char letter = text_[i];
    is_quoted ^= letter == '"';
    if (!is_quoted && (letter == '}' || letter == ']')) {
      start_line(level - 1, "");
      --level;
    }
    lines += letter;
    const std::string_view pair = std::string_view(text_).substr(i, 2);
    if (letter == '\\' || (!is_quoted && (pair == "[]" || pair == "{}"))) {
      lines += text_[++i];
    } else if (!is_quoted) {
      if (letter == '{' || letter == '[') start_line(++level, "");
      if (letter == ',') start_line(level, " ");
      if (letter == ':') lines += ' ';
    }
  }
  return lines + '\n';
}

void JsonText::insert(std::string_view brackets, std::string_view key, const JsonText& value) {
  if (text_.empty()) {
    text_ = brackets[0];
  } else {
    text_.back() = ',';
  }
  if (brackets == "{}") (text_ += JsonText(key).text_) += ':';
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

}  // namespace spinney
