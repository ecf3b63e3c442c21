#pragma once

#include <array>
#include <string>
#include <vector>

#include "assets/model_data.hpp"
#include "core/function_ref.hpp"
#include "formats/common/uris.hpp"
#include "spinney/formats/load_model.hpp"

namespace spinney {

/// A material as the older formats have it, whose pictures are still names.
struct SourceMaterial {
  Material material = {.shading = Shading::blinn_phong,
                       .base_color = srgb(200, 200, 200),
                       .side = Side::both,
                       .specular_color = {0, 0, 0},
                       .point_size = 2};
  std::array<std::string, map_slot_count> pictures{};
  std::string opacity_picture{};  ///< It becomes the alpha of the base colour's.
};

/// These formats hold colours as a paint program shows them.
[[nodiscard]] Color from_encoded(const Vec3& encoded);

/// For coordinates whose v ran up the picture before it was turned over.
void set_uv_transform(TextureMap& map, const Vec2& scale, const Vec2& offset);

/// Reads the materials of an MTL file. Whatever is unknown or malformed in it is passed over.
[[nodiscard]] std::vector<SourceMaterial> read_mtl(Bytes file);

/// Decodes a picture by its name, and may leave a remark. Any number of threads call it.
using PictureReader = FunctionRef<Image(const std::string& name, std::string& remark)>;

/// Makes these the model's surfaces, in order, with their textures.
void add_surfaces(std::span<const SourceMaterial> sources, PictureReader read,
                  const LoadLimits& limits, ModelData& model);

}  // namespace spinney
