#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "spinney/core/image.hpp"
#include "spinney/core/math.hpp"

namespace spinney {

/// The values of all outputs.
template <class Value>
concept NpyValue =
    std::same_as<Value, float> || std::same_as<Value, std::uint32_t> ||
    std::same_as<Value, std::uint8_t> || std::same_as<Value, Vec2> || std::same_as<Value, Vec3> ||
    std::same_as<Value, Vec4> || std::same_as<Value, Pixel>;

/// A NumPy array of shape (height, width), or (height, width, channels). Throws if the pixels are
/// not as many as the size says.
template <NpyValue Value>
[[nodiscard]] std::vector<std::byte> encode_npy(const Raster<Value>& raster);

/// The file appears whole or not at all.
template <NpyValue Value>
void save_npy(const std::filesystem::path& path, const Raster<Value>& raster);

}  // namespace spinney
