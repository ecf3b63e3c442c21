#pragma once

#include <filesystem>

#include "spinney/assets/environment.hpp"
#include "spinney/assets/texture.hpp"
#include "spinney/formats/load_model.hpp"
#include "spinney/scene/instantiate.hpp"

namespace spinney {

// These load a model into a scene. For many copies of one, call `load_model` once and `instantiate`
// for each.

/// Returns the node of one mesh, as `to_static` makes it.
Entity load_static(Scene& scene, Assets& assets, const std::filesystem::path& path,
                   const LoadOptions& options = {}, const InstantiateOptions& placing = {});

/// Returns the root of an entity for each node, which `animate` and `Scene::find_child` take.
Entity load_animated(Scene& scene, Assets& assets, const std::filesystem::path& path,
                     const LoadOptions& options = {}, const InstantiateOptions& placing = {});

/// `add_sequences`, from a file.
std::size_t load_sequences(Scene& scene, Entity entity, const std::filesystem::path& path,
                           const LoadOptions& options = {});

/// Reads what `load_image` reads. A picture with a side past 16384 pixels is scaled down.
[[nodiscard]] Texture load_texture(const std::filesystem::path& path,
                                   ColorSpace space = ColorSpace::srgb);

/// Reads an equirectangular picture, of any kind that `load_hdr_image` reads, and prefilters it.
/// `threads` is as for `Engine`.
[[nodiscard]] Environment load_environment(const std::filesystem::path& path, int threads = 0);

}  // namespace spinney
