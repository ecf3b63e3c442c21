#pragma once

#include <cstdint>

#include "core/bytes.hpp"

namespace spinney {

/// Tells content apart, at the speed of memory; it is no defence against forgery. Up to 1 MiB it is
/// XXH3-64. Beyond, it is the XXH3-64 of those of each MiB, which are computed in parallel.
[[nodiscard]] std::uint64_t digest_of(Bytes bytes);

}  // namespace spinney
