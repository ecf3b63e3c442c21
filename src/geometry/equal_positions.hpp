#pragma once

#include <cstdint>
#include <span>

#include "core/system/zeroed_vector.hpp"
#include "spinney/core/math.hpp"

namespace spinney {

/// For each position, the index of the first that has the same bits.
[[nodiscard]] ZeroedVector<std::uint32_t> first_equals(std::span<const DVec3> positions);

}  // namespace spinney
