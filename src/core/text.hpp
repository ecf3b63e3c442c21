#pragma once

#include <string>
#include <string_view>

namespace spinney {

/// Changes A to Z only, whatever the locale.
[[nodiscard]] std::string to_lower(std::string_view text);

}  // namespace spinney
