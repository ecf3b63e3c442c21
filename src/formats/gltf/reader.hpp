#pragma once

#include <cstddef>
#include <vector>

#include "assets/model_data.hpp"
#include "formats/common/texture_outcome.hpp"
#include "formats/gltf/file.hpp"

// The steps that turn a glTF file into a model, in the order that they run.

namespace spinney::gltf {

/// Fills `cameras` and `lights`.
void read_cameras_and_lights(const File& file, ModelData& model);

/// For each of the file's nodes, the model's, if it has one.
using NodeNumbers = std::vector<ModelData::OptionalIndex>;

/// Fills `nodes` with this scene, else the default one, else the first, else everything.
[[nodiscard]] NodeNumbers read_nodes(const File& file, ModelData::OptionalIndex scene,
                                     ModelData& model);

/// Reads what Spinney keeps in the `extras` of the scene and its nodes, for want of a place in
/// glTF.
void read_extras(const File& file, ModelData::OptionalIndex scene, const NodeNumbers& numbers,
                 ModelData& model);

/// Fills the `skins` that nodes use.
void read_skins(const File& file, const NodeNumbers& numbers, ModelData& model);

/// An image to decode, and what its numbers mean.
struct TextureRequest {
  std::size_t image = 0;
  ColorSpace space = ColorSpace::srgb;
  bool is_from_extension = false;

  auto operator<=>(const TextureRequest&) const = default;
};

/// Fills `surfaces`, whose textures are for now indices into the result.
[[nodiscard]] std::vector<TextureRequest> read_materials(const File& file, ModelData& model);

/// For `adopt_textures`. A picture that cannot be read is a warning, but corrupt data of a
/// compression extension is an error.
[[nodiscard]] std::vector<TextureOutcome> read_textures(const File& file,
                                                        std::span<const TextureRequest> requests);

/// The file of an element of `images`. It lives no longer than `file`.
[[nodiscard]] SharedBytes read_image(const File& file, const Json& image, Warnings& warnings);

/// Fills `clips`. A pointer to what cannot be animated is a warning.
void read_clips(const File& file, const NodeNumbers& numbers, ModelData& model);

/// Fills `geometries` and `meshes`, for the meshes that nodes use, and takes the load's progress
/// to `share`.
void read_meshes(const File& file, ModelData::OptionalIndex variant, bool smooth_normals,
                 double share, ModelData& model);

/// Fills `annotations`, but for those of textures.
void read_annotations(const File& file, ModelData::OptionalIndex scene, const NodeNumbers& numbers,
                      ModelData& model);

/// The most that any of the mesh's primitives has.
[[nodiscard]] std::size_t morph_target_count(const Json& mesh);

}  // namespace spinney::gltf
