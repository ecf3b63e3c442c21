#pragma once

#include <string>
#include <string_view>

#include "core/function_ref.hpp"

// The one place where bytes become text.

namespace spinney {

[[nodiscard]] bool is_utf8(std::string_view bytes);

/// A file's text in UTF-8 without a byte order mark, whether it was saved as UTF-8, UTF-16 or
/// Latin-1. Returns a view of `bytes` if that will do, and otherwise of `storage`.
[[nodiscard]] std::string_view to_utf8(std::string_view bytes, std::string& storage);

/// Likewise, but it goes by a mark alone, for names on disk, which may hold any bytes.
[[nodiscard]] std::string_view without_byte_order_mark(std::string_view bytes,
                                                       std::string& storage);

/// Replaces each byte that is not part of a UTF-8 character. The default reads it as Latin-1.
[[nodiscard]] std::string repair_utf8(std::string_view bytes);
[[nodiscard]] std::string repair_utf8(std::string_view bytes,
                                      FunctionRef<std::string(unsigned char)> replace);

}  // namespace spinney
