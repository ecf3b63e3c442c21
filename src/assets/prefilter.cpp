// The radiance half of the split sum in Karis, "Real Shading in Unreal Engine 4", 2013. Random
// samples leave speckles round a sun, so the integral is summed over a cut through a quadtree of
// the panorama, fine near the lobe and coarse away from it, as in Walter et al., "Lightcuts", 2005.

#include "assets/prefilter.hpp"

#include <algorithm>
#include <array>

#include "assets/panorama.hpp"
#include "core/parallel.hpp"

namespace spinney {
namespace {

constexpr int fewest_rows = 8;

/// Texels along a side of the squares that share one cut.
constexpr int block_side = 4;
constexpr std::size_t block_texels = std::size_t{block_side} * block_side;

/// A patch is split while it is wider than this share of its distance from the lobe.
constexpr float opening = 0.4f;

/// The mean of what a texel of a smaller grid covers, or the nearest pixel for a larger grid.
Vec3 mean_radiance(const Raster<Vec3>& panorama, Size finest_patches, int x, int y) {
  const auto covered = [](int index, int from, int to) {
    const int first = index * to / from;
    return glm::ivec2(first, glm::max((index + 1) * to / from, first + 1));
  };
  const glm::ivec2 columns = covered(x, finest_patches.width, panorama.size.width);
  const glm::ivec2 rows = covered(y, finest_patches.height, panorama.size.height);
  Vec3 sum(0);
  for (int row = rows[0]; row < rows[1]; ++row) {
    for (int column = columns[0]; column < columns[1]; ++column) sum += panorama.at(column, row);
  }
  return sum / static_cast<float>((rows[1] - rows[0]) * (columns[1] - columns[0]));
}

/// A box filter, so that a small sun is not missed between the texels of the mirror level.
Raster<Vec3> shrunk(const Raster<Vec3>& picture, int factor) {
  const Size size = {picture.size.width / factor, picture.size.height / factor};
  Raster<Vec3> small{size, std::vector<Vec3>(size.area(), Vec3(0))};
  const float share = 1 / static_cast<float>(factor * factor);
  for (int y = 0; y < size.height * factor; ++y) {
    for (int x = 0; x < size.width * factor; ++x) {
      small.at(x / factor, y / factor) += picture.at(x, y) * share;
    }
  }
  return small;
}

Vec3 radiance_toward(const Raster<Vec3>& panorama, const Vec3& direction) {
  const Size size = panorama.size;
  const Vec2 point = Vec2(std::atan2(direction.z, direction.x) / (2 * pi_f) + 0.5f,
                          std::acos(std::clamp(direction.y, -1.0f, 1.0f)) / pi_f) *
                         Vec2(size.width, size.height) -
                     0.5f;
  const glm::ivec2 corner(glm::floor(point));
  const Vec2 weight = glm::fract(point);
  const auto along_row = [&](int y) {
    y = std::clamp(y, 0, size.height - 1);
    return glm::mix(panorama.at((corner.x + size.width) % size.width, y),
                    panorama.at((corner.x + 1) % size.width, y), weight.x);
  };
  return glm::mix(along_row(corner.y), along_row(corner.y + 1), weight.y);
}

}  // namespace

std::vector<Vec3> mirror_level(const Raster<Vec3>& panorama, int side) {
  const int factor = std::min(panorama.size.width, panorama.size.height) / side;
  if (factor > 1) return mirror_level(shrunk(panorama, factor), side);
  Raster<Vec3> map{{side, side}, std::vector<Vec3>(Size{side, side}.area())};
  parallel_for(static_cast<std::size_t>(side), [&](std::size_t row) {
    const auto y = static_cast<int>(row);
    for (int x = 0; x < side; ++x) {
      map.at(x, y) = radiance_toward(panorama, octahedral_direction(x, y, side));
    }
  });
  return std::move(map.pixels);
}

/// Where the lobes of one block's texels point, and how wide they are, in radians.
struct Prefilter::Lobe {
  Vec3 center;
  float spread;
  float width;
};

Prefilter::Prefilter(const Raster<Vec3>& panorama, Size finest_patches) {
  Raster<Patch> finest{finest_patches, std::vector<Patch>(finest_patches.area())};
  const Vec2 step = 1.0f / Vec2(finest_patches.width, finest_patches.height);
  parallel_for(static_cast<std::size_t>(finest_patches.height), [&](std::size_t row) {
    const auto y = static_cast<int>(row);
    for (int x = 0; x < finest_patches.width; ++x) {
      const Vec2 point = (Vec2(x, y) + 0.5f) * step;
      const float solid_angle = 2 * pi_f * pi_f * step.x * step.y * std::sin(point.y * pi_f);
      finest.at(x, y) = {panorama_direction(point.x, point.y), solid_angle,
                         mean_radiance(panorama, finest_patches, x, y) * solid_angle};
    }
  });
  levels_.push_back(std::move(finest));

  while (levels_.back().size.height > fewest_rows) {
    const Raster<Patch>& finer = levels_.back();
    const Size size = {finer.size.width / 2, finer.size.height / 2};
    Raster<Patch> level{size, std::vector<Patch>(size.area())};
    for (int y = 0; y < finer.size.height; ++y) {
      for (int x = 0; x < finer.size.width; ++x) {
        const Patch& child = finer.at(x, y);
        Patch& parent = level.at(x / 2, y / 2);
        // The small term gives a black patch its geometric centre.
        const float brightness =
            child.flux.r + child.flux.g + child.flux.b + 1e-8f * child.solid_angle;
        parent.direction += child.direction * brightness;
        parent.solid_angle += child.solid_angle;
        parent.flux += child.flux;
      }
    }
    for (Patch& patch : level.pixels) patch.direction = glm::normalize(DVec3(patch.direction));
    levels_.push_back(std::move(level));
  }
}

void Prefilter::choose_patches(const Lobe& lobe, std::size_t level, int x, int y,
                               std::vector<Patch>& chosen) const {
  const Patch& patch = levels_[level].at(x, y);
  const float width = pi_f / static_cast<float>(levels_[level].size.height);
  const float distance = glm::max(glm::distance(patch.direction, lobe.center) - lobe.spread, 0.0f);
  if (level == 0 || width <= opening * (distance + lobe.width)) {
    chosen.push_back(patch);
    return;
  }
  for (int child = 0; child < 4; ++child) {
    choose_patches(lobe, level - 1, 2 * x + child % 2, 2 * y + child / 2, chosen);
  }
}

void Prefilter::blur_block(int left, int top, int side, float roughness,
                           std::vector<Patch>& scratch, std::span<Vec3> map) const {
  using Row = std::array<float, block_texels>;
  const auto texel_at = [&](std::size_t i) {
    return glm::ivec2(left + static_cast<int>(i) % block_side,
                      top + static_cast<int>(i) / block_side);
  };
  std::array<Row, 3> directions{};
  Box spanned;
  for (std::size_t i = 0; i < block_texels; ++i) {
    const Vec3 direction = octahedral_direction(texel_at(i).x, texel_at(i).y, side);
    directions[0][i] = direction.x;
    directions[1][i] = direction.y;
    directions[2][i] = direction.z;
    spanned.include(direction);
  }

  const float alpha = roughness * roughness;
  const Lobe lobe{spanned.center(), static_cast<float>(glm::length(spanned.size()) / 2), alpha};
  scratch.clear();
  for (int y = 0; y < levels_.back().size.height; ++y) {
    for (int x = 0; x < levels_.back().size.width; ++x) {
      choose_patches(lobe, levels_.size() - 1, x, y, scratch);
    }
  }

  std::array<Row, 4> sums{};
  for (const Patch& patch : scratch) {
    for (std::size_t i = 0; i < block_texels; ++i) {
      const float cosine = patch.direction.x * directions[0][i] +
                           patch.direction.y * directions[1][i] +
                           patch.direction.z * directions[2][i];
      // GGX at the half vector, whose squared cosine is (1 + cosine) / 2, times the cosine where
      // that is positive. Constant factors cancel in the division below.
      const float spread = (1 - cosine) + (1 + cosine) * alpha * alpha;
      const float weight = (cosine + std::abs(cosine)) / (spread * spread);
      sums[0][i] += weight * patch.flux.r;
      sums[1][i] += weight * patch.flux.g;
      sums[2][i] += weight * patch.flux.b;
      sums[3][i] += weight * patch.solid_angle;
    }
  }
  for (std::size_t i = 0; i < block_texels; ++i) {
    map[Size{side, side}.index(texel_at(i).x, texel_at(i).y)] =
        Vec3(sums[0][i], sums[1][i], sums[2][i]) / sums[3][i];
  }
}

std::vector<Vec3> Prefilter::blur(int side, float roughness) const {
  std::vector<Vec3> map(Size{side, side}.area());
  parallel_for(static_cast<std::size_t>(side / block_side), [&](std::size_t row) {
    std::vector<Patch> scratch;
    for (int left = 0; left < side; left += block_side) {
      blur_block(left, static_cast<int>(row) * block_side, side, roughness, scratch, map);
    }
  });
  return map;
}

}  // namespace spinney
