#pragma once

#include <concepts>
#include <string>
#include <string_view>

namespace spinney {

/// One of a list, by its name or by its index from 0. A name that none has is tried as an index, so
/// what a user typed can be passed as it is.
class NameOrIndex {
 public:
  template <std::integral Number>
  NameOrIndex(Number index) : text_(std::to_string(index)), is_index_(true) {}
  NameOrIndex(std::string_view name) : text_(name) {}
  NameOrIndex(const std::string& name) : text_(name) {}
  NameOrIndex(const char* name) : text_(name) {}

  [[nodiscard]] const std::string& text() const { return text_; }
  /// Whether it was given as a number, and so matches no name.
  [[nodiscard]] bool is_index() const { return is_index_; }

 private:
  std::string text_;
  bool is_index_ = false;
};

}  // namespace spinney
