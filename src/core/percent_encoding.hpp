#pragma once

#include <string>
#include <string_view>

namespace spinney {

/// A path as a relative URL. Only ASCII letters, digits and `/._-` stay as they are.
[[nodiscard]] std::string percent_encoded(std::string_view path);

/// A per cent sign without two hexadecimal digits after it stands for itself.
[[nodiscard]] std::string percent_decoded(std::string_view text);

}  // namespace spinney
