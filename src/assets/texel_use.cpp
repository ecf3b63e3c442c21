#include "assets/texel_use.hpp"

#include <algorithm>
#include <cmath>

#include "assets/material_maps.hpp"

namespace spinney {
namespace {

int texel_under(int place, int count, Wrap wrap) {
  if (wrap == Wrap::clamp) return std::clamp(place, 0, count - 1);
  const int period = wrap == Wrap::mirror ? 2 * count : count;
  const int within = (place % period + period) % period;
  return within < count ? within : period - 1 - within;
}

/// The least and the most x of a triangle between two values of y. The least is higher if none.
Vec2 span_between(const std::array<Vec2, 3>& corners, float top, float bottom) {
  Vec2 span(INFINITY, -INFINITY);
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec2 from = corners[i];
    const Vec2 to = corners[(i + 1) % 3];
    const auto include = [&](float x) { span = {std::min(span.x, x), std::max(span.y, x)}; };
    if (from.y >= top && from.y <= bottom) include(from.x);
    for (const float y : {top, bottom}) {
      if ((from.y < y) != (to.y < y)) {
        include(glm::mix(from.x, to.x, (y - from.y) / (to.y - from.y)));
      }
    }
  }
  return span;
}

}  // namespace

TexelUse::TexelUse(Size size)
    : mask_{size, std::vector<std::uint8_t>(size.area())},
      budget_(32 * static_cast<double>(size.area()) + 1e7) {}

void TexelUse::add_all() {
  std::ranges::fill(mask_.pixels, 1);
  budget_ = 0;
}

void TexelUse::add(const CookedGeometry& geometry, MeshletRange meshlets, const TextureMap& map) {
  const std::span<const Vec2> uvs =
      geometry.uvs[map.uv_set == 1 && !geometry.uvs[1].empty() ? 1 : 0];
  const glm::mat3x2 transform = uv_transform_of(map);
  const Vec2 size(mask_.size.width, mask_.size.height);
  for (const Meshlet& meshlet : geometry.meshlets.subspan(meshlets.first, meshlets.count)) {
    for (std::uint32_t i = 0; i < meshlet.triangle_count && budget_ > 0; ++i) {
      Corners corners;
      for (std::size_t corner = 0; corner < 3; ++corner) {
        const Vec2 uv =
            uvs.empty() ? Vec2(0) : uvs[geometry.vertex_at(meshlet.first_triangle + i, corner)];
        corners[corner] = transform * Vec3(uv, 1) * size - 0.5f;
      }
      add(corners, map.sampler);
    }
  }
}

void TexelUse::add(const Corners& corners, const Sampler& sampler) {
  const auto& [a, b, c] = corners;
  const Vec2 low = glm::min(a, glm::min(b, c));
  const Vec2 high = glm::max(a, glm::max(b, c));
  if (!(glm::length(a) + glm::length(b) + glm::length(c) < 1e7f)) {
    add_all();
    return;
  }
  const double area = double{high.x - low.x + 2} * (high.y - low.y + 2);
  if (area > 256 && !seen_.insert({a.x, a.y, b.x, b.y, c.x, c.y}).second) return;
  budget_ -= area;
  if (budget_ <= 0) {
    add_all();
    return;
  }
  const Size size = mask_.size;
  for (int y = static_cast<int>(std::floor(low.y)); y <= static_cast<int>(std::ceil(high.y)); ++y) {
    const Vec2 span = span_between(corners, static_cast<float>(y - 1), static_cast<float>(y + 1));
    if (span.x > span.y) continue;
    const int first = static_cast<int>(std::floor(span.x));
    const int last = static_cast<int>(std::ceil(span.y));
    std::uint8_t* row = &mask_.at(0, texel_under(y, size.height, sampler.wrap_v));
    if (first >= 0 && last < size.width) {
      std::fill(row + first, row + last + 1, 1);
    } else {
      for (int x = first; x <= last; ++x) row[texel_under(x, size.width, sampler.wrap_u)] = 1;
    }
  }
}

}  // namespace spinney
