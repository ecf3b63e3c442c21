#pragma once

#include "support/shot.hpp"

namespace spinney::test {

/// Balls and a sheet with thin films, anisotropy and diffuse transmission, with and without maps,
/// under sized and rectangular lights that cast shadows. Without `has_tangents`, the renderers
/// derive each face's own.
[[nodiscard]] Shot make_layered_scene(bool has_tangents);

}  // namespace spinney::test
