#pragma once

#include <span>

#include "spinney/engine/frame.hpp"
#include "spinney/scene/scene.hpp"

namespace spinney {

/// An orbit frames what shows on these layers, of these roots if there are any, and with `shadows`
/// those that fall on a ground. Throws for a size or a camera that cannot be drawn with.
[[nodiscard]] Viewpoint find_viewpoint(const Scene& scene, const Assets& assets,
                                       const CameraChoice& camera, Size size, Layers layers,
                                       bool shadows, std::span<const Entity> roots = {});

/// With `lens` in pixels to the metre. The eye steps aside, since such a camera's axis is centred.
[[nodiscard]] Viewpoint orthographic_viewpoint(Transform pose, const Intrinsics& lens, Size size);

// These throw likewise.
void check_orbit(const Orbit& orbit);
void check_viewpoint(const Viewpoint& viewpoint, Size size);

}  // namespace spinney
