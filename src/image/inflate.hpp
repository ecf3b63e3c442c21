#pragma once

#include <optional>

#include "core/system/read_file.hpp"

namespace spinney {

/// What is round a DEFLATE stream.
enum class Wrapper : std::uint8_t { none, zlib };

/// Returns the length, or nothing if there is more than fits. Throws if the data is damaged.
[[nodiscard]] std::optional<std::size_t> inflate_into(std::span<std::byte> room, Bytes packed,
                                                      Wrapper wrapper);

/// For a stream whose length is stated. That is checked before memory is taken for it.
[[nodiscard]] SharedBytes inflate_exactly(Bytes packed, std::uint64_t length, Wrapper wrapper);

}  // namespace spinney
