#include "effects/quantity.hpp"

#include <algorithm>
#include <cmath>

namespace spinney::particles {
namespace {

Vec4 as_rgb(const Vec4& color, bool is_hsv) {
  if (!is_hsv) return color;
  const Vec3 sixths = glm::fract(color.x + Vec3(1, 2 / 3.0f, 1 / 3.0f)) * 6.0f;
  const Vec3 hue = glm::clamp(glm::abs(sixths - 3.0f) - 1.0f, 0.0f, 1.0f);
  return {glm::mix(Vec3(1), hue, color.y) * color.z, color.a};
}

}  // namespace

float Curve::at(float x) const {
  if (points.empty()) return 0;
  const float first = points.front().x;
  const float length = points.back().x - first;
  if (const Edge edge = x < first ? before : after;
      edge != Edge::hold && length > 0 && (x < first || x > first + length)) {
    const float laps = (x - first) / length;
    const float share =
        edge == Edge::repeat ? glm::fract(laps) : 1 - std::abs(2 * glm::fract(laps / 2) - 1);
    x = first + share * length;
  }
  const auto next = std::ranges::upper_bound(points, x, {}, [](Vec2 point) { return point.x; });
  if (next == points.begin()) return points.front().y;
  if (next == points.end()) return points.back().y;
  const Vec2 last = *(next - 1);
  return glm::mix(last.y, next->y, (x - last.x) / (next->x - last.x));
}

Vec4 Quantity::at(std::uint64_t luck, Moment moment) const {
  const Vec4 first = start.at(luck);
  if (kind == Kind::steady) return as_rgb(first, start.is_hsv);
  if (kind == Kind::accelerated) {
    const Vec4 gained = acceleration.at(hash_of(luck, 2)) * (moment.age / 2);
    return first + (velocity.at(hash_of(luck, 1)) + gained) * moment.age;
  }
  if (kind == Kind::eased) {
    const Vec4 last = end.at(hash_of(luck, 1));
    const float way = easing.at(moment.age / moment.life);
    if (start.is_hsv && end.is_hsv) return as_rgb(glm::mix(first, last, way), true);
    return glm::mix(as_rgb(first, start.is_hsv), as_rgb(last, end.is_hsv), way);
  }
  const float x = curves_span_life ? 100 * moment.age / moment.life : moment.age;
  return first + Vec4(curves[0].at(x), curves[1].at(x), curves[2].at(x), curves[3].at(x));
}

}  // namespace spinney::particles
