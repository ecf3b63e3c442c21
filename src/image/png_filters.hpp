#pragma once

#include "core/bytes.hpp"
#include "spinney/core/image.hpp"

namespace spinney {

/// Each row of `filtered` is a filter's number, and then one to four channels of eight bits for
/// each of `width` pixels. It may lie in the memory of later rows of `pixels`, but not of its own.
/// Returns false if there is no such filter.
[[nodiscard]] bool unfilter_png_rows(Bytes filtered, std::size_t width, std::span<Pixel> pixels);

}  // namespace spinney
