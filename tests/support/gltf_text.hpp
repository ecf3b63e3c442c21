#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/testing.hpp"

namespace spinney::test {

[[nodiscard]] std::string base64(std::string_view bytes);
[[nodiscard]] std::string png_of(const Image& image);

template <class Number>
[[nodiscard]] std::string packed(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

/// Writes glTF files. It starts as a unit square in the xy plane, with positions in accessor 0, UVs
/// in 1 and indices in 2, as mesh 0 on the node "square".
struct GltfText {
  GltfText();

  /// The top-level members, as JSON, less those that describe the buffer.
  std::map<std::string, std::string> members;
  std::vector<std::string> accessors;
  std::vector<std::string> views;
  std::string buffer;

  /// These return the new element's index. `more` is further members, each after a comma.
  std::string add_view(std::string_view bytes, std::string_view more = "");
  std::string add_accessor(std::string_view bytes, int component_type, std::string_view type,
                           std::size_t count, std::string_view more = "");

  /// Makes this JSON object the mesh's only primitive.
  void set_primitive(std::string_view primitive);

  /// Gives the square a material whose base colour is the image with these members.
  void set_image(std::string_view image_members);

  /// Without a URI, the buffer is embedded.
  [[nodiscard]] std::string text(std::string_view buffer_uri = "") const;
  [[nodiscard]] std::string glb(std::string_view padding = " ") const;

 private:
  [[nodiscard]] std::string json(std::string_view buffer_members) const;
};

[[nodiscard]] Model load_text(std::string_view content);

}  // namespace spinney::test
