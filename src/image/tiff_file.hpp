#pragma once

#include <tiffio.h>

#include <array>
#include <memory>
#include <span>
#include <string>

#include "core/bytes.hpp"
#include "core/system/shared_library.hpp"

namespace spinney {

/// libtiff brings its codec libraries with it, so it is opened when the first TIFF picture comes.
struct TiffLibrary {
  [[nodiscard]] static const TiffLibrary& get();

  SharedLibrary handle;
  Symbol<decltype(TIFFOpenOptionsAlloc)> create_options{handle, "TIFFOpenOptionsAlloc"};
  Symbol<decltype(TIFFOpenOptionsFree)> destroy_options{handle, "TIFFOpenOptionsFree"};
  Symbol<decltype(TIFFOpenOptionsSetErrorHandlerExtR)> on_error{
      handle, "TIFFOpenOptionsSetErrorHandlerExtR"};
  Symbol<decltype(TIFFOpenOptionsSetWarningHandlerExtR)> on_warning{
      handle, "TIFFOpenOptionsSetWarningHandlerExtR"};
  Symbol<decltype(TIFFClientOpenExt)> open{handle, "TIFFClientOpenExt"};
  Symbol<decltype(TIFFClose)> close{handle, "TIFFClose"};
  Symbol<decltype(TIFFGetFieldDefaulted)> get_field{handle, "TIFFGetFieldDefaulted"};
  Symbol<decltype(TIFFSetField)> set_field{handle, "TIFFSetField"};
  Symbol<decltype(TIFFIsTiled)> is_tiled{handle, "TIFFIsTiled"};
  Symbol<decltype(TIFFComputeStrip)> strip_at{handle, "TIFFComputeStrip"};
  Symbol<decltype(TIFFComputeTile)> tile_at{handle, "TIFFComputeTile"};
  Symbol<decltype(TIFFReadEncodedStrip)> read_strip{handle, "TIFFReadEncodedStrip"};
  Symbol<decltype(TIFFReadEncodedTile)> read_tile{handle, "TIFFReadEncodedTile"};
  Symbol<decltype(TIFFReadRGBAImageOriented)> read_rgba{handle, "TIFFReadRGBAImageOriented"};
};

/// The first picture of a TIFF file in memory, which must outlive it. What libtiff would print goes
/// into the errors.
class TiffFile {
 public:
  explicit TiffFile(Bytes bytes);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  /// `Value` must be the tag's type in libtiff.
  template <class Value>
  [[nodiscard]] Value field(std::uint32_t tag, Value if_absent = {}) const {
    library_.get_field.call(tiff_.get(), tag, &if_absent);
    return if_absent;
  }
  /// Sets a pseudo-tag, which says what a codec is to give.
  void configure(std::uint32_t tag, int value);

  [[nodiscard]] bool is_tiled() const;
  /// What the samples after the colour stand for.
  [[nodiscard]] std::span<const std::uint16_t> extra_samples() const;
  /// Red, green and blue, with `count` values each.
  [[nodiscard]] std::array<std::span<const std::uint16_t>, 3> palette(std::size_t count) const;

  /// Fills `samples` from the strip or tile that begins at this pixel, in native byte order.
  void read_chunk(int x, int y, std::size_t plane, std::span<std::byte> samples);
  /// The whole picture by libtiff's own conversion, with rows and columns as they are stored.
  void read_converted(std::span<std::uint32_t> pixels);

 private:
  struct Stream {
    Bytes bytes;
    std::uint64_t position = 0;
  };

  void check(bool has_succeeded);

  const TiffLibrary& library_ = TiffLibrary::get();
  Stream stream_;
  std::string error_;
  std::string missing_tag_;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, library_.close.call};
};

}  // namespace spinney
