// Ward's RGBE format: "Real Pixels", Graphics Gems II, 1991. It is read here because stb_image
// fills a truncated file's missing rows with black and says nothing.

#include <array>
#include <charconv>
#include <cmath>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/srgb.hpp"
#include "image/codecs.hpp"

namespace spinney {
namespace {

using Rgbe = std::array<std::uint8_t, 4>;

class Reader {
 public:
  explicit Reader(Bytes bytes) : rest_(as_text(bytes)) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }

  std::uint8_t byte() { return static_cast<std::uint8_t>(take(1)[0]); }

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) fail("the HDR picture is truncated");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::string_view line() {
    const std::string_view text = take(rest_.find('\n'));
    byte();
    return text.substr(0, text.find_last_not_of("\r ") + 1);
  }

 private:
  std::string_view rest_;
};

struct Layout {
  Size size;
  bool is_bottom_up = false;
};

Layout read_header(Reader& reader, int longest_side) {
  for (std::string_view line = reader.line(); !line.empty(); line = reader.line()) {
    if (line.starts_with("FORMAT=") && !line.ends_with("rgbe")) {
      fail("the HDR picture has {}, and only RGBE is read", line);
    }
  }
  const std::string_view line = reader.line();
  const std::size_t columns = line.find("+X");
  if ((!line.starts_with("-Y") && !line.starts_with("+Y")) || columns == std::string_view::npos) {
    fail("the HDR picture does not give its size as \"-Y rows +X columns\"");
  }
  const auto number_after = [&](std::size_t label) {
    const std::string_view digits =
        line.substr(std::min(line.find_first_not_of(' ', label + 2), line.size()));
    std::int64_t number = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return number;
  };
  return {limits::checked_decoded_size(number_after(columns), number_after(0), longest_side),
          line[0] == '+'};
}

void read_packed_channel(Reader& reader, std::span<Rgbe> row, std::size_t channel) {
  while (!row.empty()) {
    const std::size_t code = reader.byte();
    const bool is_run = code > 128;
    const std::size_t count = is_run ? code - 128 : code;
    if (count == 0 || count > row.size()) fail("the HDR picture is damaged: a run leaves its row");
    const std::uint8_t repeated = is_run ? reader.byte() : 0;
    for (Rgbe& pixel : row.first(count)) pixel[channel] = is_run ? repeated : reader.byte();
    row = row.subspan(count);
  }
}

void read_row(Reader& reader, std::span<Rgbe> row) {
  const std::array<char, 4> packed_mark = {2, 2, static_cast<char>(row.size() >> 8),
                                           static_cast<char>(row.size())};
  if (row.size() >= 8 && reader.rest().starts_with({packed_mark.data(), packed_mark.size()})) {
    reader.take(packed_mark.size());
    for (std::size_t channel = 0; channel < 4; ++channel) read_packed_channel(reader, row, channel);
    return;
  }
  for (Rgbe& pixel : row) pixel = {reader.byte(), reader.byte(), reader.byte(), reader.byte()};
}

Color decoded(const Rgbe& pixel) {
  const float unit = pixel[3] == 0 ? 0 : std::ldexp(1.0f, pixel[3] - 136);
  const auto scaled = [&](float mantissa) { return mantissa * unit; };
  return {scaled(pixel[0]), scaled(pixel[1]), scaled(pixel[2])};
}

}  // namespace

HdrImage decode_radiance(Bytes bytes, int longest_side) {
  Reader reader(bytes);
  const auto [size, is_bottom_up] = read_header(reader, longest_side);
  // At best, eight bytes hold 127 pixels.
  if (size.area() / 16 > bytes.size()) fail("the HDR picture is truncated");
  HdrImage image{size, std::vector<Color>(size.area())};
  std::vector<Rgbe> row(static_cast<std::size_t>(size.width));
  for (int y = 0; y < size.height; ++y) {
    read_row(reader, row);
    Color* output = &image.at(0, is_bottom_up ? size.height - 1 - y : y);
    for (const Rgbe& pixel : row) *output++ = decoded(pixel);
  }
  return image;
}

Image decode_radiance_as_srgb(Bytes bytes, int longest_side) {
  const HdrImage linear = decode_radiance(bytes, longest_side);
  Image image{linear.size, {}};
  image.pixels.reserve(linear.pixels.size());
  for (const Color& color : linear.pixels) {
    image.pixels.push_back(
        {srgb_level(color.red), srgb_level(color.green), srgb_level(color.blue), 255});
  }
  return image;
}

}  // namespace spinney
