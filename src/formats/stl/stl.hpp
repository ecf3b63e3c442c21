#pragma once

#include "formats/common/export.hpp"
#include "formats/common/read_request.hpp"

namespace spinney::stl {

/// A binary file is a header of any 80 bytes, a count, and then records: a normal, three corners
/// and 16 spare bits.
inline constexpr std::size_t count_place = 80;
inline constexpr std::size_t header_size = 84;
inline constexpr std::size_t record_size = 50;

/// Whether its length is what its count of triangles says.
[[nodiscard]] bool is_whole_binary(Bytes file);

/// Text or binary (read.cpp).
[[nodiscard]] ModelData read_model(const ReadRequest& request);

/// From a model that is checked and right-handed (write.cpp).
void write_model(ModelData model, Export& output);

}  // namespace spinney::stl
