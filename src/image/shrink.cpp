#include "image/shrink.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/load_guard.hpp"
#include "core/parallel.hpp"
#include "core/srgb.hpp"

namespace spinney {
namespace {

/// Calls `visit` for each of `from` pixels that lies under this one of `to`, with how much of it
/// does.
template <class Visit>
void for_each_covered(int pixel, int from, int to, const Visit& visit) {
  const double start = static_cast<double>(pixel) * from / to;
  const double end = (pixel + 1.0) * from / to;
  for (int i = static_cast<int>(start); i < end && i < from; ++i) {
    visit(i, std::min(end, i + 1.0) - std::max<double>(start, i));
  }
}

}  // namespace

Image shrink_to_fit(const Image& image, int longest_side, bool is_srgb) {
  const Size from = image.size;
  const double scale =
      std::min(1.0, static_cast<double>(longest_side) / std::max(from.width, from.height));
  const auto scaled = [&](int side) {
    return std::max(1, static_cast<int>(std::lround(side * scale)));
  };
  const Size to = {scaled(from.width), scaled(from.height)};
  check_memory(static_cast<double>((from.area() + to.area()) * sizeof(Pixel)));

  std::array<float, 256> values{};
  for (std::size_t level = 0; level < values.size(); ++level) {
    const float value = static_cast<float>(level) / 255;
    values[level] = is_srgb ? linear_from_srgb(value) : value;
  }
  const auto level_of = [](double value, bool encodes) {
    return encodes ? srgb_level(static_cast<float>(value))
                   : static_cast<std::uint8_t>(std::lround(255 * value));
  };
  const auto mean_at = [&](int x, int y) {
    DVec3 color(0);
    double color_weight = 0;
    double alpha = 0;
    for_each_covered(y, from.height, to.height, [&](int row, double height) {
      for_each_covered(x, from.width, to.width, [&](int column, double width) {
        const Pixel pixel = image.at(column, row);
        // A clear pixel counts a little, so that an area of nothing else keeps its colour.
        const double weight = width * height * (is_srgb ? pixel.alpha + 1e-3 : 1);
        color += DVec3(values[pixel.red], values[pixel.green], values[pixel.blue]) * weight;
        color_weight += weight;
        alpha += width * height * pixel.alpha / 255;
      });
    });
    color /= color_weight;
    return Pixel{
        level_of(color.r, is_srgb), level_of(color.g, is_srgb), level_of(color.b, is_srgb),
        level_of(alpha * static_cast<double>(to.area()) / static_cast<double>(from.area()), false)};
  };
  Image small = {to, std::vector<Pixel>(to.area())};
  parallel_for(static_cast<std::size_t>(to.height), [&](std::size_t row) {
    const auto y = static_cast<int>(row);
    for (int x = 0; x < to.width; ++x) small.at(x, y) = mean_at(x, y);
  });
  return small;
}

}  // namespace spinney
