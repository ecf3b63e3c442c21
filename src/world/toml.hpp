#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/fail.hpp"

namespace spinney::world {

/// A TOML value that knows its line and key, and remembers which keys were asked of it. Reading it
/// is for one thread at a time.
class Toml {
 public:
  /// Takes any encoding that `to_utf8` does. Errors give the line, but not the file.
  [[nodiscard]] static Toml parse(std::string_view text);

  explicit operator bool() const { return kind_ != Kind::absent; }
  [[nodiscard]] bool is_number() const { return kind_ == Kind::number; }
  [[nodiscard]] bool is_text() const { return kind_ == Kind::text; }
  [[nodiscard]] bool is_array() const { return kind_ == Kind::array; }

  /// A member of this table. Those of an absent value are absent.
  [[nodiscard]] const Toml& operator[](std::string_view key) const;
  [[nodiscard]] const Toml& required(std::string_view key) const;
  /// An array's elements. Any other value stands for a list of one, or if it is absent of none.
  [[nodiscard]] std::span<const Toml> items() const;

  // These throw for a value of another kind.
  [[nodiscard]] double number() const;
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] bool flag() const;
  /// The place of its text among the choices.
  [[nodiscard]] std::size_t choice(std::span<const std::string_view> choices) const;

  /// Throws for the first key in or under it that nobody asked for, with the nearest that was.
  void refuse_unknown_keys() const;

  /// Throws for a member that looks like one of these, mistyped.
  void refuse_unknown_keys_near(std::initializer_list<std::string_view> keys) const;

  /// As in `line 12: scatter.density`.
  [[nodiscard]] std::string place() const;
  [[noreturn]] void fail_expecting(std::string_view wanted) const;

 private:
  friend class TomlConverter;
  enum class Kind : std::uint8_t { absent, flag, number, text, time, array, table };

  [[nodiscard]] std::string describe() const;

  Kind kind_ = Kind::absent;
  std::size_t line_ = 0;
  std::string path_;
  std::string key_;
  std::string text_;
  double number_ = 0;
  std::vector<Toml> children_;
  mutable std::set<std::string, std::less<>> asked_;
};

}  // namespace spinney::world
