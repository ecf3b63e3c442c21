#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/bytes.hpp"

namespace spinney::gltf {

struct Container {
  std::string_view json;  ///< In UTF-8, without padding.
  std::optional<Bytes> binary;
};

/// Tells GLB from JSON by content. For anything else, throws an error that says what the file seems
/// to be. The views are into `file` and `storage`.
[[nodiscard]] Container open_container(Bytes file, std::string& storage);

/// Also if it is cut short within its signature.
[[nodiscard]] inline bool starts_as_glb(Bytes file) {
  return std::string_view("glTF").starts_with(as_text(file).substr(0, 4));
}

}  // namespace spinney::gltf
