// A gradient, a glow round the sun, and one layer of cloud. It is made to look right, and is no
// model of the air.

#include "world/sky/gradient.hpp"

#include "assets/panorama.hpp"
#include "core/parallel.hpp"
#include "core/srgb.hpp"
#include "foliage/noise.hpp"

namespace spinney::world {
namespace {

class GradientPainter {
 public:
  GradientPainter(const Sky& sky, const std::optional<Sunlight>& sun)
      : sky_(sky),
        to_sun_(sun ? direction_at(sun->azimuth, sun->elevation) : DVec3(0, 1, 0)),
        glow_(sun ? DVec3(to_vector(sun->color) * sun->lux) : DVec3(0)) {}

  /// Below the horizon is what sunlit land would give back.
  [[nodiscard]] DVec3 below(double height) const {
    const DVec3 horizon = to_vector(sky_.horizon);
    const DVec3 land =
        DVec3(0.09, 0.11, 0.05) * (0.6 * horizon + glow_ * std::max(to_sun_.y, 0.0) / pi);
    return glm::mix(horizon, land, glm::smoothstep(0.1, 0.4, -height));
  }

  [[nodiscard]] DVec3 above(const DVec3& way) const {
    const double haze = std::exp(-5.5 * way.y);
    const double nearness = glm::dot(way, to_sun_) - 1;
    const DVec3 clear =
        glm::mix(DVec3(to_vector(sky_.zenith)), DVec3(to_vector(sky_.horizon)), haze) +
        glow_ * (0.045 * std::exp(3 * nearness) + 0.15 * std::exp(60 * nearness));
    if (sky_.clouds == 0) return clear;

    // The layer curves down, as the earth does, so that it meets the horizon.
    const glm::dvec2 place = glm::dvec2(way.x, way.z) * (1.5 / (way.y + 0.12));
    const double threshold = 0.32 - 0.7 * sky_.clouds;
    const double broad = fractal_at(sky_.seed, place, 2);
    if (broad < threshold - 0.2) return clear;
    const double thickness =
        broad + 0.3 * fractal_at(sky_.seed + 2, place * 4.0, 4, 0.55) - threshold;
    const glm::dvec2 step =
        glm::dvec2(to_sun_.x, to_sun_.z) * 0.1 - glm::dvec2(way.x, way.z) * 0.14;
    const double shade = fractal_at(sky_.seed, place + step, 2) - broad + 0.45 * thickness;
    const DVec3 cloud = 0.72 * DVec3(to_vector(sky_.horizon)) +
                        glow_ * (0.085 * (1 - glm::smoothstep(-0.06, 0.24, shade)));
    return glm::mix(clear, cloud, glm::smoothstep(0.0, 0.2, thickness) * (1 - haze * haze));
  }

 private:
  const Sky& sky_;
  DVec3 to_sun_;
  DVec3 glow_;
};

}  // namespace

Environment paint_gradient(const Sky& sky, const std::optional<Sunlight>& sun, int threads) {
  const int height = sky.clouds > 0 ? 1280 : 256;
  const Size size = {2 * height, height};
  const GradientPainter painter(sky, sun);
  HdrImage panorama = {size, std::vector<Color>(size.area())};
  const auto paint_row = [&](std::size_t row) {
    const auto y = static_cast<int>(row);
    const float v = (static_cast<float>(y) + 0.5f) / static_cast<float>(height);
    if (v > 0.5f) {
      std::fill_n(&panorama.at(0, y), size.width, to_color(painter.below(std::cos(v * pi))));
      return;
    }
    for (int x = 0; x < size.width; ++x) {
      const float u = (static_cast<float>(x) + 0.5f) / static_cast<float>(size.width);
      panorama.at(x, y) = to_color(painter.above(panorama_direction(u, v)));
    }
  };
  Workers(threads).run([&] { parallel_for(static_cast<std::size_t>(height), paint_row); });
  return Environment(panorama, threads);
}

}  // namespace spinney::world
