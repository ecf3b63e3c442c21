#include "world/toml.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/text.hpp"
#include "formats/common/encoding.hpp"

namespace spinney::world {
namespace {

/// Levenshtein's, without regard to letter case.
std::size_t edit_distance(std::string_view given, std::string_view known) {
  std::vector<std::size_t> row(known.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : to_lower(given.substr(0, 100))) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 0; i < known.size(); ++i) {
      const std::size_t best =
          std::min({row[i] + 1, row[i + 1] + 1, diagonal + (letter != known[i] ? 1 : 0)});
      diagonal = std::exchange(row[i + 1], best);
    }
  }
  return row.back();
}

/// toml++ limits the nesting of values but not of dotted keys, and would overflow the stack.
void check_key_depth(std::string_view text) {
  constexpr std::size_t max_dots = 200;
  std::size_t line = 1;
  std::size_t dots = 0;
  for (const char letter : text) {
    line += letter == '\n' ? 1 : 0;
    dots = letter == '\n' || letter == ',' ? 0 : dots + (letter == '.' ? 1 : 0);
    if (dots > max_dots) fail("line {}: a key has more than {} parts", line, max_dots);
  }
}

}  // namespace

class TomlConverter {
 public:
  static Toml convert(const toml::node& node, std::string_view key, const std::string& path) {
    Toml value;
    value.kind_ = Toml::Kind::time;
    value.line_ = node.source().begin.line;
    value.key_ = key;
    value.path_ = path;
    if (const toml::table* table = node.as_table()) {
      value.kind_ = Toml::Kind::table;
      for (const auto& [name, member] : *table) {
        value.children_.push_back(convert(
            member, name, fmt::format("{}{}{}", path, path.empty() ? "" : ".", name.str())));
      }
      std::ranges::sort(value.children_, {}, &Toml::line_);
    } else if (const toml::array* array = node.as_array()) {
      value.kind_ = Toml::Kind::array;
      for (const toml::node& element : *array) {
        value.children_.push_back(convert(element, {}, path));
      }
    } else if (const auto* text = node.as_string()) {
      value.kind_ = Toml::Kind::text;
      value.text_ = text->get();
    } else if (const auto* flag = node.as_boolean()) {
      value.kind_ = Toml::Kind::flag;
      value.number_ = flag->get() ? 1 : 0;
    } else if (node.is_number()) {
      value.kind_ = Toml::Kind::number;
      value.number_ = node.is_integer() ? static_cast<double>(node.as_integer()->get())
                                        : node.as_floating_point()->get();
    }
    return value;
  }
};

Toml Toml::parse(std::string_view text) {
  std::string storage;
  text = to_utf8(text, storage);
  check_key_depth(text);
  try {
    return TomlConverter::convert(toml::parse(text), {}, {});
  } catch (const toml::parse_error& error) {
    fail("line {}: this is not TOML: {}", error.source().begin.line, error.description());
  }
}

const Toml& Toml::operator[](std::string_view key) const {
  static const Toml absent;
  if (kind_ == Kind::absent) return absent;
  if (kind_ != Kind::table) fail_expecting(fmt::format("a table, as after [{}]", path_));
  asked_.emplace(key);
  const auto found = std::ranges::find(children_, key, &Toml::key_);
  return found != children_.end() ? *found : absent;
}

const Toml& Toml::required(std::string_view key) const {
  if (const Toml& value = (*this)[key]) return value;
  refuse_unknown_keys_near({key});
  fail("{}: it needs the key \"{}\"", place(), key);
}

std::span<const Toml> Toml::items() const {
  return is_array() ? children_ : std::span(this, *this ? 1 : 0);
}

double Toml::number() const {
  if (!is_number()) fail_expecting("a number");
  return number_;
}

const std::string& Toml::text() const {
  if (!is_text()) fail_expecting("text in quotes");
  return text_;
}

bool Toml::flag() const {
  if (kind_ != Kind::flag) fail_expecting("true or false");
  return number_ != 0;
}

std::size_t Toml::choice(std::span<const std::string_view> choices) const {
  const auto found = std::ranges::find(choices, text_);
  if (!is_text() || found == choices.end()) {
    fail_expecting(fmt::format("one of \"{}\"", fmt::join(choices, "\", \"")));
  }
  return static_cast<std::size_t>(found - choices.begin());
}

void Toml::refuse_unknown_keys() const {
  for (const Toml& child : children_) {
    if (kind_ == Kind::table && !asked_.contains(child.key_)) {
      const auto nearest = std::ranges::min_element(
          asked_, {}, [&](const std::string& known) { return edit_distance(child.key_, known); });
      fail("{}: this key is unknown{}", child.place(),
           nearest != asked_.end() ? fmt::format("; the nearest known one is \"{}\"", *nearest)
                                   : "");
    }
    child.refuse_unknown_keys();
  }
}

void Toml::refuse_unknown_keys_near(std::initializer_list<std::string_view> keys) const {
  for (const Toml& child : children_) {
    for (const std::string_view key : keys) {
      const std::size_t max_edits = std::min<std::size_t>(2, key.size() / 2);
      if (!asked_.contains(child.key_) && edit_distance(child.key_, key) <= max_edits) {
        fail("{}: this key is unknown; the nearest known one is \"{}\"", child.place(), key);
      }
    }
  }
}

std::string Toml::place() const {
  return path_.empty() ? "line 1" : fmt::format("line {}: {}", line_, path_.substr(0, 100));
}

std::string Toml::describe() const {
  switch (kind_) {
    case Kind::flag: return number_ != 0 ? "true" : "false";
    case Kind::number: return fmt::format("{}", number_);
    case Kind::text: return fmt::format("\"{}\"", text_.substr(0, 60));
    case Kind::time: return "a date or time";
    case Kind::array: return fmt::format("a list of {}", children_.size());
    default: return "a table";
  }
}

void Toml::fail_expecting(std::string_view wanted) const {
  fail("{}: expected {}, but got {}", place(), wanted, describe());
}

}  // namespace spinney::world
