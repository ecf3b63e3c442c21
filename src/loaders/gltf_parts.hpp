#pragma once

#include <cstddef>
#include <vector>

#include "assets/model_data.hpp"
#include "loaders/gltf_file.hpp"

// The steps that turn a glTF file into a model, in the order that they run.

namespace spinney::gltf {

/// Fills `cameras` and `lights`.
void read_cameras_and_lights(const File& file, ModelData& model);

/// Fills `nodes` with the default scene, else the first, else everything.
void read_nodes(const File& file, ModelData& model);

/// An image to decode, and what its numbers mean.
struct TextureRequest {
  std::size_t image = 0;
  ColorSpace space = ColorSpace::srgb;

  auto operator<=>(const TextureRequest&) const = default;
};

/// Fills `surfaces`, whose textures are for now indices into the result.
[[nodiscard]] std::vector<TextureRequest> read_materials(const File& file, ModelData& model);

/// Fills `textures`, and points the surfaces at them. A picture that cannot be read is a warning.
void read_textures(const File& file, const std::vector<TextureRequest>& requests, ModelData& model);

/// Fills `geometries` and `meshes`, for the meshes that nodes use.
void read_meshes(const File& file, ModelData& model);

}  // namespace spinney::gltf
