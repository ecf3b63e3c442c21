#pragma once

#include <filesystem>

#include "spinney/assets/environment.hpp"
#include "spinney/assets/texture.hpp"
#include "spinney/loaders/load_model.hpp"

namespace spinney {

/// Reads what `load_image` reads.
[[nodiscard]] Texture load_texture(const std::filesystem::path& path,
                                   ColorSpace space = ColorSpace::srgb);

/// Reads an equirectangular picture, of any kind that `load_hdr_image` reads, and prefilters it.
[[nodiscard]] Environment load_environment(const std::filesystem::path& path,
                                           const LoadOptions& options = {});

}  // namespace spinney
