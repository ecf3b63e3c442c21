#include "formats/three/read.hpp"

namespace spinney::three {

bool is_scene_json(std::string_view text) {
  constexpr std::size_t longest_key = 16;
  std::string word;
  std::ptrdiff_t depth = 0;
  bool is_quoted = false;
  bool is_escaped = false;
  for (const char letter : text) {
    if (letter == 0) continue;
    if (is_quoted) {
      is_quoted = is_escaped || letter != '"';
      is_escaped = !is_escaped && letter == '\\';
      if (is_quoted && word.size() < longest_key) word += letter;
    } else if (letter == '"') {
      is_quoted = true;
      word.clear();
    } else if (letter == ':' && depth == 1) {
      if (word == "object" || word == "geometries" || word == "data" || word == "project") {
        return true;
      }
      if (word == "asset" || word == "accessors" || word == "meshes") return false;
    } else {
      depth += int{letter == '{' || letter == '['} - int{letter == '}' || letter == ']'};
    }
  }
  return false;
}

}  // namespace spinney::three
