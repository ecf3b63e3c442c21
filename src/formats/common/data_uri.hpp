#pragma once

#include <string_view>

#include "core/system/read_file.hpp"

namespace spinney {

[[nodiscard]] bool is_data_uri(std::string_view uri);
[[nodiscard]] SharedBytes read_data_uri(std::string_view uri);

}  // namespace spinney
