#include "image/tiff_file.hpp"

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <new>

namespace spinney {
namespace {

std::string tiff_message(const char* format, std::va_list arguments) {
  std::array<char, 256> text{};
  static_cast<void>(std::vsnprintf(text.data(), text.size(), format, arguments));
  std::string_view message = text.data();
  // Some begin with the name of the file, which is empty.
  if (message.starts_with(": ")) message.remove_prefix(2);
  return std::string(message);
}

/// Later errors only follow from the first. Returning 1 keeps libtiff from printing.
int keep_first_error(TIFF* /*tiff*/, void* kept, const char* /*function*/, const char* format,
                     std::va_list arguments) {
  std::string& error = *static_cast<std::string*>(kept);
  if (error.empty()) error = tiff_message(format, arguments);
  return 1;
}

/// libtiff only warns of a tag that lies past the end of the file. Without one of these, it would
/// give wrong colours.
int keep_missing_tag(TIFF* /*tiff*/, void* kept, const char* /*function*/, const char* format,
                     std::va_list arguments) {
  const std::string message = tiff_message(format, arguments);
  if (!message.starts_with("IO error")) return 1;
  for (const char* tag : {"ColorMap", "JPEGTables", "ReferenceBlackWhite", "YCbCrCoefficients"}) {
    if (message.find(tag) != std::string::npos) *static_cast<std::string*>(kept) = tag;
  }
  return 1;
}

}  // namespace

const TiffLibrary& TiffLibrary::get() {
  static const TiffLibrary library{{SPINNEY_TIFF_SONAME, "TIFF pictures"}};
  return library;
}

TiffFile::TiffFile(Bytes bytes) : stream_{bytes} {
  const auto read = [](thandle_t handle, void* target, tmsize_t wanted) {
    auto& [content, position] = *static_cast<Stream*>(handle);
    const Bytes rest = content.subspan(std::min<std::uint64_t>(position, content.size()));
    const std::size_t count = std::min(static_cast<std::size_t>(wanted), rest.size());
    std::copy_n(rest.begin(), count, static_cast<std::byte*>(target));
    position += count;
    return static_cast<tmsize_t>(count);
  };
  const auto seek = [](thandle_t handle, toff_t offset, int origin) -> toff_t {
    auto& [content, position] = *static_cast<Stream*>(handle);
    position = offset + (origin == SEEK_CUR ? position : origin == SEEK_END ? content.size() : 0);
    return position;
  };
  const auto length = [](thandle_t handle) -> toff_t {
    return static_cast<Stream*>(handle)->bytes.size();
  };
  // libtiff then decodes in place, and checks each count against the file before it allocates.
  const auto map = [](thandle_t handle, void** start, toff_t* count) {
    const Bytes content = static_cast<Stream*>(handle)->bytes;
    *start = const_cast<std::byte*>(content.data());
    *count = content.size();
    return 1;
  };
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
      library_.create_options.call(), library_.destroy_options.call);
  if (!options) throw std::bad_alloc();
  library_.on_error.call(options.get(), keep_first_error, &error_);
  library_.on_warning.call(options.get(), keep_missing_tag, &missing_tag_);
  tiff_.reset(library_.open.call(
      "", "r", &stream_, read, [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; }, seek,
      [](thandle_t) { return 0; }, length, map, [](thandle_t, void*, toff_t) {}, options.get()));
  check(tiff_ != nullptr);
  if (!missing_tag_.empty()) fail("its {} lies past the end of the file", missing_tag_);
}

void TiffFile::configure(std::uint32_t tag, int value) {
  check(library_.set_field.call(tiff_.get(), tag, value) != 0);
}

bool TiffFile::is_tiled() const { return library_.is_tiled.call(tiff_.get()) != 0; }

std::span<const std::uint16_t> TiffFile::extra_samples() const {
  std::uint16_t count = 0;
  const std::uint16_t* kinds = nullptr;
  library_.get_field.call(tiff_.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
  return {kinds, count};
}

std::array<std::span<const std::uint16_t>, 3> TiffFile::palette(std::size_t count) const {
  const std::uint16_t* red = nullptr;
  const std::uint16_t* green = nullptr;
  const std::uint16_t* blue = nullptr;
  if (library_.get_field.call(tiff_.get(), TIFFTAG_COLORMAP, &red, &green, &blue) == 0) {
    fail("it lacks its palette");
  }
  return {{{red, count}, {green, count}, {blue, count}}};
}

void TiffFile::read_chunk(int x, int y, std::size_t plane, std::span<std::byte> samples) {
  TIFF* tiff = tiff_.get();
  const auto column = static_cast<std::uint32_t>(x);
  const auto row = static_cast<std::uint32_t>(y);
  const auto sample = static_cast<std::uint16_t>(plane);
  const auto length = static_cast<tmsize_t>(samples.size());
  const std::uint32_t chunk = is_tiled() ? library_.tile_at.call(tiff, column, row, 0, sample)
                                         : library_.strip_at.call(tiff, row, sample);
  const auto read = is_tiled() ? library_.read_tile.call : library_.read_strip.call;
  check(read(tiff, chunk, samples.data(), length) == length);
}

void TiffFile::read_converted(std::span<std::uint32_t> pixels) {
  constexpr int stops_on_error = 1;
  check(library_.read_rgba.call(tiff_.get(), field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                                field<std::uint32_t>(TIFFTAG_IMAGELENGTH), pixels.data(),
                                field<std::uint16_t>(TIFFTAG_ORIENTATION), stops_on_error) != 0);
}

void TiffFile::check(bool has_succeeded) {
  if (!has_succeeded) fail("{}", error_.empty() ? "it is damaged or truncated" : error_);
  error_.clear();
}

}  // namespace spinney
