#pragma once

#include "spinney/scene/scene.hpp"

namespace spinney {

/// Moves and scales a root until what is under it is centred on the origin, and the longest side of
/// its bounds is 1 m. Its lights, cameras, glass and levels of detail are scaled with it, so that
/// it looks the same. Returns the factor. Throws for a node that has a parent.
double normalize_model(Scene& scene, Assets& assets, Entity root);

}  // namespace spinney
