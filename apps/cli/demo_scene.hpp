#pragma once

#include <spinney/spinney.hpp>

namespace spinney::cli {

/// A small wood on a floating island, made in code. Returns the node above all of it.
Entity build_demo_scene(Scene& scene, Assets& assets, bool with_lights);

}  // namespace spinney::cli
