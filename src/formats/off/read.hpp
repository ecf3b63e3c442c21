#pragma once

#include "formats/common/read_request.hpp"

namespace spinney::off {

/// Whether the text, in lower case, starts with one of the format's keywords, such as "coff".
[[nodiscard]] bool starts_with_keyword(std::string_view text);

/// Geomview's Object File Format, as text or binary.
[[nodiscard]] ModelData read_model(const ReadRequest& request);

}  // namespace spinney::off
