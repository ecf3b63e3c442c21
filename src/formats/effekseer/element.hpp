#pragma once

#include <pugixml.hpp>
#include <string>
#include <string_view>

// Effekseer's editor saves a tree of named elements, and leaves out each that has its default.

namespace spinney::efk {

/// An element of an effect's tree, which may be absent. Asking for its value throws an error that
/// gives its place, if it has one of the wrong kind.
class Element {
 public:
  explicit Element(pugi::xml_node node = {}) : node_(node) {}

  explicit operator bool() const { return !node_.empty(); }
  [[nodiscard]] pugi::xml_node node() const { return node_; }
  /// Slashes lead further down.
  [[nodiscard]] Element operator[](const std::string& path) const {
    return Element(node_.first_element_by_path(path.c_str()));
  }
  /// For what has moved between versions.
  [[nodiscard]] Element or_else(Element other) const { return *this ? *this : other; }

  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] float number(float otherwise = 0) const;
  /// Clamped, as the editor does.
  [[nodiscard]] int whole(int otherwise, int least, int most) const;
  /// The number of an entry in one of the editor's menus.
  [[nodiscard]] int choice(int otherwise = 0) const;
  /// Also throws for an entry past `last`.
  [[nodiscard]] int choice_up_to(int last, int otherwise = 0) const;
  [[nodiscard]] bool flag(bool otherwise = false) const;

  /// Such as `Node[0]/Node[2]/CommonValues/Life`.
  [[nodiscard]] std::string place() const;

 private:
  [[noreturn]] void refuse(std::string_view wanted) const;

  pugi::xml_node node_;
};

}  // namespace spinney::efk
