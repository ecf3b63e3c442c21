#pragma once

#include <cstddef>
#include <cstdint>

#include "spinney/core/image.hpp"
#include "spinney/core/resources.hpp"
#include "spinney/core/units.hpp"

namespace spinney::limits {

/// Of a picture that is decoded to be scaled down to a texture.
inline constexpr int decoded_side = 1 << 20;
inline constexpr std::int64_t decoded_pixels = std::int64_t{1} << 30;

/// Vertices along a side of the heights that are made at once.
inline constexpr int terrain_side = 32769;

/// Vertices or indices in one geometry, and instances in one set. Multiplied by a stride in floats,
/// an index still fits 32 bits.
inline constexpr std::size_t elements = std::size_t{1} << 28;

/// Elements that a file may declare without storing them, as sparse accessors do: this many, and
/// the second number more for each byte that it does store.
inline constexpr std::size_t unstored_elements = std::size_t{1} << 20;
inline constexpr std::size_t unstored_elements_a_byte = 256;

/// In the shadow maps of one pass, roughly. Past it, all of them get coarser.
inline constexpr double shadow_texels = 0x1p27;

/// Of a traced picture, which takes a few hundred bytes for each.
inline constexpr std::size_t traced_pixels = std::size_t{1} << 25;

/// Stored in one field. With its meadows, they can still be numbered in 32 bits.
inline constexpr std::size_t plants = std::size_t{1} << 31;

/// Of an effect, to which it can be set. It is played up to there frame by frame.
inline constexpr Duration effect_time = seconds(600);

/// Three quarters of the usable memory, which leaves room for what is not counted.
[[nodiscard]] std::uint64_t memory_for_loads();
/// What one load may take unless it is told: 8 GiB, or that if it is less.
[[nodiscard]] std::uint64_t default_load_memory();

/// Returns the size, or throws if a side is not from 1 to `longest_side`.
Size checked_picture_size(std::int64_t width, std::int64_t height, int longest_side = picture_side);

/// Likewise for a picture that is about to be decoded. One that is too large ends a load.
Size checked_decoded_size(std::int64_t width, std::int64_t height, int longest_side);

/// Throws unless the size is allowed and is that of `pixel_count` pixels.
void check_picture(Size size, std::size_t pixel_count);

}  // namespace spinney::limits
