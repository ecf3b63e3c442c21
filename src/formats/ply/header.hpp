#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spinney::ply {

enum class Type : std::uint8_t { i8, u8, i16, u16, i32, u32, i64, u64, f32, f64 };

[[nodiscard]] inline std::size_t size_of(Type type) {
  return type == Type::f32 ? 4 : std::min(8u, 1u << static_cast<unsigned>(type) / 2);
}

struct Property {
  std::string name;  ///< In lower case, as an element's is.
  Type type;
  std::optional<Type> count_type;  ///< Only a list has one.
};

struct Element {
  std::string name;
  std::size_t count = 0;
  std::vector<Property> properties{};
};

struct Header {
  enum class Encoding : std::uint8_t { ascii, little_endian, big_endian };

  Encoding encoding = Encoding::ascii;
  std::vector<Element> elements;
  std::vector<std::string> textures;  ///< From comments, as MeshLab has them.
  std::string_view body;              ///< The rest of the file.
};

[[nodiscard]] Header read_header(std::string_view file);

}  // namespace spinney::ply
