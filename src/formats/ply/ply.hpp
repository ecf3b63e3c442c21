#pragma once

#include "formats/common/export.hpp"
#include "formats/common/read_request.hpp"

namespace spinney::ply {

/// What the third line of a file of ours starts with.
inline constexpr std::string_view generator_mark = "comment Spinney ";

/// Stanford's polygon format, as text or binary in either byte order (read.cpp).
[[nodiscard]] ModelData read_model(const ReadRequest& request);

/// From a model that is checked and right-handed (write.cpp).
void write_model(ModelData model, Export& output);

}  // namespace spinney::ply
