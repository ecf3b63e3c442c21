#include "support/picture_files.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include <ImfTiledOutputPart.h>
#include <fmt/core.h>
#include <tiffio.h>

#include <deque>
#include <memory>
#include <stdexcept>

#include "image/byte_writer.hpp"

namespace spinney::test {
namespace {

constexpr int tiff_strip_rows = 16;

File file_of_text(std::string_view text) { return {as_bytes(text).begin(), as_bytes(text).end()}; }

void set_tiff_tags(TIFF* file, const Tiff& tiff) {
  TIFFSetField(file, TIFFTAG_IMAGEWIDTH, tiff.size.width);
  TIFFSetField(file, TIFFTAG_IMAGELENGTH, tiff.size.height);
  TIFFSetField(file, TIFFTAG_PHOTOMETRIC, tiff.photometric);
  TIFFSetField(file, TIFFTAG_SAMPLESPERPIXEL, tiff.sample_count);
  TIFFSetField(file, TIFFTAG_BITSPERSAMPLE, tiff.bits);
  TIFFSetField(file, TIFFTAG_SAMPLEFORMAT, tiff.sample_format);
  TIFFSetField(file, TIFFTAG_ORIENTATION, tiff.orientation);
  TIFFSetField(file, TIFFTAG_PLANARCONFIG,
               tiff.is_planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
  TIFFSetField(file, TIFFTAG_COMPRESSION, tiff.compression);
  if (tiff.predictor != PREDICTOR_NONE) TIFFSetField(file, TIFFTAG_PREDICTOR, tiff.predictor);
  if (tiff.compression == COMPRESSION_WEBP) TIFFSetField(file, TIFFTAG_WEBP_LOSSLESS, 1);
  if (tiff.compression == COMPRESSION_SGILOG) {
    TIFFSetField(file, TIFFTAG_SGILOGDATAFMT, SGILOGDATAFMT_FLOAT);
  }
  if (tiff.photometric == PHOTOMETRIC_YCBCR && tiff.compression == COMPRESSION_JPEG) {
    TIFFSetField(file, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  } else if (tiff.photometric == PHOTOMETRIC_YCBCR) {
    TIFFSetField(file, TIFFTAG_YCBCRSUBSAMPLING, 1, 1);
  }
  if (!tiff.extra_samples.empty()) {
    TIFFSetField(file, TIFFTAG_EXTRASAMPLES, static_cast<int>(tiff.extra_samples.size()),
                 tiff.extra_samples.data());
  }
  if (const std::size_t count = tiff.palette.size() / 3; count > 0) {
    TIFFSetField(file, TIFFTAG_COLORMAP, tiff.palette.data(), &tiff.palette[count],
                 &tiff.palette[2 * count]);
  }
  if (tiff.tile_side == 0) {
    TIFFSetField(file, TIFFTAG_ROWSPERSTRIP, tiff_strip_rows);
  } else {
    TIFFSetField(file, TIFFTAG_TILEWIDTH, tiff.tile_side);
    TIFFSetField(file, TIFFTAG_TILELENGTH, tiff.tile_side);
  }
}

File tiff_chunk(const Tiff& tiff, int left, int top, Size chunk, int plane) {
  const int pixel_bits = tiff.sample_count * tiff.bits;
  const int row_bytes = (tiff.size.width * pixel_bits + 7) / 8;
  const std::byte* start = tiff.samples.data() + top * row_bytes;
  if (!tiff.is_planar && tiff.tile_side == 0) return {start, start + chunk.height * row_bytes};
  const int length = (tiff.is_planar ? tiff.bits : pixel_bits) / 8;
  File bytes(chunk.area() * static_cast<std::size_t>(length));
  for (int y = 0; y < std::min(chunk.height, tiff.size.height - top); ++y) {
    for (int x = 0; x < std::min(chunk.width, tiff.size.width - left); ++x) {
      std::copy_n(start + y * row_bytes + (left + x) * pixel_bits / 8 + plane * length, length,
                  bytes.data() + (y * chunk.width + x) * length);
    }
  }
  return bytes;
}

void write_tiff_chunks(TIFF* file, const Tiff& tiff) {
  const bool is_tiled = tiff.tile_side != 0;
  const auto write = is_tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
  const Size step =
      is_tiled ? Size{tiff.tile_side, tiff.tile_side} : Size{tiff.size.width, tiff_strip_rows};
  std::uint32_t number = 0;
  for (int plane = 0; plane < (tiff.is_planar ? tiff.sample_count : 1); ++plane) {
    for (int top = 0; top < tiff.size.height; top += step.height) {
      const int height = is_tiled ? step.height : std::min(step.height, tiff.size.height - top);
      for (int left = 0; left < tiff.size.width; left += step.width) {
        File bytes = tiff_chunk(tiff, left, top, {step.width, height}, plane);
        if (write(file, number++, bytes.data(), std::ssize(bytes)) < 0) {
          throw std::runtime_error("libtiff cannot write the picture");
        }
      }
    }
  }
}

Imf::Header exr_part_header(const Exr& exr, const char* name) {
  Imf::Header header(exr.size.width, exr.size.height);
  header.dataWindow().min += Imath::V2i(exr.origin.x, exr.origin.y);
  header.dataWindow().max += Imath::V2i(exr.origin.x, exr.origin.y);
  header.compression() = static_cast<Imf::Compression>(exr.compression);
  header.lineOrder() = exr.is_bottom_up ? Imf::DECREASING_Y : Imf::INCREASING_Y;
  header.setName(name);
  header.setType(exr.tile_side == 0 ? Imf::SCANLINEIMAGE : Imf::TILEDIMAGE);
  if (const auto side = static_cast<unsigned>(exr.tile_side); side != 0) {
    header.setTileDescription({side, side});
  }
  for (const auto& channel : exr.channels) {
    header.channels().insert(channel.first, exr.has_halves ? Imf::HALF : Imf::FLOAT);
  }
  return header;
}

void write_exr_part(Imf::MultiPartOutputFile& file, int part, const Exr& exr) {
  const Imath::Box2i& window = file.header(part).dataWindow();
  std::deque<std::vector<Imath::half>> halves;
  Imf::FrameBuffer slices;
  for (const auto& [name, values] : exr.channels) {
    halves.emplace_back(values.begin(), values.end());
    slices.insert(name, exr.has_halves ? Imf::Slice::Make(Imf::HALF, halves.back().data(), window)
                                       : Imf::Slice::Make(Imf::FLOAT, values.data(), window));
  }
  if (exr.tile_side == 0) {
    Imf::OutputPart output(file, part);
    output.setFrameBuffer(slices);
    output.writePixels(exr.size.height);
  } else {
    Imf::TiledOutputPart output(file, part);
    output.setFrameBuffer(slices);
    output.writeTiles(0, output.numXTiles() - 1, 0, output.numYTiles() - 1);
  }
}

using NamedFiles = std::vector<std::pair<std::string, File>>;

void add_tiff_samples(NamedFiles& files, Random& random) {
  const auto add = [&](std::string_view name, Tiff tiff) {
    tiff.size = {17, 3};
    tiff.samples = random_bytes(random, tiff.size.area() * 16);
    files.emplace_back(fmt::format("{}.tif", name), tiff.file());
  };
  for (const int compression :
       {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_JPEG, COMPRESSION_ADOBE_DEFLATE,
        COMPRESSION_PACKBITS, COMPRESSION_LZMA, COMPRESSION_ZSTD, COMPRESSION_WEBP}) {
    add(fmt::format("compression_{}", compression), {.compression = compression});
  }
  add("big_planar", {.mode = "wb8",
                     .sample_count = 4,
                     .bits = 16,
                     .extra_samples = {EXTRASAMPLE_ASSOCALPHA},
                     .is_planar = true});
  add("tiled_halves", {.bits = 16,
                       .sample_format = SAMPLEFORMAT_IEEEFP,
                       .compression = COMPRESSION_LZW,
                       .predictor = PREDICTOR_FLOATINGPOINT,
                       .tile_side = 16});
  add("palette", {.photometric = PHOTOMETRIC_PALETTE,
                  .sample_count = 1,
                  .palette = std::vector<std::uint16_t>(3 * 256, 0x1234)});
  add("fax", {.photometric = PHOTOMETRIC_MINISWHITE,
              .sample_count = 1,
              .bits = 1,
              .compression = COMPRESSION_CCITTFAX4});
  add("ycbcr", {.photometric = PHOTOMETRIC_YCBCR, .orientation = ORIENTATION_RIGHTTOP});
}

void add_dds_samples(NamedFiles& files, Random& random) {
  const auto add = [&](std::string_view name, Dds dds, std::size_t length) {
    dds.size = {7, 5};
    dds.data = random_bytes(random, length);
    files.emplace_back(fmt::format("{}.dds", name), dds.file());
  };
  add("DXT1", {.four_cc = "DXT1"}, 32);
  for (const char* code : {"DXT2", "DXT5", "BC5S"}) add(code, {.four_cc = code}, 64);
  add("bc6h", {.dxgi_format = 95}, 64);
  add("bc6h_signed", {.dxgi_format = 96}, 64);
  add("bc7", {.dxgi_format = 98}, 64);
  add("halves", {.dxgi_format = 10}, 280);
  add("masks", {.flags = 0x41, .depth = 16, .masks = {0x7c00, 0x3e0, 0x1f, 0x8000}}, 70);
}

void add_exr_samples(NamedFiles& files) {
  Exr exr{.size = {12, 9}, .has_halves = true};
  for (const char* name : {"R", "G", "B", "A"}) {
    for (int i = 0; i < 12 * 9; ++i) {
      exr.channels[name].push_back(std::floor(static_cast<float>(i) / 20) / 8);
    }
  }
  for (; exr.compression < exr_compression_count; ++exr.compression) {
    files.emplace_back(fmt::format("compression_{}.exr", exr.compression), exr.file());
  }
  exr.compression = Imf::ZIP_COMPRESSION;
  exr.has_halves = false;
  exr.tile_side = 8;
  exr.has_second_part = true;
  files.emplace_back("tiled_parts.exr", exr.file());
  files.emplace_back("chroma.exr", chroma_exr({{4, 4}, std::vector<Color>(16, {1, 0.5f, 0.25f})}));
}

}  // namespace

File Tiff::file() const {
  const ScratchFolder folder;
  {
    const std::unique_ptr<TIFF, decltype(&TIFFClose)> output(
        TIFFOpen((folder / "a.tif").c_str(), mode), TIFFClose);
    set_tiff_tags(output.get(), *this);
    write_tiff_chunks(output.get(), *this);
  }
  return file_of_text(folder.read("a.tif"));
}

File Exr::file() const {
  Imf::StdOSStream stream;
  {
    const std::array headers = {exr_part_header(*this, "first"), exr_part_header(*this, "second")};
    Imf::MultiPartOutputFile output(stream, headers.data(), has_second_part ? 2 : 1);
    write_exr_part(output, 0, *this);
    if (has_second_part) {
      Exr second = *this;
      for (auto& channel : second.channels) std::ranges::fill(channel.second, 9.0f);
      write_exr_part(output, 1, second);
    }
  }
  return file_of_text(stream.str());
}

File chroma_exr(const HdrImage& image) {
  std::vector<Imf::Rgba> pixels;
  pixels.reserve(image.pixels.size());
  for (const Color& color : image.pixels) pixels.emplace_back(color.red, color.green, color.blue);
  Imf::StdOSStream stream;
  {
    const Imf::Header header(image.size.width, image.size.height);
    Imf::RgbaOutputFile output(stream, header, Imf::WRITE_YC);
    output.setFrameBuffer(pixels.data(), 1, static_cast<std::size_t>(image.size.width));
    output.writePixels(image.size.height);
  }
  return file_of_text(stream.str());
}

File Dds::file() const {
  const std::string code = dxgi_format != 0 ? "DX10" : four_cc;
  File whole = file_of_text("DDS ");
  append_little_endian(whole, 124);
  append_little_endian(whole, 0x1007);
  append_little_endian(whole, static_cast<std::size_t>(size.height));
  append_little_endian(whole, static_cast<std::size_t>(size.width));
  append_little_endian(whole, pitch);
  whole.resize(76);
  append_little_endian(whole, 32);
  append_little_endian(whole, code.empty() ? flags : flags | 4);
  append(whole, as_bytes(code));
  whole.resize(88);
  append_little_endian(whole, depth);
  for (const std::uint32_t mask : masks) append_little_endian(whole, mask);
  append_little_endian(whole, 0x1000);
  whole.resize(128);
  if (dxgi_format != 0) {
    for (const std::uint32_t word : {dxgi_format, 3u, 0u, 1u, alpha_mode}) {
      append_little_endian(whole, word);
    }
  }
  append(whole, data);
  return whole;
}

File run_length_bmp(Size size, int depth, std::string_view runs) {
  constexpr std::size_t pixels_offset = 14 + 40 + 16 * 4;
  File whole = file_of_text("BM");
  append_little_endian(whole, pixels_offset + runs.size(), 8);
  append_little_endian(whole, pixels_offset);
  for (const int word : {40, size.width, size.height, depth << 16 | 1, depth == 8 ? 1 : 2,
                         static_cast<int>(runs.size()), 0, 0, 16, 0}) {
    append_little_endian(whole, static_cast<std::size_t>(word));
  }
  for (std::size_t i = 0; i < 16; ++i) append_little_endian(whole, i << 16 | 100 << 8 | 200);
  append(whole, as_bytes(runs));
  return whole;
}

File random_bytes(Random& random, std::size_t count) {
  File bytes(count);
  for (std::byte& value : bytes) value = static_cast<std::byte>(random.below(256));
  return bytes;
}

NamedFiles sample_pictures() {
  using namespace std::string_view_literals;
  Random random(1);
  NamedFiles files;
  add_tiff_samples(files, random);
  add_dds_samples(files, random);
  add_exr_samples(files);
  for (const int depth : {4, 8}) {
    files.emplace_back(fmt::format("rle{}.bmp", depth),
                       run_length_bmp({7, 4}, depth, "\2\7\0\4\1\2\3\0\0\0\0\2\1\1\3\4\0\1"sv));
  }
  return files;
}

}  // namespace spinney::test
