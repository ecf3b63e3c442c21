#include "image/tiff_rows.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>
#include <numeric>

#include "core/limits.hpp"
#include "image/chunk_limit.hpp"
#include "image/float_texels.hpp"

namespace spinney {
namespace {

bool has_planes(const TiffFile& file) {
  return file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
}

/// Asks the codecs that convert colours for what is easiest, and returns the model that they give.
std::uint16_t choose_photometric(TiffFile& file) {
  const bool has_three = file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) >= 3;
  const auto stated = file.field<std::uint16_t>(
      TIFFTAG_PHOTOMETRIC, has_three ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
  const auto compression = file.field<std::uint16_t>(TIFFTAG_COMPRESSION);
  if (stated == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG && !has_planes(file)) {
    file.configure(TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    return PHOTOMETRIC_RGB;
  }
  if (compression == COMPRESSION_SGILOG || compression == COMPRESSION_SGILOG24) {
    file.configure(TIFFTAG_SGILOGDATAFMT, SGILOGDATAFMT_FLOAT);
  }
  return stated;
}

std::size_t count_colors(const TiffFile& file, std::uint16_t photometric) {
  switch (photometric) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_MASK:
    case PHOTOMETRIC_PALETTE:
    case PHOTOMETRIC_LOGL: return 1;
    case PHOTOMETRIC_RGB:
    case PHOTOMETRIC_LOGLUV: return 3;
    case PHOTOMETRIC_SEPARATED:
      if (file.field<std::uint16_t>(TIFFTAG_INKSET, INKSET_CMYK) == INKSET_CMYK) return 4;
      fail("its inks are not CMYK");
    case PHOTOMETRIC_YCBCR:
    case PHOTOMETRIC_CIELAB: return 0;
    default: fail("it has the photometric interpretation {}, which is not read", photometric);
  }
}

Size chunk_size(const TiffFile& file, Size size) {
  if (file.is_tiled()) {
    return with_place("its tiles", [&] {
      return limits::checked_picture_size(file.field<std::uint32_t>(TIFFTAG_TILEWIDTH),
                                          file.field<std::uint32_t>(TIFFTAG_TILELENGTH),
                                          limits::decoded_side);
    });
  }
  const std::int64_t rows = file.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP);
  return {size.width, static_cast<int>(std::clamp<std::int64_t>(rows, 1, size.height))};
}

/// LogLuv has equal energy as its white. These are the primaries of sRGB, balanced for that.
Vec3 rgb_from_xyz(const Vec3& xyz) {
  return {glm::dot(xyz, Vec3(2.690f, -1.276f, -0.414f)),
          glm::dot(xyz, Vec3(-1.022f, 1.978f, 0.044f)),
          glm::dot(xyz, Vec3(0.061f, -0.224f, 1.163f))};
}

}  // namespace

TiffRows::TiffRows(Bytes bytes, int longest_side)
    : file_(bytes),
      size_(limits::checked_decoded_size(file_.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                                         file_.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                                         longest_side)),
      photometric_(choose_photometric(file_)),
      type_(file_.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT),
            file_.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)),
      sample_count_(file_.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)),
      color_count_(count_colors(file_, photometric_)),
      is_planar_(has_planes(file_)),
      chunk_(chunk_size(file_, size_)),
      used_samples_(color_count_) {
  if (sample_count_ < color_count_) {
    fail("its colours take {} samples, but a pixel has {}", color_count_, sample_count_);
  }
  if (photometric_ == PHOTOMETRIC_PALETTE) read_palette();
  std::iota(used_samples_.begin(), used_samples_.end(), 0);
  if (color_count_ == 0 || sample_count_ == color_count_) return;

  const std::span<const std::uint16_t> extras = file_.extra_samples();
  const auto declared = std::ranges::find_if(extras, [](std::uint16_t kind) {
    return kind == EXTRASAMPLE_ASSOCALPHA || kind == EXTRASAMPLE_UNASSALPHA;
  });
  if (declared == extras.end()) {
    alpha_ = TiffAlpha::undeclared;
    used_samples_.push_back(color_count_);
  } else {
    alpha_ = *declared == EXTRASAMPLE_ASSOCALPHA ? TiffAlpha::premultiplied : TiffAlpha::straight;
    used_samples_.push_back(sample_count_ - static_cast<std::size_t>(extras.end() - declared));
  }
}

int TiffRows::orientation() const { return file_.field<std::uint16_t>(TIFFTAG_ORIENTATION); }

std::size_t TiffRows::row_bytes() const {
  return (static_cast<std::size_t>(chunk_.width) * (is_planar_ ? 1 : sample_count_) * type_.bits() +
          7) /
         8;
}

void TiffRows::check_room(std::size_t pixel_bytes) const {
  const std::size_t planes = is_planar_ ? std::min<std::size_t>(sample_count_, 5) : 1;
  check_chunk(static_cast<double>(planes * row_bytes()) * chunk_.height, size_,
              pixel_bytes + (color_count_ == 0 ? sizeof(std::uint32_t) : 0));
}

void TiffRows::read_palette() {
  if (type_.bits() > 16) fail("it has a palette, and indices of {} bits", type_.bits());
  const auto colors = file_.palette(std::size_t{1} << type_.bits());
  // Old writers store 8 bits where 16 belong, and some put 8 in the high byte alone.
  unsigned used_bits = 0;
  for (const auto& channel : colors) {
    for (const std::uint16_t value : channel) used_bits |= value;
  }
  const float white = used_bits < 256 ? 255 : (used_bits & 255) == 0 ? 0xff00 : 0xffff;
  for (std::size_t i = 0; i < colors[0].size(); ++i) {
    palette_.push_back(Vec3(colors[0][i], colors[1][i], colors[2][i]) / white);
  }
}

void TiffRows::read(Visitor visit) {
  if (color_count_ == 0) {
    read_converted(visit);
  } else {
    read_chunks(visit);
  }
}

void TiffRows::read_converted(Visitor visit) {
  Raster<std::uint32_t> picture(size_);
  file_.read_converted(picture.pixels);
  std::vector<Vec4> texels(static_cast<std::size_t>(size_.width));
  for (int y = 0; y < size_.height; ++y) {
    std::transform(&picture.at(0, y), &picture.at(0, y) + size_.width, texels.begin(),
                   [](std::uint32_t pixel) {
                     return Vec4(TIFFGetR(pixel), TIFFGetG(pixel), TIFFGetB(pixel), 255) / 255.0f;
                   });
    visit(0, y, texels);
  }
}

void TiffRows::read_chunks(Visitor visit) {
  const std::size_t plane_count = is_planar_ ? used_samples_.size() : 1;
  const std::size_t plane_bytes = row_bytes() * static_cast<std::size_t>(chunk_.height);
  // A codec may leave gaps, so it is zeroed. calloc touches no page for a file that only claims to
  // be large.
  const std::unique_ptr<std::byte, decltype(&std::free)> memory(
      static_cast<std::byte*>(std::calloc(plane_count, plane_bytes)), std::free);
  if (!memory) throw std::bad_alloc();
  const std::span samples(memory.get(), plane_count * plane_bytes);
  std::vector<Vec4> texels;
  for (int top = 0; top < size_.height; top += chunk_.height) {
    const int height = std::min(chunk_.height, size_.height - top);
    const std::size_t length =
        file_.is_tiled() ? plane_bytes : row_bytes() * static_cast<std::size_t>(height);
    for (int left = 0; left < size_.width; left += chunk_.width) {
      cancellation_point();
      for (std::size_t plane = 0; plane < plane_count; ++plane) {
        file_.read_chunk(left, top, is_planar_ ? used_samples_[plane] : 0,
                         samples.subspan(plane * plane_bytes, length));
      }
      texels.resize(static_cast<std::size_t>(std::min(chunk_.width, size_.width - left)));
      for (int y = 0; y < height; ++y) {
        unpack_row(samples.subspan(row_bytes() * static_cast<std::size_t>(y)), plane_bytes, texels);
        visit(left, top + y, texels);
      }
    }
  }
}

void TiffRows::unpack_row(Bytes row, std::size_t plane_bytes, std::span<Vec4> texels) const {
  const auto unpack = [&](std::size_t used, int channel) {
    if (is_planar_) {
      type_.unpack(row.subspan(used * plane_bytes), 0, 1, texels, channel);
    } else {
      type_.unpack(row, used_samples_[used], sample_count_, texels, channel);
    }
  };
  for (std::size_t i = 0; i < color_count_; ++i) unpack(i, static_cast<int>(i));
  convert_to_rgb(texels);
  if (alpha_ == TiffAlpha::none) {
    for (Vec4& texel : texels) texel.a = 1;
  } else {
    unpack(color_count_, 3);
  }
}

void TiffRows::convert_to_rgb(std::span<Vec4> texels) const {
  if (photometric_ == PHOTOMETRIC_RGB) return;
  const auto rgb_of = [&](const Vec4& stored) {
    switch (photometric_) {
      case PHOTOMETRIC_MINISWHITE: return Vec3(1 - stored.r);
      case PHOTOMETRIC_SEPARATED: return (1.0f - Vec3(stored)) * (1 - stored.a);
      case PHOTOMETRIC_LOGLUV: return rgb_from_xyz(Vec3(stored));
      case PHOTOMETRIC_PALETTE: {
        const auto last = static_cast<float>(palette_.size() - 1);
        return palette_[static_cast<std::size_t>(std::lrint(saturated(stored.r) * last))];
      }
      default: return Vec3(stored.r);
    }
  };
  for (Vec4& texel : texels) texel = Vec4(rgb_of(texel), 1);
}

}  // namespace spinney
