#include "formats/common/json_repair.hpp"

#include <algorithm>
#include <cctype>
#include <cstdint>

#include "core/fail.hpp"

namespace spinney {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// Whether every backslash of a string starts one of JSON's escapes.
bool has_valid_escapes(std::string_view token) {
  const auto is_hexadecimal = [](unsigned char digit) { return std::isxdigit(digit) != 0; };
  for (std::size_t i = token.find('\\'); i != nowhere; i = token.find('\\', i + 2)) {
    const bool is_unicode =
        token[i + 1] == 'u' && std::ranges::count_if(token.substr(i + 2, 4), is_hexadecimal) == 4;
    if (!is_unicode && std::string_view(R"("\/bfnrt)").find(token[i + 1]) == nowhere) return false;
  }
  return true;
}

class JsonRepairer {
 public:
  explicit JsonRepairer(std::string_view text) : text_(text) {}

  std::string run() {
    for (skip_blanks(); start_ < text_.size(); skip_blanks()) {
      const std::string_view token = next_token();
      take(token);
      start_ += token.size();
    }
    if (!open_brackets_.empty()) fail_incomplete();
    return std::move(result_);
  }

 private:
  enum class Expected : std::uint8_t { value, key, colon, comma };

  [[noreturn]] static void fail_incomplete() {
    fail("the JSON is incomplete: it is truncated, or a bracket or quote is not closed");
  }

  [[noreturn]] void refuse(std::string_view token) const {
    if (start_ + token.size() == text_.size() &&
        std::isalpha(static_cast<unsigned char>(token[0])) != 0) {
      fail_incomplete();
    }
    const std::string_view before = text_.substr(0, start_);
    const std::string_view shown = token[0] == '"' ? "a string" : token.substr(0, 20);
    fail("line {}, column {}: this is not valid JSON: {} is out of place",
         std::ranges::count(before, '\n') + 1, start_ - before.rfind('\n'),
         token[0] == '"' ? std::string(shown) : fmt::format("\"{}\"", shown));
  }

  void skip_blanks() {
    for (;;) {
      start_ = std::min(text_.find_first_not_of(" \t\r\n", start_), text_.size());
      const std::string_view opener = text_.substr(start_, 2);
      if (opener != "//" && opener != "/*") return;
      const std::string_view closer = opener == "//" ? "\n" : "*/";
      const std::size_t end = text_.find(closer, start_ + 2);
      start_ = end == nowhere ? text_.size() : end + closer.size();
    }
  }

  [[nodiscard]] std::string_view next_token() const {
    const std::string_view rest = text_.substr(start_);
    if (rest[0] != '"') {
      return rest.substr(0, std::max<std::size_t>(rest.find_first_of("\"{}[],:/ \t\r\n"), 1));
    }
    std::size_t end = 1;
    while (end < rest.size() && rest[end] != '"') end += rest[end] == '\\' ? 2u : 1u;
    if (end >= rest.size()) fail_incomplete();
    return rest.substr(0, end + 1);
  }

  void take(std::string_view token) {
    const bool is_in_object = open_brackets_.ends_with('{');
    if (token == "}" || token == "]") {
      const bool may_close = expected_ == Expected::comma ||
                             expected_ == (is_in_object ? Expected::key : Expected::value);
      if (!may_close || !open_brackets_.ends_with(token == "}" ? '{' : '[')) refuse(token);
      open_brackets_.pop_back();
      if (result_.ends_with(',')) result_.pop_back();
      write(token, Expected::comma);
    } else if (expected_ == Expected::comma && token == "," && !open_brackets_.empty()) {
      write(token, is_in_object ? Expected::key : Expected::value);
    } else if (expected_ == Expected::colon && token == ":") {
      write(token, Expected::value);
    } else if (token[0] == '"' && (expected_ == Expected::key || expected_ == Expected::value)) {
      take_string(token);
    } else if (expected_ == Expected::value && (token == "{" || token == "[")) {
      open_brackets_ += token;
      write(token, token == "{" ? Expected::key : Expected::value);
    } else if (expected_ == Expected::value) {
      take_word(token);
    } else {
      refuse(token);
    }
  }

  /// One stray backslash shows that none in the string was meant as an escape.
  void take_string(std::string_view token) {
    const bool is_literal = !has_valid_escapes(token);
    for (const char letter : token) {
      if (is_literal && letter == '\\') result_ += '\\';
      result_ += letter;
    }
    expected_ = expected_ == Expected::key ? Expected::colon : Expected::comma;
  }

  void take_word(std::string_view token) {
    constexpr std::size_t longest_integer = 18;  // Digits that surely fit 64 bits.
    if (token == "NaN" || token == "Infinity" || token == "-Infinity") token = "null";
    const bool is_number = token.find_first_not_of("+-.0123456789eE") == nowhere;
    if (!is_number && token != "null" && token != "true" && token != "false") refuse(token);
    write(token, Expected::comma);
    if (token.size() > longest_integer && token.find_first_of(".eE") == nowhere) result_ += ".0";
  }

  void write(std::string_view token, Expected next) {
    result_ += token;
    expected_ = next;
  }

  std::string_view text_;
  std::size_t start_ = 0;
  Expected expected_ = Expected::value;
  std::string open_brackets_;
  std::string result_;
};

}  // namespace

std::string repair_json(std::string_view text) { return JsonRepairer(text).run(); }

}  // namespace spinney
