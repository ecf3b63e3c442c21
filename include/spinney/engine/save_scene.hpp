#pragma once

#include "spinney/formats/save_model.hpp"
#include "spinney/scene/scene.hpp"

namespace spinney {

/// As `save_model`, for the whole scene, or `root` and what is under it, where it is in the world.
/// Its present pose becomes the rest pose. User data and components of your own are not saved.
/// Throws for a joint that is not among what is saved.
std::vector<std::string> save_scene(const std::filesystem::path& path, const Scene& scene,
                                    const Assets& assets, Entity root = {},
                                    const SaveOptions& options = {});

}  // namespace spinney
