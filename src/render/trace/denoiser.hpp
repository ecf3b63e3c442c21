#pragma once

#include "render/trace/film.hpp"

// The built-in denoiser. Both give the mean over each pixel's paths, and stop early if the list is
// cancelled.

namespace spinney::trace {

/// All light but the emitted. `white` is as in `Look`.
void denoise_reflected_light(const Film& film, float white, Workers& workers, const DrawList& list,
                             std::span<Vec3> result);

void denoise_caught_shadows(const Film& film, Workers& workers, const DrawList& list,
                            std::span<Vec3> result);

}  // namespace spinney::trace
