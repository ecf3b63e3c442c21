#pragma once

#include "assets/model_data.hpp"
#include "spinney/assets/assets.hpp"
#include "spinney/scene/scene.hpp"

namespace spinney {

/// The reverse of `instantiate`: the whole scene, or `root` and what is under it, with only the
/// assets that it uses.
[[nodiscard]] ModelData capture(const Scene& scene, const Assets& assets, Entity root);

}  // namespace spinney
