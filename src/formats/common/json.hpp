#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/fail.hpp"
#include "formats/common/json_text.hpp"
#include "spinney/core/math.hpp"

namespace spinney {

/// A JSON value that knows where it is, so that every complaint about it can say so. A missing
/// member and `null` are both absent, and so are the members of an absent value. It lives as long
/// as its `JsonDocument`.
class Json {
 public:
  explicit operator bool() const { return type_ != Type::absent; }

  [[nodiscard]] bool is_number() const { return type_ == Type::number; }
  [[nodiscard]] bool is_text() const { return type_ == Type::text; }
  [[nodiscard]] bool is_object() const { return type_ == Type::object; }
  [[nodiscard]] bool is_array() const { return type_ == Type::array; }

  /// A member of this object.
  [[nodiscard]] const Json& operator[](std::string_view key) const;
  [[nodiscard]] const Json& required(std::string_view key) const;
  [[nodiscard]] const Json& extension(std::string_view name) const {
    return (*this)["extensions"][name];
  }

  /// The elements of this array; none if it is absent.
  [[nodiscard]] std::span<const Json> items() const;

  /// The members of this object; none if it is anything else.
  [[nodiscard]] std::span<const Json> members() const {
    return {children_, is_object() ? child_count_ : 0};
  }

  /// What it is called in the object above it.
  [[nodiscard]] std::string_view key() const { return key_; }

  /// The elements of this array of numbers, in a document that packs them. `null` is NaN.
  [[nodiscard]] std::span<const double> numbers() const;
  [[nodiscard]] bool holds_more_than_numbers() const { return child_count_ > 0; }

  // These throw for a value of another type, and without a fallback for an absent one.
  [[nodiscard]] double number() const;
  [[nodiscard]] double number_or(double fallback) const { return *this ? number() : fallback; }
  [[nodiscard]] std::size_t count() const;  ///< A whole number, not negative.
  [[nodiscard]] std::size_t count_or(std::size_t fallback) const {
    return *this ? count() : fallback;
  }
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] std::string_view text_or(std::string_view fallback) const {
    return *this ? text() : fallback;
  }
  [[nodiscard]] bool is_true() const;
  [[nodiscard]] bool flag_or(bool fallback) const { return *this ? is_true() : fallback; }

  /// An array of exactly as many numbers as `values` holds. Absent ones stay as they are.
  void read_numbers(std::span<double> values) const;

  template <glm::length_t Count>
  [[nodiscard]] glm::vec<Count, double> vector_or(glm::vec<Count, double> fallback) const {
    read_numbers({&fallback.x, Count});
    return fallback;
  }

  /// This number, checked to be an index into the array `list`, whose elements are `nouns`.
  [[nodiscard]] std::size_t index_into(const Json& list, std::string_view nouns) const;

  /// The member `name`, or nothing: a name of the wrong type does no harm.
  [[nodiscard]] std::string name() const;

  /// A member called "extras" or "userData" as JSON again, with all digits of its whole numbers,
  /// and without these members of its own. Empty if that leaves nothing.
  [[nodiscard]] std::string users_text(std::initializer_list<std::string_view> own_keys) const;

  /// As in `meshes[0].primitives[1]`.
  [[nodiscard]] std::string place() const;

  template <class... Arguments>
  [[nodiscard]] std::string message(fmt::format_string<const Arguments&...> format,
                                    const Arguments&... arguments) const {
    return (parent_ != nullptr ? place() + ": " : "") + fmt::format(format, arguments...);
  }

  template <class... Arguments>
  [[noreturn]] void fail(fmt::format_string<const Arguments&...> format,
                         const Arguments&... arguments) const {
    throw_error(message(format, arguments...));
  }

  /// Runs `work`, and puts this place in front of any error that it throws.
  template <class Work>
  auto with_place(const Work& work) const {
    try {
      return work();
    } catch (const Error& error) {
      rethrow_at(place(), error);
    }
  }

 private:
  friend class JsonDocument;
  enum class Type : std::uint8_t { absent, boolean, number, text, array, object };

  void expect(Type type) const;

  Type type_ = Type::absent;
  const Json* parent_ = nullptr;
  std::string_view key_;
  std::string_view text_;
  double number_ = 0;
  const Json* children_ = nullptr;
  std::size_t child_count_ = 0;
  std::span<const double> packed_;
  const void* source_ = nullptr;  ///< simdjson's element, for `users_text`.
};

/// As it stands, without any repair.
[[nodiscard]] bool is_json(std::string_view text);

/// Adds the members of the object that `json` spells. False if it spells something else.
bool add_members(std::string_view json, JsonObject& object);

struct JsonOptions {
  int nesting = 1024;
  /// Arrays of nothing but numbers then have `numbers` in place of `items`, in a tenth of the
  /// memory.
  bool packs_numbers = false;
};

class JsonDocument {
 public:
  /// Takes UTF-8. Throws if it is not JSON, even after `repair_json`.
  explicit JsonDocument(std::string_view text, const JsonOptions& options = {});
  JsonDocument(const JsonDocument&) = delete;
  JsonDocument& operator=(const JsonDocument&) = delete;
  ~JsonDocument();

  [[nodiscard]] const Json& root() const;

 private:
  struct Storage;
  std::unique_ptr<Storage> storage_;
};

}  // namespace spinney
