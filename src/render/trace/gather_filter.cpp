// Dammertz and others, "Edge-Avoiding À-Trous Wavelet Transform for Fast Global Illumination
// Filtering", 2010. Its levels add up to a tent, which weighs each sample of an interleaved pattern
// alike. The reach follows Ward's harmonic mean distance, from irradiance caching.

#include "render/trace/gather_filter.hpp"

namespace spinney::trace {
namespace {

enum GatherGuide : std::uint8_t {
  at_position,
  at_normal = at_position + 3,
  per_pixel = at_normal + 3,  ///< 1 over a pixel's side, or 0 where there is no surface.
  at_sharpness,
  at_presence,
  is_always_loose,
  at_hunger,

  // These change from level to level.

  at_need,       ///< From 0 to 1: how far its support falls short.
  at_strength,   ///< How far its own light allows this level.
  at_looseness,  ///< How far it takes in other surfaces.
  gather_guide_count,
};

constexpr int rows_a_job = 8;
constexpr std::size_t tap_count = 8;

using TapRows = std::array<const float*, tap_count>;

/// Each pixel itself has a weight of 1, and `shares` is 1 over all of its weights.
void weighted_means(Columns columns, TapRows weights,
                    std::array<std::ptrdiff_t, tap_count> distances, const float* shares,
                    const float* values, float* __restrict means) {
  TapRows others{};
  for (std::size_t tap = 0; tap < tap_count; ++tap) others[tap] = values + distances[tap];
#pragma omp simd
  for (int x = columns.first; x < columns.end; ++x) {
    const auto pair = [&](std::size_t tap) {
      return weights[tap][x] * others[tap][x] + weights[tap + 1][x] * others[tap + 1][x];
    };
    means[x] = (values[x] + (pair(0) + pair(2)) + (pair(4) + pair(6))) * shares[x];
  }
}

}  // namespace

void GatherFilter::for_each_row(FunctionRef<void(int, Planes&)> body) {
  const Size size = guides_.size();
  workers_.for_each(static_cast<std::size_t>((size.height + rows_a_job - 1) / rows_a_job),
                    [&](std::size_t job, std::size_t worker) {
                      const int top = static_cast<int>(job) * rows_a_job;
                      for (int y = top; y < std::min(top + rows_a_job, size.height); ++y) {
                        body(y, scratches_[worker]);
                      }
                    });
}

void GatherFilter::set_guides(Size size, FunctionRef<bool(int, int, Guide&)> guide_at) {
  guides_.reset(size, gather_guide_count);
  scratches_.resize(workers_.count());
  for (Planes& scratch : scratches_) scratch.resize({size.width, 1}, tap_count + 1);
  extents_.resize(static_cast<std::size_t>(size.height));
  for_each_row([&](int y, Planes&) {
    Columns extent = {size.width, 0};
    for (int x = 0; x < size.width; ++x) {
      Guide guide{};
      if (!guide_at(x, y, guide)) continue;
      extent = {std::min(extent.first, x), x + 1};
      guides_.add_vector(at_position, x, y, guide.position);
      guides_.add_vector(at_normal, x, y, guide.normal);
      guides_.at(per_pixel, x, y) = 1 / guide.pixel;
      guides_.at(at_sharpness, x, y) = guide.sharpness;
      guides_.at(at_presence, x, y) = 1;
      guides_.at(is_always_loose, x, y) = guide.is_loose ? 1 : 0;
      guides_.at(at_hunger, x, y) = guide.hunger;
    }
    extents_[static_cast<std::size_t>(y)] = extent;
  });
}

void GatherFilter::choose_strengths(Planes& signal, int y, int step, float least_pixels) {
  const Columns extent = extents_[static_cast<std::size_t>(y)];
  if (extent.empty()) return;
  if (step == 1) std::fill_n(signal.row(support, y), guides_.size().width, 1.0f);
  const float* counts = signal.row(sample_count, y);
  const float* sums = signal.row(nearness, y);
  const float* supports = signal.row(support, y);
  const float* hungers = guides_.row(at_hunger, y);
  const float* always = guides_.row(is_always_loose, y);
  float* needs = guides_.row(at_need, y);
  float* strengths = guides_.row(at_strength, y);
  float* loosenesses = guides_.row(at_looseness, y);
  const auto length = static_cast<float>(step);
  const float per_expected = 3 / (length * length);
  for (int x = extent.first; x < extent.end; ++x) {
    needs[x] = lesser(not_negative(2 - 2 * supports[x] / (least_pixels * hungers[x] + 1e-9f)), 1);
  }
  for (int x = extent.first; x < extent.end; ++x) {
    strengths[x] = lesser(not_negative((counts[x] + 1e-9f) / (sums[x] * length + 1e-12f) - 1), 1);
  }
  // It has found far fewer like it than lie on a flat surface.
  for (int x = extent.first; x < extent.end; ++x) {
    loosenesses[x] = greater(always[x], needs[x] * not_negative(1 - supports[x] * per_expected));
  }
}

void GatherFilter::weigh(int y, glm::ivec2 offset, float tent, Columns columns,
                         float* __restrict weights) const {
  const auto own = guides_.rows<gather_guide_count>(y);
  const auto other = guides_.rows<gather_guide_count>(y + offset.y);
  // In pixels: how far off the plane a neighbour may be, and how far away if it is loose.
  const float length = glm::length(Vec2(offset));
  const float per_height = 1 / (1.5f + 0.3f * length);
  const float per_squared = 1 / ((12 + 6 * length) * (12 + 6 * length));
  for (int x = columns.first; x < columns.end; ++x) {
    const int there = x + offset.x;
    const auto way = [&](std::size_t axis) {
      return other[at_position + axis][there] - own[at_position + axis][x];
    };
    const auto alike = [&](std::size_t axis) {
      return own[at_normal + axis][x] * other[at_normal + axis][there];
    };
    const float scale = own[per_pixel][x];
    const float height = (own[at_normal][x] * way(0) + own[at_normal + 1][x] * way(1) +
                          own[at_normal + 2][x] * way(2)) *
                         scale;
    const float squared = (way(0) * way(0) + way(1) * way(1) + way(2) * way(2)) * scale * scale;
    const float strict =
        not_negative(1 - (1 - alike(0) - alike(1) - alike(2)) * own[at_sharpness][x]) *
        not_negative(1 - std::abs(height) * per_height);
    // Far foliage is all outlines, and would find no neighbour near enough.
    const float loose = own[at_looseness][x] *
                        greater(1 - squared * per_squared, 0.2f * other[is_always_loose][there]);
    const float strength =
        greater(own[at_need][x], lesser(own[at_strength][x], other[at_strength][there]));
    weights[x] = greater(strict, loose) * strength * (tent * other[at_presence][there]);
  }
}

void GatherFilter::filter_row(const Planes& signal, int y, int step, Planes& weights) {
  const Columns extent = extents_[static_cast<std::size_t>(y)];
  if (extent.empty()) return;
  const Size size = signal.size();
  weights.clear_row(0);
  // A tap without weight reads the pixel itself, so that one loop serves all.
  std::array<std::ptrdiff_t, tap_count> distances{};
  for (std::size_t tap = 0; tap < tap_count; ++tap) {
    const int place = static_cast<int>(tap + tap / 4);
    const glm::ivec2 offset = glm::ivec2(place % 3 - 1, place / 3 - 1) * step;
    const int other = y + offset.y;
    if (other < 0 || other >= size.height) continue;
    const Columns columns =
        extent.within(extents_[static_cast<std::size_t>(other)].moved(-offset.x));
    if (columns.empty()) continue;
    weigh(y, offset, place % 2 == 1 ? 0.5f : 0.25f, columns, weights.row(tap, 0));
    distances[tap] = signal.row(0, other) - signal.row(0, y) + offset.x;
  }

  const auto taps = weights.rows<tap_count>(0);
  float* __restrict shares = weights.row(tap_count, 0);
  std::fill(shares + extent.first, shares + extent.end, 1.0f);
  for (const float* tap : taps) {
    for (int x = extent.first; x < extent.end; ++x) shares[x] += tap[x];
  }
  for (int x = extent.first; x < extent.end; ++x) shares[x] = 1 / shares[x];
  for (std::size_t plane = 0; plane < signal.count(); ++plane) {
    weighted_means(extent, taps, distances, shares, signal.row(plane, y), spare_.row(plane, y));
  }
  float* supports = spare_.row(support, y);
  for (int x = extent.first; x < extent.end; ++x) supports[x] /= shares[x];
}

void GatherFilter::run(Planes& signal, int levels, float least_pixels) {
  spare_.reset(signal.size(), signal.count());
  for (int step = 1; step < 1 << levels; step *= 2) {
    for_each_row([&](int y, Planes&) {
      run_vectorized([&] { choose_strengths(signal, y, step, least_pixels); });
    });
    for_each_row([&](int y, Planes& scratch) {
      run_vectorized([&] { filter_row(signal, y, step, scratch); });
    });
    std::swap(signal, spare_);
  }
}

}  // namespace spinney::trace
