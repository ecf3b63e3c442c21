#include "render/trace/sky.hpp"

#include <bit>

#include "assets/panorama.hpp"
#include "core/parallel.hpp"
#include "render/trace/packed_texels.hpp"

namespace spinney::trace {
namespace {

constexpr Size most_cells = {1024, 512};
/// Cells up to this many times the mean are left to BSDFs.
constexpr double least_peak = 2;

/// Of RGB9E5, before `channel_shifts`.
Channels decoded(std::uint32_t texel) {
  return unshifted_channels<9>(texel) * std::bit_cast<float>(((texel >> 27) + 127 - 24) << 23);
}

float arctangent(float y, float x) {
  const float ratio =
      std::min(std::abs(x), std::abs(y)) / (std::max(std::abs(x), std::abs(y)) + 1e-30f);
  const auto [a, b, c, d, e, f] = arctangent_fit;
  const float square = ratio * ratio;
  const float fourth = square * square;
  const float angle =
      ratio * (a + b * square + fourth * (c + d * square + fourth * (e + f * square)));
  // By signs, since no processor could predict branches here.
  const float in_quadrant = pi_f / 4 + std::copysign(pi_f / 4 - angle, std::abs(y) - std::abs(x));
  return std::copysign(pi_f / 2 - std::copysign(pi_f / 2 - in_quadrant, x), y);
}

/// The inverse of `panorama_direction`.
Vec2 place_of(const Vec3& direction) {
  const float ring = std::sqrt(direction.x * direction.x + direction.z * direction.z);
  return glm::clamp(Vec2(arctangent(direction.z, direction.x) * (0.5f / pi_f) + 0.5f,
                         arctangent(ring, direction.y) * (1 / pi_f)),
                    0.0f, below_one);
}

/// The mean luminance of each cell.
Raster<float> cells_of(const CookedEnvironment& environment) {
  const Size size = environment.panorama_size;
  Raster<float> cells(
      Size{std::min(size.width, most_cells.width), std::min(size.height, most_cells.height)});
  parallel_for_in_chunks(static_cast<std::size_t>(cells.size.height), 16, [&](std::size_t index) {
    const int row = static_cast<int>(index);
    const int top = row * size.height / cells.size.height;
    const int bottom = (row + 1) * size.height / cells.size.height;
    for (int column = 0; column < cells.size.width; ++column) {
      const int left = column * size.width / cells.size.width;
      const int right = (column + 1) * size.width / cells.size.width;
      Channels sum = {};
      for (int y = top; y < bottom; ++y) {
        for (int x = left; x < right; ++x) sum += decoded(environment.texels[size.index(x, y)]);
      }
      cells.at(column, row) = luminance_of(color_of(sum * channel_shifts<9>)) /
                              static_cast<float>((bottom - top) * (right - left));
    }
  });
  return cells;
}

}  // namespace

void Sky::update(const Look& look) {
  environment_ = look.environment_scale > 0 ? look.environment : nullptr;
  scale_ = look.environment_scale;
  own_from_world_ = look.environment_from(glm::mat3(1));
  if (environment_ == nullptr || environment_->version == version_) return;
  make_tables();
  version_ = environment_->version;
}

void Sky::make_tables() {
  const Raster<float> cells = cells_of(*environment_);
  const auto [width, height] = cells.size;
  columns_ = static_cast<std::size_t>(width);
  heights_.clear();
  for (int y = 0; y <= height; ++y) {
    heights_.push_back(static_cast<float>(std::cos(pi * y / height)));
  }
  const auto depth_of = [&](std::size_t row) { return heights_[row] - heights_[row + 1]; };
  double mean = 0;
  for (std::size_t i = 0; i < cells.pixels.size(); ++i) {
    mean += cells.pixels[i] * depth_of(i / columns_);
  }
  const auto floor = static_cast<float>(least_peak * mean / (2 * width));

  row_sums_.resize(static_cast<std::size_t>(height));
  supports_.resize(row_sums_.size());
  cell_sums_.resize(cells.pixels.size());
  parallel_for_in_chunks(row_sums_.size(), 16, [&](std::size_t row) {
    const int y = static_cast<int>(row);
    // Filtering spreads an eighth of a texel into each neighbour.
    const auto upright = [&](int x) {
      return (cells.at(x, std::max(y - 1, 0)) + 6 * cells.at(x, y) +
              cells.at(x, std::min(y + 1, height - 1))) /
             8;
    };
    const std::span sums = std::span(cell_sums_).subspan(row * columns_, columns_);
    for (int x = 0; x < width; ++x) {
      const float spread = (upright(x == 0 ? width - 1 : x - 1) + 6 * upright(x) +
                            upright(x + 1 == width ? 0 : x + 1)) /
                           8;
      sums[static_cast<std::size_t>(x)] = std::max(spread - floor, 0.0f);
    }
    row_sums_[row] = static_cast<float>(make_cumulative(sums)) * depth_of(row);
    supports_[row] = Support::of(sums);
  });
  has_peaks_ = make_cumulative(row_sums_) > 0;
  rows_ = Support::of(row_sums_);
}

Vec3 Sky::radiance_at(const Vec2& place) const {
  const Size size = environment_->panorama_size;
  // Both are one too many, so that they are positive.
  const Vec2 texel = place * Vec2(size.width, size.height) + 0.5f;
  const glm::ivec2 after(texel);
  const Vec2 shares = texel - Vec2(after);
  const std::uint32_t* top = &environment_->texels[size.index(0, std::max(after.y - 1, 0))];
  const std::uint32_t* bottom =
      &environment_->texels[size.index(0, std::min(after.y, size.height - 1))];
  const int left = after.x == 0 ? size.width - 1 : after.x - 1;
  const int right = after.x == size.width ? 0 : after.x;
  return color_of(bilinear(decoded(top[left]), decoded(top[right]), decoded(bottom[left]),
                           decoded(bottom[right]), shares) *
                  (channel_shifts<9> * scale_));
}

float Sky::pdf_of(std::size_t column, std::size_t row) const {
  const float solid_angle =
      2 * pi_f / static_cast<float>(columns_) * (heights_[row] - heights_[row + 1]);
  const float chance = chance_in(row_sums_, row);
  return chance > 0 ? chance * chance_in(sums_of(row), column) / solid_angle : 0;
}

Sky::Value Sky::toward(const Vec3& direction) const {
  if (!shines()) return {};
  const Vec2 place = place_of(own_from_world_ * direction);
  if (!has_peaks_) return {radiance_at(place)};
  const glm::uvec2 counts(columns_, row_sums_.size());
  const glm::uvec2 cell = glm::min(glm::uvec2(place * Vec2(counts)), counts - 1u);
  return {radiance_at(place), pdf_of(cell.x, cell.y)};
}

LightSample Sky::sample(Vec2 point) const {
  const std::size_t row = pick_from(row_sums_, rows_, point.y);
  const std::size_t column = pick_from(sums_of(row), supports_[row], point.x);
  const float u = (static_cast<float>(column) + point.x) / static_cast<float>(columns_);
  const float longitude = (u - 0.5f) * 2 * pi_f;
  const float height = glm::mix(heights_[row], heights_[row + 1], point.y);
  const float ring = std::sqrt(std::max((1 - height) * (1 + height), 0.0f));
  const float pdf = pdf_of(column, row);
  if (!(pdf > 0)) return {};
  return {
      .direction =
          Vec3(ring * std::cos(longitude), height, ring * std::sin(longitude)) * own_from_world_,
      .light =
          radiance_at(glm::min(Vec2(u, arctangent(ring, height) * (1 / pi_f)), below_one)) / pdf,
      .pdf = pdf};
}

}  // namespace spinney::trace
