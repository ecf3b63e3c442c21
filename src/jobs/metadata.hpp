#pragma once

#include "spinney/engine/render.hpp"

namespace spinney {

/// The camera, and what each id stands for, as JSON. The options' camera is a `Viewpoint`.
[[nodiscard]] std::string metadata_of(const Scene& scene, const RenderOptions& options,
                                      const Surfaces& surfaces);

}  // namespace spinney
