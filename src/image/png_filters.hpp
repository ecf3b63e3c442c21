#pragma once

#include "core/bytes.hpp"
#include "spinney/core/image.hpp"

namespace spinney {

/// `filtered` is a filter's number, and then one to four channels of eight bits for each pixel of
/// `row`, which it must not overlap. Returns false if there is no such filter.
[[nodiscard]] bool unfilter_png_row(Bytes filtered, std::span<const Pixel> above,
                                    std::span<Pixel> row);

}  // namespace spinney
