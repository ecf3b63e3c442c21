#pragma once

#include <array>
#include <string>
#include <vector>

#include "assets/model_data.hpp"
#include "core/function_ref.hpp"
#include "formats/common/uris.hpp"
#include "spinney/formats/load_model.hpp"

namespace spinney {

/// One channel of a picture.
struct ChannelPicture {
  std::string name{};
  int channel = 1;  ///< From 0 for red to 3 for alpha.
  bool is_inverted = false;

  auto operator<=>(const ChannelPicture&) const = default;
};

/// A material as the older formats have it, whose pictures are still names.
struct SourceMaterial {
  Material material = {.shading = Shading::blinn_phong,
                       .base_color = srgb(200, 200, 200),
                       .side = Side::both,
                       .specular_color = {0, 0, 0},
                       .point_size = 2};
  std::array<std::string, map_slot_count> pictures{};
  std::string opacity_picture{};    ///< It becomes the alpha of the base colour's.
  std::optional<Color> backdrop{};  ///< What shows where the base colour's picture is clear.
  /// These two become the metallic-roughness map.
  ChannelPicture roughness_picture{};
  ChannelPicture metallic_picture{.channel = 2};
  /// A scan's vertex colours repeat its texture, and are for where that is missing.
  bool has_spare_vertex_colors = false;

  void make_physical() {
    material.shading = Shading::metallic_roughness;
    material.specular_color = {1, 1, 1};
  }
};

/// Whether a surface is no more than what a file without materials gets.
[[nodiscard]] bool is_default_look(const ModelData& model, ModelData::OptionalIndex surface);

/// These formats hold colours as a paint program shows them.
[[nodiscard]] Color from_encoded(const Vec3& encoded);

/// Likewise in place, for colours that may run to 1, 255 or 65535. NaN becomes white.
void decode_colors(std::span<Vec3> colors, bool are_integers = false);

/// For a mesh with both. MeshLab fills the kind that is not in use with one shade of grey.
[[nodiscard]] bool prefers_face_colors(std::span<const Vec3> of_vertices,
                                       std::span<const Vec3> of_faces);

/// For coordinates whose v ran up the picture before it was turned over.
void set_uv_transform(TextureMap& map, const Vec2& scale, const Vec2& offset, Angle rotation = {});

/// Decodes a picture by its name, and may leave a remark. Any number of threads call it.
using PictureReader = FunctionRef<Image(const std::string& name, std::string& remark)>;

/// For a `PictureReader`. `name` is for the error.
[[nodiscard]] Image decode_named_picture(Bytes file, std::string_view name);

/// Makes these the model's surfaces, in order, with their textures.
void add_surfaces(std::span<const SourceMaterial> sources, PictureReader read,
                  const LoadLimits& limits, ModelData& model);

}  // namespace spinney
