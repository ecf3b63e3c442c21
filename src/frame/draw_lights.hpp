#pragma once

#include <vector>

#include "draw/draw_list.hpp"
#include "spinney/scene/scene.hpp"

namespace spinney {

/// Replaces `lights` with those of the scene that give any light.
void collect_lights(const Scene& scene, const DVec3& eye, Layers layers,
                    std::vector<DrawLight>& lights);

}  // namespace spinney
