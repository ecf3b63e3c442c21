#pragma once

#include "render/trace/film.hpp"

namespace spinney::trace {

/// Throws unless Open Image Denoise 2 can be opened.
void check_open_image_denoise();

/// Filters the mean of the film's reflected light in place, with its albedo and normals.
void open_image_denoise(const Film& film, std::size_t threads, const DrawList& list,
                        std::span<Vec3> light);

}  // namespace spinney::trace
