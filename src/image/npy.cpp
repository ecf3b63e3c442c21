// NumPy's format, version 1.0.

#include "spinney/image/npy.hpp"

#include <array>

#include "core/fail.hpp"
#include "core/system/write_files.hpp"
#include "core/text.hpp"

namespace spinney {
namespace {

template <class Value>
constexpr std::string_view npy_type = "<f4";
template <>
constexpr std::string_view npy_type<std::uint32_t> = "<u4";
template <>
constexpr std::string_view npy_type<std::uint8_t> = "|u1";
template <>
constexpr std::string_view npy_type<Pixel> = "|u1";

template <class Value>
std::string npy_channels() {
  constexpr std::size_t bytes = sizeof(Value);
  if (std::is_arithmetic_v<Value>) return "";
  return fmt::format(", {}", std::same_as<Value, Pixel> ? bytes : bytes / sizeof(float));
}

template <class Value>
std::string npy_header(const Raster<Value>& raster, std::string_view function) {
  const Size size = raster.size;
  if (size.width < 0 || size.height < 0 || raster.pixels.size() != size.area()) {
    fail("{}: the size is {}x{}, but there are {} pixels", function, size.width, size.height,
         raster.pixels.size());
  }
  constexpr std::size_t prefix_size = 10;
  constexpr std::size_t alignment = 64;
  std::string fields =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}, {}{}), }}",
                  npy_type<Value>, size.height, size.width, npy_channels<Value>());
  fields.append(alignment - 1 - (prefix_size + fields.size()) % alignment, ' ');
  fields += '\n';
  std::string header = "\x93NUMPY";
  header += {1, 0, static_cast<char>(fields.size()), 0};
  return header + fields;
}

}  // namespace

template <NpyValue Value>
std::vector<std::byte> encode_npy(const Raster<Value>& raster) {
  const std::string header = npy_header(raster, "encode_npy");
  std::vector<std::byte> file;
  for (const Bytes piece : {as_bytes(header), std::as_bytes(std::span(raster.pixels))}) {
    file.insert(file.end(), piece.begin(), piece.end());
  }
  return file;
}

template <NpyValue Value>
void save_npy(const std::filesystem::path& path, const Raster<Value>& raster) {
  if (path.has_extension() && to_lower(path.extension().string()) != ".npy") {
    fail("{}: the name must end in .npy", path.string());
  }
  const std::string header = npy_header(raster, "save_npy");
  write_pieces(path, std::array{as_bytes(header), std::as_bytes(std::span(raster.pixels))});
}

template std::vector<std::byte> encode_npy(const Raster<float>&);
template std::vector<std::byte> encode_npy(const Raster<std::uint32_t>&);
template std::vector<std::byte> encode_npy(const Raster<std::uint8_t>&);
template std::vector<std::byte> encode_npy(const Raster<Vec2>&);
template std::vector<std::byte> encode_npy(const Raster<Vec3>&);
template std::vector<std::byte> encode_npy(const Raster<Vec4>&);
template std::vector<std::byte> encode_npy(const Raster<Pixel>&);
template void save_npy(const std::filesystem::path&, const Raster<float>&);
template void save_npy(const std::filesystem::path&, const Raster<std::uint32_t>&);
template void save_npy(const std::filesystem::path&, const Raster<std::uint8_t>&);
template void save_npy(const std::filesystem::path&, const Raster<Vec2>&);
template void save_npy(const std::filesystem::path&, const Raster<Vec3>&);
template void save_npy(const std::filesystem::path&, const Raster<Vec4>&);
template void save_npy(const std::filesystem::path&, const Raster<Pixel>&);

}  // namespace spinney
