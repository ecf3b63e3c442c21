#include "formats/common/json.hpp"

#include <simdjson.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <vector>

#include "core/limits.hpp"
#include "core/load_guard.hpp"
#include "formats/common/json_repair.hpp"

namespace spinney {
namespace {

simdjson::dom::element parse(simdjson::dom::parser& parser, std::string_view text, int nesting) {
  claim_memory(2 * static_cast<double>(text.size()));  // Its copy of the text, and the strings.
  simdjson::dom::element root;
  // simdjson counts the document as a level.
  simdjson::error_code error = parser.allocate(text.size(), static_cast<std::size_t>(nesting) + 1);
  if (error == simdjson::SUCCESS) error = parser.parse(text.data(), text.size()).get(root);
  if (error == simdjson::CAPACITY) {
    fail(ErrorKind::limit, "its JSON is larger than the 4 GiB that can be read");
  }
  if (error != simdjson::SUCCESS && error != simdjson::DEPTH_ERROR) {
    error = parser.parse(repair_json(text)).get(root);
  }
  if (error == simdjson::DEPTH_ERROR) {
    fail(ErrorKind::limit, "the JSON's nesting is deeper than the limit of {} (`limits.nesting`)",
         nesting);
  }
  if (error != simdjson::SUCCESS) {
    fail("this is not valid JSON: {}", simdjson::error_message(error));
  }
  return root;
}

void add_members(simdjson::dom::element source, std::initializer_list<std::string_view> but,
                 JsonObject& object) {
  const simdjson::dom::object members = source.get_object().value_unsafe();
  for (const auto [key, value] : members) {
    if (std::ranges::find(but, key) == but.end()) {
      object.add(key, JsonText::of_json(simdjson::minify(value)));
    }
  }
}

}  // namespace

/// simdjson's tape can only be walked. Copying it into a tree gives indexing and parents.
struct JsonDocument::Storage {
  simdjson::dom::parser parser;  // It owns the strings.
  Json root;
  std::vector<std::vector<Json>> families;
  std::vector<std::vector<double>> packs;
  std::deque<simdjson::dom::element> sources;
  bool packs_numbers = false;

  /// What simdjson takes for a value.
  static constexpr std::size_t token_bytes = 24;

  void copy(simdjson::dom::element element, Json& value) {
    if (packs_numbers && element.is_array() && pack(element.get_array().value_unsafe(), value)) {
      return;
    }
    if (element.is_array() || element.is_object()) {
      copy_children(element, value);
    } else if (element.is_string()) {
      value.type_ = Json::Type::text;
      value.text_ = element.get_string().value_unsafe();
    } else if (element.is_bool()) {
      value.type_ = Json::Type::boolean;
      value.number_ = element.get_bool().value_unsafe() ? 1 : 0;
    } else if (element.is_number()) {
      value.type_ = Json::Type::number;
      value.number_ = element.get_double().value_unsafe();
    }
  }

  /// False, with nothing done, unless the array is all numbers.
  bool pack(simdjson::dom::array array, Json& value) {
    std::vector<double> numbers;
    for (const simdjson::dom::element item : array) {
      if (!item.is_number() && !item.is_null()) return false;
      numbers.push_back(item.is_null() ? std::nan("") : item.get_double().value_unsafe());
    }
    claim_memory(static_cast<double>(numbers.size() * (sizeof(double) + token_bytes)));
    value.type_ = Json::Type::array;
    value.packed_ = packs.emplace_back(std::move(numbers));
    return true;
  }

  void copy_children(simdjson::dom::element element, Json& value) {
    std::vector<std::pair<std::string_view, simdjson::dom::element>> elements;
    if (element.is_array()) {
      value.type_ = Json::Type::array;
      const simdjson::dom::array array = element.get_array().value_unsafe();
      for (const simdjson::dom::element item : array) elements.emplace_back("", item);
    } else {
      value.type_ = Json::Type::object;
      const simdjson::dom::object object = element.get_object().value_unsafe();
      for (const auto [key, member] : object) elements.emplace_back(key, member);
    }
    claim_memory(static_cast<double>(elements.size() * (sizeof(Json) + token_bytes)));
    std::vector<Json> children(elements.size());
    for (std::size_t i = 0; i < children.size(); ++i) {
      children[i].parent_ = &value;
      children[i].key_ = elements[i].first;
      if (children[i].key_ == "extras" || children[i].key_ == "userData") {
        children[i].source_ = &sources.emplace_back(elements[i].second);
      }
      copy(elements[i].second, children[i]);
    }
    value.children_ = children.data();
    value.child_count_ = children.size();
    families.push_back(std::move(children));
  }
};

JsonDocument::JsonDocument(std::string_view text, const JsonOptions& options)
    : storage_(std::make_unique<Storage>()) {
  storage_->packs_numbers = options.packs_numbers;
  storage_->copy(parse(storage_->parser, text, options.nesting), storage_->root);
}

JsonDocument::~JsonDocument() = default;

const Json& JsonDocument::root() const { return storage_->root; }

void Json::expect(Type type) const {
  static constexpr std::array<std::string_view, 6> names = {
      "null", "true or false", "a number", "a string", "an array", "an object"};
  if (type_ != type) {
    fail("expected {}, but found {}", names[static_cast<std::size_t>(type)],
         names[static_cast<std::size_t>(type_)]);
  }
}

const Json& Json::operator[](std::string_view key) const {
  static constexpr Json absent;
  // Some writers cannot tell an empty object from an empty array.
  if (!*this || (type_ == Type::array && child_count_ == 0 && packed_.empty())) return absent;
  expect(Type::object);
  // Of a repeated key, the last counts, as in JavaScript.
  for (std::size_t i = child_count_; i-- > 0;) {
    if (children_[i].key_ == key) return children_[i];
  }
  return absent;
}

const Json& Json::required(std::string_view key) const {
  const Json& member = (*this)[key];
  if (!member) fail("\"{}\" is missing", key);
  return member;
}

std::span<const Json> Json::items() const {
  if (*this) expect(Type::array);
  if (!packed_.empty()) fail("it holds numbers, which do not belong here");
  return {children_, child_count_};
}

std::span<const double> Json::numbers() const {
  if (*this) expect(Type::array);
  if (child_count_ > 0) fail("expected nothing but numbers");
  return packed_;
}

double Json::number() const {
  expect(Type::number);
  return number_;
}

std::size_t Json::count() const {
  constexpr double largest_exact = 0x1p53;
  const double value = number();
  if (value < 0 || value > largest_exact || value != std::floor(value)) {
    fail("expected a whole number that is not negative, but found {}", value);
  }
  return static_cast<std::size_t>(value);
}

std::string_view Json::text() const {
  expect(Type::text);
  return text_;
}

bool Json::is_true() const {
  if (*this && type_ != Type::number) expect(Type::boolean);
  return number_ != 0;
}

void Json::read_numbers(std::span<double> values) const {
  if (!*this) return;
  const std::size_t count = packed_.empty() ? items().size() : packed_.size();
  if (count != values.size()) fail("expected {} numbers, but found {}", values.size(), count);
  for (std::size_t i = 0; i < count; ++i) {
    const double value = packed_.empty() ? items()[i].number_or(values[i]) : packed_[i];
    if (!std::isnan(value)) values[i] = value;
  }
}

std::size_t Json::index_into(const Json& list, std::string_view nouns) const {
  const std::size_t index = count();
  if (index >= list.items().size()) {
    fail("index {} is past the last of {} {}", index, list.items().size(), nouns);
  }
  return index;
}

std::string Json::name() const { return std::string((*this)["name"].text_); }

std::string Json::users_text(std::initializer_list<std::string_view> own_keys) const {
  if (source_ == nullptr || !*this) return {};
  const auto& source = *static_cast<const simdjson::dom::element*>(source_);
  if (!is_object()) return simdjson::minify(source);
  JsonObject users;
  add_members(source, own_keys, users);
  return users.text();
}

bool add_members(std::string_view json, JsonObject& object) {
  simdjson::dom::parser parser;
  const simdjson::dom::element source = parse(parser, json, limits::nesting);
  if (source.is_object()) add_members(source, {}, object);
  return source.is_object();
}

bool is_json(std::string_view text) {
  simdjson::dom::parser parser;
  return parser.allocate(text.size(), limits::nesting) == simdjson::SUCCESS &&
         parser.parse(text.data(), text.size()).error() == simdjson::SUCCESS;
}

std::string Json::place() const {
  if (parent_ == nullptr) return {};
  const std::string above = parent_->place();
  if (parent_->type_ == Type::array) return fmt::format("{}[{}]", above, this - parent_->children_);
  return fmt::format("{}{}{}", above, above.empty() ? "" : ".", key_);
}

}  // namespace spinney
