#pragma once

#include <string>
#include <string_view>

namespace spinney {

/// Rewrites what exporters and people write and strict parsers refuse: comments, trailing commas,
/// NaN and infinities, huge integers, and Windows paths with their backslashes unescaped. For a
/// mistake in the structure, throws an error with its line and column.
[[nodiscard]] std::string repair_json(std::string_view text);

}  // namespace spinney
