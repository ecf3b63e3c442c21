#pragma once

#include <span>
#include <vector>

#include "core/function_ref.hpp"
#include "image/tiff_file.hpp"
#include "image/tiff_samples.hpp"
#include "spinney/core/image.hpp"

namespace spinney {

enum class TiffAlpha : std::uint8_t {
  none,
  premultiplied,
  straight,
  undeclared,  ///< An extra sample of no stated meaning.
};

/// Gives the rows of a TIFF picture as red, green, blue and alpha, whatever its layout and colour
/// model. libtiff's own conversion would multiply by alpha and keep only 8 bits, so it serves just
/// for YCbCr and L*a*b*.
class TiffRows {
 public:
  /// Takes a part of a row that begins at (x, y). Strips and rows of tiles come from the top.
  using Visitor = FunctionRef<void(int x, int y, std::span<const Vec4> texels)>;

  TiffRows(Bytes bytes, int longest_side);

  [[nodiscard]] Size size() const { return size_; }
  /// The value of the tag, from 1 to 8. Rows come as they are stored.
  [[nodiscard]] int orientation() const;
  [[nodiscard]] bool is_float() const { return type_.is_float(); }
  [[nodiscard]] TiffAlpha alpha() const { return alpha_; }

  /// Throws unless there is room to read into a picture of `pixel_bytes` a pixel.
  void check_room(std::size_t pixel_bytes) const;
  void read(Visitor visit);

 private:
  [[nodiscard]] std::size_t row_bytes() const;
  void read_palette();
  void read_converted(Visitor visit);
  void read_chunks(Visitor visit);
  void unpack_row(Bytes row, std::size_t plane_bytes, std::span<Vec4> texels) const;
  void convert_to_rgb(std::span<Vec4> texels) const;

  TiffFile file_;
  Size size_;
  std::uint16_t photometric_;
  TiffSampleType type_;
  std::size_t sample_count_;
  std::size_t color_count_;  ///< 0 if libtiff converts the colours.
  bool is_planar_;
  Size chunk_;
  TiffAlpha alpha_ = TiffAlpha::none;
  std::vector<std::size_t> used_samples_;  ///< Those of the colour, and then alpha.
  std::vector<Vec3> palette_;
};

}  // namespace spinney
