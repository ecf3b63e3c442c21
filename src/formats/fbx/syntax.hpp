#pragma once

#include "formats/fbx/document.hpp"

// The two forms, for `Document`.

namespace spinney::fbx {

/// Throws past the limit, and claims the memory of a record.
void check_depth(int depth, int nesting);

namespace text {

/// An error gives the line.
[[nodiscard]] Record parse(std::string_view file, int nesting);
/// Takes the first value off a record's.
[[nodiscard]] std::optional<Value> take_value(std::string_view& values);
[[nodiscard]] std::vector<double> read_numbers(std::string_view values);

}  // namespace text

namespace binary {

inline constexpr std::string_view signature{"Kaydara FBX Binary  \0", 21};
inline constexpr std::size_t header_size = 27;

/// An error gives the byte.
[[nodiscard]] Record parse(std::string_view file, int version, bool is_big_endian, int nesting);
/// Takes the first value off a record's, unless it is an array.
[[nodiscard]] std::optional<Value> take_value(std::string_view& values, bool is_big_endian);
[[nodiscard]] std::vector<double> read_numbers(std::string_view values, bool is_big_endian);
[[nodiscard]] std::size_t count_numbers(std::string_view values, bool is_big_endian);

}  // namespace binary
}  // namespace spinney::fbx
