#pragma once

#include "formats/common/part_builder.hpp"
#include "formats/threemf/document.hpp"

namespace spinney::threemf {

/// What one entry of a property group gives a triangle's corner.
struct Paint {
  std::uint32_t material = no_index;  ///< Into the `PartBuilder`'s.
  std::optional<Vec3> color{};
  std::optional<Vec2> uv{};
  Vec4 as_layer{1};  ///< Its colour and alpha, unless it is a texture.
};

/// The property groups of a package's model parts, each read when it is first asked for.
class PropertyGroups {
 public:
  explicit PropertyGroups(PartBuilder& parts) : parts_(parts) {}

  /// Empty if there is no such group. It lives as long as this.
  [[nodiscard]] std::span<const Paint> find(const Document& document, std::string_view id);

 private:
  [[nodiscard]] std::vector<Paint> read(const Document& document, Xml group);
  [[nodiscard]] std::vector<Paint> read_bases(const Document& document, Xml group);
  [[nodiscard]] std::vector<Paint> read_uvs(const Document& document, Xml group);
  [[nodiscard]] std::vector<Paint> read_layers(const Document& document, Xml group);
  [[nodiscard]] std::vector<Paint> read_composites(const Document& document, Xml group);
  [[nodiscard]] Paint stacked(const Paint& under, const Paint& layer, bool multiplies);

  PartBuilder& parts_;
  std::map<std::uint32_t, SourceMaterial> textured_;
  /// The same with a backdrop, by their own numbers and the backdrop's sRGB.
  std::map<std::array<std::uint32_t, 4>, std::uint32_t> decals_;
  std::map<Xml, std::vector<Xml>> metals_;
  std::map<Xml, std::vector<Paint>> groups_;
};

}  // namespace spinney::threemf
