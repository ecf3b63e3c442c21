#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/bytes.hpp"

// The C core of OpenEXR 3.1.5 cannot decode DWA, and the classes of its C++ library cannot be
// called through dlsym. So program/exr_bridge.cpp is a small shared object that links that library.
// It is embedded, and opened when the first EXR picture comes. This is all that the two sides
// share.

namespace spinney {

struct ExrSource {
  Bytes file;
  Bytes headers;  ///< They are read in place of the start of the file.
  /// The names of red, green, blue and alpha. An empty one is not read.
  std::array<std::string, 4> channels;
  bool has_chroma = false;  ///< Then the library makes the colours from Y, RY and BY.
};

/// Reads the first part of a file. It throws the library's exceptions.
class ExrReader {
 public:
  virtual ~ExrReader() = default;

  /// `top` counts from the top of the data window. A pixel takes four floats.
  virtual void read_rows(int top, int count, float* pixels) = 0;
};

/// The caller owns the reader, which `source` must outlive.
extern "C" ExrReader* spinney_open_exr(const ExrSource& source);

struct ExrPicture {
  int width = 0;
  int height = 0;
  Bytes pixels;
  std::string_view channels;  ///< A letter for each 32-bit value of a pixel.
  bool holds_integers = false;
};

/// Without loss. It throws the library's exceptions.
extern "C" void spinney_write_exr(const ExrPicture& picture, std::vector<std::byte>& file);

}  // namespace spinney
