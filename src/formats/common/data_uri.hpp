#pragma once

#include <string>
#include <string_view>

#include "core/system/read_file.hpp"

namespace spinney {

/// `name` is for the error.
[[nodiscard]] std::string base64_decoded(std::string_view text, std::string_view name);

[[nodiscard]] bool is_data_uri(std::string_view uri);
[[nodiscard]] SharedBytes read_data_uri(std::string_view uri);

}  // namespace spinney
