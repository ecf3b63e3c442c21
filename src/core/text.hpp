#pragma once

#include <string>
#include <string_view>

namespace spinney {

/// Changes A to Z only, whatever the locale.
[[nodiscard]] std::string to_lower(std::string_view text);

/// The text in UTF-8 without a byte order mark, whether it was saved as UTF-8, as UTF-16 or in
/// Latin-1. Returns a view of `text` if that will do, and otherwise of `storage`.
[[nodiscard]] std::string_view to_utf8(std::string_view text, std::string& storage);

}  // namespace spinney
