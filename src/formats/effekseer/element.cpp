#include "formats/effekseer/element.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/common/text_lines.hpp"

namespace spinney::efk {

std::string_view Element::text() const { return without_blanks_around(node_.child_value()); }

void Element::refuse(std::string_view wanted) const {
  constexpr std::size_t longest_quoted = 40;
  fail("{}: \"{}\" is not {}", place(), text().substr(0, longest_quoted), wanted);
}

float Element::number(float otherwise) const {
  if (!*this) return otherwise;
  constexpr double largest = 1e30;  // The editor writes the largest float for "no limit".
  const std::optional<double> value = to_double(text());
  if (!value) refuse("a number");
  return static_cast<float>(std::clamp(*value, -largest, largest));
}

int Element::whole(int otherwise, int least, int most) const {
  return *this ? static_cast<int>(std::clamp<double>(number(), least, most)) : otherwise;
}

int Element::choice(int otherwise) const {
  constexpr int largest = 1 << 20;
  const int value = whole(otherwise, -largest, largest);
  if (*this && static_cast<float>(value) != number()) refuse("one of the editor's choices");
  return value;
}

int Element::choice_up_to(int last, int otherwise) const {
  const int value = choice(otherwise);
  if (value < 0 || value > last) refuse(fmt::format("a choice from 0 to {}", last));
  return value;
}

bool Element::flag(bool otherwise) const {
  if (!*this) return otherwise;
  const std::string word = to_lower(text());
  if (word != "true" && word != "false") refuse("True or False");
  return word == "true";
}

std::string Element::place() const {
  constexpr std::size_t longest = 200;
  std::string path;
  for (pugi::xml_node node = node_; node.parent() && node.parent().parent(); node = node.parent()) {
    if (path.size() > longest) return "..." + path;
    std::string name = node.name();
    if (name == "Root" || name == "Children") continue;
    if (name == "Node") {
      int number = 0;
      for (pugi::xml_node other = node.previous_sibling("Node"); other;
           other = other.previous_sibling("Node")) {
        ++number;
      }
      name = fmt::format("Node[{}]", number);
    }
    path.insert(0, '/' + name);
  }
  return path.empty() ? "the top" : path.substr(1);
}

}  // namespace spinney::efk
