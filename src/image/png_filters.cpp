// The filters of the PNG specification, section 9. Each channel is predicted only from the same
// channel of its neighbours. So a row is widened to RGBA first, and one loop serves all colour
// types.

#include "image/png_filters.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace spinney {
namespace {

enum class PngFilter : std::uint8_t { none, sub, up, average, paeth };

// A pixel waits for the one to its left, so a vector holds one pixel of each of four rows. Each row
// runs a pixel behind the one above, which it also waits for. Two vectors hide each other's
// latency.
constexpr std::size_t vector_rows = 4;
constexpr std::size_t band_rows = 2 * vector_rows;

using ByteLanes = std::uint8_t __attribute__((vector_size(16)));
using PixelLanes = std::uint32_t __attribute__((vector_size(16)));
using PixelSquare = std::array<PixelLanes, vector_rows>;
using BandFilters = std::array<PngFilter, band_rows>;

ByteLanes lesser(ByteLanes a, ByteLanes b) { return a < b ? a : b; }
ByteLanes greater(ByteLanes a, ByteLanes b) { return a < b ? b : a; }

/// Whichever of the three is nearest to `left + up - corner`, with no sum that could leave a byte.
ByteLanes paeth_prediction(ByteLanes left, ByteLanes up, ByteLanes corner) {
  const ByteLanes low = lesser(left, up);
  const ByteLanes high = greater(left, up);
  const ByteLanes over_low = corner - lesser(corner, low);
  const ByteLanes under_high = greater(corner, high) - corner;
  return over_low <= under_high >> 1 ? high : (under_high <= over_low >> 1 ? low : corner);
}

PixelSquare transposed(const PixelSquare& rows) {
  const PixelLanes upper_left = __builtin_shufflevector(rows[0], rows[1], 0, 4, 1, 5);
  const PixelLanes lower_left = __builtin_shufflevector(rows[2], rows[3], 0, 4, 1, 5);
  const PixelLanes upper_right = __builtin_shufflevector(rows[0], rows[1], 2, 6, 3, 7);
  const PixelLanes lower_right = __builtin_shufflevector(rows[2], rows[3], 2, 6, 3, 7);
  return {__builtin_shufflevector(upper_left, lower_left, 0, 1, 4, 5),
          __builtin_shufflevector(upper_left, lower_left, 2, 3, 6, 7),
          __builtin_shufflevector(upper_right, lower_right, 0, 1, 4, 5),
          __builtin_shufflevector(upper_right, lower_right, 2, 3, 6, 7)};
}

/// Four rows that are unfiltered side by side.
class Wavefront {
 public:
  Wavefront(const BandFilters& filters, std::size_t first_row) {
    for (std::size_t lane = 0; lane < sizeof(ByteLanes); ++lane) {
      uses_[static_cast<std::size_t>(filters[first_row + lane / sizeof(Pixel)])][lane] = 255;
    }
  }

  [[nodiscard]] std::uint32_t last_pixel() const { return std::bit_cast<PixelLanes>(left_)[3]; }

  /// Takes the next filtered pixel of each row, and the pixel over the first.
  PixelLanes step(PixelLanes differences, std::uint32_t above) {
    const auto up = std::bit_cast<ByteLanes>(
        __builtin_shufflevector(std::bit_cast<PixelLanes>(left_), PixelLanes{}, 4, 0, 1, 2) |
        PixelLanes{above, 0, 0, 0});
    const ByteLanes average = (left_ & up) + ((left_ ^ up) >> 1);
    const ByteLanes simple = (left_ & uses(PngFilter::sub)) | (up & uses(PngFilter::up)) |
                             (average & uses(PngFilter::average));
    left_ = std::bit_cast<ByteLanes>(differences) + simple +
            (paeth_prediction(left_, up, corner_) & uses(PngFilter::paeth));
    corner_ = up;
    return std::bit_cast<PixelLanes>(left_);
  }

 private:
  [[nodiscard]] ByteLanes uses(PngFilter filter) const {
    return uses_[static_cast<std::size_t>(filter)];
  }

  std::array<ByteLanes, 5> uses_{};
  ByteLanes left_{};
  ByteLanes corner_{};
};

/// The rows of a band and the one above it, each shifted by how far it runs behind. Zeros stand to
/// the left of each.
class Band {
 public:
  explicit Band(std::size_t width)
      : width_(width),
        pitch_((width + band_rows + 3) / 4 * 4),
        pixels_((band_rows + 1) * pitch_, Pixel{0, 0, 0, 0}) {}

  [[nodiscard]] std::span<Pixel> above() { return std::span(pixels_).first(width_); }
  [[nodiscard]] std::span<Pixel> row(std::size_t y) {
    return std::span(pixels_).subspan((y + 1) * pitch_ + y, width_);
  }

  void unfilter(const BandFilters& filters) {
    Wavefront upper(filters, 0);
    Wavefront lower(filters, vector_rows);
    Pixel* const pixels = pixels_.data();
    for (std::size_t x = 0, pitch = pitch_; x < pitch; x += vector_rows) {
      Pixel* const upper_start = pixels + pitch + x;
      Pixel* const lower_start = upper_start + vector_rows * pitch;
      PixelSquare upper_columns = load_columns(upper_start, pitch);
      PixelSquare lower_columns = load_columns(lower_start, pitch);
      for (std::size_t i = 0; i < vector_rows; ++i) {
        lower_columns[i] = lower.step(lower_columns[i], upper.last_pixel());
        upper_columns[i] =
            upper.step(upper_columns[i], std::bit_cast<std::uint32_t>(pixels[x + i]));
      }
      store_columns(upper_columns, upper_start, pitch);
      store_columns(lower_columns, lower_start, pitch);
    }
  }

 private:
  static PixelSquare load_columns(const Pixel* start, std::size_t pitch) {
    PixelSquare rows;
    for (std::size_t y = 0; y < vector_rows; ++y) {
      std::memcpy(&rows[y], start + y * pitch, sizeof rows[y]);
    }
    return transposed(rows);
  }

  static void store_columns(const PixelSquare& columns, Pixel* start, std::size_t pitch) {
    const PixelSquare rows = transposed(columns);
    for (std::size_t y = 0; y < vector_rows; ++y) {
      std::memcpy(reinterpret_cast<std::byte*>(start + y * pitch), &rows[y], sizeof rows[y]);
    }
  }

  std::size_t width_;
  std::size_t pitch_;
  std::vector<Pixel> pixels_;
};

void add_row_above(std::span<const Pixel> above, std::span<Pixel> row) {
  const unsigned char* up = as_unsigned(std::as_bytes(above));
  auto* own = reinterpret_cast<unsigned char*>(row.data());
  for (std::size_t i = 0; i < row.size_bytes(); ++i) {
    own[i] = static_cast<unsigned char>(own[i] + up[i]);
  }
}

/// Alpha is left as anything if the row has none.
void widen_to_rgba(Bytes channels, std::span<Pixel> row) {
  const unsigned char* from = as_unsigned(channels);
  const std::size_t count = channels.size() / row.size();
  if (count == 4) {
    std::memcpy(reinterpret_cast<std::byte*>(row.data()), from, channels.size());
  } else if (count == 3) {
    for (Pixel& pixel : row.first(row.size() - 1)) {
      std::memcpy(reinterpret_cast<std::byte*>(&pixel), from, sizeof pixel);
      from += 3;
    }
    row.back() = {from[0], from[1], from[2], 0};
  } else {
    for (Pixel& pixel : row) {
      pixel = std::bit_cast<Pixel>(from[0] * 0x010101U | std::uint32_t{from[count - 1]} << 24);
      from += count;
    }
  }
}

/// By whole words, of which the compiler makes vectors.
void copy_row(std::span<const Pixel> from, bool has_alpha, std::span<Pixel> to) {
  const std::byte* source = std::as_bytes(from).data();
  std::byte* target = std::as_writable_bytes(to).data();
  const std::uint32_t opaque = has_alpha ? 0 : 0xff000000U;
  for (std::size_t at = 0; at < from.size_bytes(); at += sizeof(Pixel)) {
    const std::uint32_t word = read_unaligned<std::uint32_t>(source + at) | opaque;
    std::memcpy(target + at, &word, sizeof word);
  }
}

bool looks_left(PngFilter filter) { return filter != PngFilter::none && filter != PngFilter::up; }

}  // namespace

bool unfilter_png_rows(Bytes filtered, std::size_t width, std::span<Pixel> pixels) {
  const std::size_t height = pixels.size() / width;
  const std::size_t row_bytes = filtered.size() / height;
  const bool has_alpha = (row_bytes - 1) / width % 2 == 0;
  Band band(width);
  for (std::size_t top = 0; top < height; top += band_rows) {
    const std::size_t count = std::min(band_rows, height - top);
    BandFilters filters{};
    for (std::size_t y = 0; y < count; ++y) {
      const Bytes row = filtered.subspan((top + y) * row_bytes, row_bytes);
      filters[y] = static_cast<PngFilter>(row[0]);
      if (filters[y] > PngFilter::paeth) return false;
      widen_to_rgba(row.subspan(1), band.row(y));
    }
    const bool needs_wavefronts = std::ranges::any_of(filters, looks_left);
    if (needs_wavefronts) band.unfilter(filters);
    for (std::size_t y = 0; y < count; ++y) {
      if (!needs_wavefronts && filters[y] == PngFilter::up) {
        add_row_above(y == 0 ? band.above() : band.row(y - 1), band.row(y));
      }
      copy_row(band.row(y), has_alpha, pixels.subspan((top + y) * width, width));
    }
    std::ranges::copy(band.row(count - 1), band.above().begin());
  }
  return true;
}

}  // namespace spinney
