#pragma once

#include <filesystem>

#include "spinney/effects/effect.hpp"
#include "spinney/formats/load_model.hpp"

namespace spinney {

/// Loads an Effekseer project, `.efkefc` or `.efkproj`, with the textures and models that it names.
/// Of the options, only `threads`, `asset_root`, `limits` and `progress` apply. Throws an error
/// that names the file, the place in it and the cause.
[[nodiscard]] EffectModel load_effect(const std::filesystem::path& path,
                                      const LoadOptions& options = {});
[[nodiscard]] EffectModel load_effect(const ModelBytes& file, const LoadOptions& options = {});

/// Whether the name ends as an Effekseer file's does. That takes in `.efk`, which `load_effect`
/// refuses.
[[nodiscard]] bool looks_like_effect(const std::filesystem::path& path);

}  // namespace spinney
