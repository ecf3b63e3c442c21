#pragma once

#include <cstddef>
#include <span>

#include "spinney/core/name_or_index.hpp"

namespace spinney {

/// Its index among these names. If it has none, throws an error that lists them, and calls them
/// `noun`.
std::size_t choose(const NameOrIndex& choice, std::span<const std::string> names,
                   std::string_view noun);

}  // namespace spinney
