#include <algorithm>

#include "formats/assimp/rewrite.hpp"
#include "formats/common/encoding.hpp"

namespace spinney {

std::string rewrite_fbx(Bytes file) {
  if (as_text(file).starts_with("Kaydara")) return std::string(as_text(file));
  std::string storage;
  std::string text(to_utf8(as_text(file), storage));
  std::ranges::replace(text, '\r', '\n');
  return text + '\n';
}

}  // namespace spinney
