#include "spinney/image/resize.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "core/srgb.hpp"

namespace spinney {
namespace {

/// The mean of `value_at` under a tent, which is as wide as the larger of the two pictures' pixels.
/// `scale` is the source's pixels to one of the result's.
template <class ValueAt>
Vec4 tent_mean(int pixel, int from, int to, double scale, const ValueAt& value_at) {
  const double center = (pixel - (to - 1) / 2.0) * scale + (from - 1) / 2.0;
  const double radius = std::max(scale, 1.0);
  Vec4 sum(0);
  float weights = 0;
  for (auto i = static_cast<int>(std::ceil(center - radius)); i < center + radius; ++i) {
    const auto weight = static_cast<float>(radius - std::abs(i - center));
    sum += value_at(std::clamp(i, 0, from - 1)) * weight;
    weights += weight;
  }
  return sum / weights;
}

}  // namespace

Image resized_to_cover(const Image& image, Size size) {
  with_place("resized_to_cover", [&] {
    limits::check_picture(image.size, image.pixels.size());
    limits::checked_picture_size(size.width, size.height);
  });
  const Size from = image.size;
  if (from == size) return image;
  const double scale = std::min(1.0 * from.width / size.width, 1.0 * from.height / size.height);
  Image result(size);
  parallel_for(static_cast<std::size_t>(size.height), [&](std::size_t row) {
    const auto y = static_cast<int>(row);
    Raster<Vec4> line({from.width, 1});
    for (int x = 0; x < from.width; ++x) {
      line.at(x, 0) = tent_mean(y, from.height, size.height, scale,
                                [&](int i) { return premultiplied(image.at(x, i)); });
    }
    for (int x = 0; x < size.width; ++x) {
      result.at(x, y) = straight_pixel(
          tent_mean(x, from.width, size.width, scale, [&](int i) { return line.at(i, 0); }));
    }
  });
  return result;
}

}  // namespace spinney
