// An à-trous wavelet filter whose weights go by normals, distances and the noise that is left, as
// in Schied and others, "Spatiotemporal Variance-Guided Filtering", 2017. Light is compared over
// patches, as in Rousselle and others, "Adaptive Rendering with Non-Local Means Filtering", 2012.
//
// Each part of the light is filtered alone, so that noisy bounces do not blur sharp shadows. Its
// albedo is filtered with the same weights, and only their ratio is kept, so texture stays sharp.

#include "render/trace/denoiser.hpp"

#include "render/trace/planes.hpp"

namespace spinney::trace {
namespace {

// These were chosen for the least error against converged pictures, indoors and out.

/// Light may differ by its noise for free. Each further variance costs this much of the exponent.
constexpr float light_strictness = 0.4f;
/// One pixel that differs, such as a firefly, counts in a patch up to this many variances.
constexpr float farthest_light = 40;
/// The squared difference of normals that costs 1.
constexpr float normal_tolerance = 0.12f;

constexpr std::array<float, 3> kernel = {1, 0.8f, 0.4f};

constexpr int band_rows = 16;

enum GuidePlane : std::uint8_t {
  guide_normal,
  normal_spread = guide_normal + 3,  ///< Within the pixel.
  guide_distance,
  distance_slope,  ///< What a pixel's step may change it by.
  guide_plane_count,
};

enum LayerPlane : std::uint8_t {
  layer_light,
  layer_albedo = layer_light + 3,
  layer_variance = layer_albedo + 3,  ///< Of the next.
  layer_ratio,                        ///< Of the two luminances.
  layer_plane_count,
};

struct Smoothing {
  int levels = 4;
  /// After a level, neighbours share their noise, so more is left than their weights would say.
  float variance_gain = 1.25f;
  bool drops_fireflies = false;
};

constexpr Smoothing for_glossy_light = {.drops_fireflies = true};
/// Bounced light has little detail to lose, and the eye sees faint blotches in it.
constexpr Smoothing for_indirect_light = {5, 2.2f, true};

/// One part of the light at a pixel, as sums.
struct Noisy {
  LayerSum sum;
  Vec3 albedo;
  Vec3 final_albedo = albedo;  ///< What the filtered ratio is multiplied by.
};

void for_each_band(Size size, Workers& workers, FunctionRef<void(int top, int bottom)> body) {
  workers.for_each(static_cast<std::size_t>((size.height + band_rows - 1) / band_rows),
                   [&](std::size_t band, std::size_t) {
                     const int top = static_cast<int>(band) * band_rows;
                     body(top, std::min(top + band_rows, size.height));
                   });
}

template <class Body>
void for_each_pixel(Size size, Workers& workers, const Body& body) {
  for_each_band(size, workers, [&](int top, int bottom) {
    for (int y = top; y < bottom; ++y) {
      for (int x = 0; x < size.width; ++x) body(x, y);
    }
  });
}

Planes guides_of(const Film& film, Workers& workers) {
  const Size size = film.size;
  const auto distance_at = [&](int x, int y) {
    const FilmPixel& pixel = film.pixels[size.index(std::clamp(x, 0, size.width - 1),
                                                    std::clamp(y, 0, size.height - 1))];
    return pixel.distance / std::max(pixel.surfaces, 1.0f);
  };
  Planes guides;
  guides.reset(size, guide_plane_count);
  for_each_pixel(size, workers, [&](int x, int y) {
    const FilmPixel& pixel = film.pixels[size.index(x, y)];
    const Vec3 normal = pixel.normal / std::max(pixel.surfaces, 1.0f);
    const float distance = distance_at(x, y);
    // The lesser side, since the other may be past an outline.
    const auto slope = [&](int right, int down) {
      return std::min(std::abs(distance_at(x + right, y + down) - distance),
                      std::abs(distance_at(x - right, y - down) - distance));
    };
    guides.add_vector(guide_normal, x, y, normal);
    guides.at(normal_spread, x, y) =
        pixel.surfaces > 0 ? not_negative(1 - glm::dot(normal, normal)) : 0;
    guides.at(guide_distance, x, y) = distance;
    guides.at(distance_slope, x, y) = 3 * (slope(1, 0) + slope(0, 1)) + 0.01f * distance + 1e-30f;
  });
  return guides;
}

class LayerFilter {
 public:
  LayerFilter(const Film& film, const Planes& guides, Workers& workers, const DrawList& list)
      : film_(film), guides_(guides), workers_(workers), list_(list), size_(film.size) {}

  /// Adds the layer's filtered mean to `result`.
  void add(FunctionRef<Noisy(std::size_t)> noisy_at, std::span<Vec3> result,
           Smoothing smoothing = {});

 private:
  /// Returns whether the layer has any light.
  bool load(FunctionRef<Noisy(std::size_t)> noisy_at);
  void drop_fireflies();
  void filter_band(int step, float variance_gain, int top, int bottom);
  void compare_light(int y, glm::ivec2 offset, Columns columns, float* __restrict distances) const;
  void weigh(int y, glm::ivec2 offset, Columns columns, float* __restrict weights) const;

  const Film& film_;
  const Planes& guides_;
  Workers& workers_;
  const DrawList& list_;
  Size size_;
  Planes before_;
  Planes after_;
};

void set_ratio(Planes& planes, int x, int y) {
  planes.at(layer_ratio, x, y) = luminance_of(planes.vector_at(layer_light, x, y)) /
                                 (luminance_of(planes.vector_at(layer_albedo, x, y)) + 1e-6f);
}

/// So that the ratio is defined where a surface is black in a channel and yet has light.
Vec3 padded_albedo(const Vec3& albedo) { return albedo + 1e-3f; }

bool LayerFilter::load(FunctionRef<Noisy(std::size_t)> noisy_at) {
  const float share = 1 / static_cast<float>(film_.paths);
  float brightest = 0;
  for (std::size_t i = 0; i < size_.area(); ++i) {
    brightest = std::max(brightest, glsl::largest(noisy_at(i).sum.light));
  }
  if (brightest == 0) return false;
  before_.reset(size_, layer_plane_count);
  after_.reset(size_, layer_plane_count);
  for_each_pixel(size_, workers_, [&](int x, int y) {
    const Noisy noisy = noisy_at(size_.index(x, y));
    const Vec3 albedo = padded_albedo(noisy.albedo * share);
    // Squares of these must stay finite.
    before_.add_vector(layer_light, x, y, glm::min(noisy.sum.light * share, max_radiance));
    before_.add_vector(layer_albedo, x, y, albedo);
    set_ratio(before_, x, y);
    const float excess = film_.paths == 1 ? 0
                                          : luminance_of(noisy.sum.light) * share *
                                                static_cast<float>(film_.balance);
    const float error = std::min(std::abs(noisy.sum.difference - excess) * share, max_radiance);
    after_.at(0, x, y) = error * error;
    after_.at(1, x, y) = luminance_of(albedo) * luminance_of(albedo);
  });
  // One difference is a poor measure of the noise, so its neighbours' count too.
  constexpr int reach = 2;
  for_each_pixel(size_, workers_, [&](int x, int y) {
    Vec2 sums(0);
    for (int row = std::max(y - reach, 0); row <= std::min(y + reach, size_.height - 1); ++row) {
      for (int column = std::max(x - reach, 0); column <= std::min(x + reach, size_.width - 1);
           ++column) {
        sums += Vec2(after_.at(0, column, row), after_.at(1, column, row));
      }
    }
    before_.at(layer_variance, x, y) =
        std::max(sums.x / sums.y, 0.4f * after_.at(0, x, y) / after_.at(1, x, y));
  });
  return true;
}

/// Two bright paths, one in each half, look like light without noise. So no pixel may be over twice
/// as bright as all of its neighbours.
void LayerFilter::drop_fireflies() {
  for_each_pixel(size_, workers_, [&](int x, int y) {
    float most = 0;
    for (int row = std::max(y - 1, 0); row <= std::min(y + 1, size_.height - 1); ++row) {
      for (int column = std::max(x - 1, 0); column <= std::min(x + 1, size_.width - 1); ++column) {
        if (row != y || column != x) most = std::max(most, before_.at(layer_ratio, column, row));
      }
    }
    const bool is_alone = size_.area() == 1;
    const float share =
        is_alone ? 1 : std::min(2 * most / (before_.at(layer_ratio, x, y) + 1e-30f), 1.0f);
    before_.add_vector(layer_light, x, y, before_.vector_at(layer_light, x, y) * (share - 1));
  });
  for_each_pixel(size_, workers_, [&](int x, int y) { set_ratio(before_, x, y); });
}

/// The squared differences between pixels and those at an offset, in units of their noise.
void LayerFilter::compare_light(int y, glm::ivec2 offset, Columns columns,
                                float* __restrict distances) const {
  y = std::clamp(y, 0, size_.height - 1);
  const int other_y = std::clamp(y + offset.y, 0, size_.height - 1);
  const float* ratio = before_.row(layer_ratio, y);
  const float* variance = before_.row(layer_variance, y);
  const float* other_ratio = before_.row(layer_ratio, other_y);
  const float* other_variance = before_.row(layer_variance, other_y);
#pragma omp simd
  for (int x = columns.first; x < columns.end; ++x) {
    const float difference = ratio[x] - other_ratio[x + offset.x];
    const float noise =
        variance[x] + other_variance[x + offset.x] + 1e-6f * ratio[x] * ratio[x] + 1e-20f;
    distances[x] = lesser(difference * difference / noise, farthest_light);
  }
}

/// Turns the distances of patches into weights, with those of the guides.
void LayerFilter::weigh(int y, glm::ivec2 offset, Columns columns,
                        float* __restrict weights) const {
  const auto own = guides_.rows<guide_plane_count>(y);
  const auto other = guides_.rows<guide_plane_count>(y + offset.y);
  const float length = glm::length(Vec2(offset));
  for (int x = columns.first; x < columns.end; ++x) {
    const int there = x + offset.x;
    float turn = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const float change = own[guide_normal + axis][x] - other[guide_normal + axis][there];
      turn += change * change;
    }
    const float rise =
        (own[guide_distance][x] - other[guide_distance][there]) / (own[distance_slope][x] * length);
    const float distance =
        not_negative(weights[x] - 1) * light_strictness + rise * rise +
        turn / (normal_tolerance + 0.5f * (own[normal_spread][x] + other[normal_spread][there]));
    // Nearly the exponential.
    const float root = not_negative(1 - distance / 4);
    weights[x] = root * root * root * root;
  }
}

/// Over 3 × 3 pixels. The middle one counts most, so that a thin feature is not outvoted.
void mean_of_patches(Columns columns, const float* above, const float* level, const float* below,
                     float* __restrict means) {
  constexpr float middle = 0.15f;
  const auto upright = [&](int x) { return above[x] + level[x] + below[x]; };
  for (int x = columns.first + 1; x < columns.end - 1; ++x) {
    means[x] =
        (upright(x - 1) + upright(x) + upright(x + 1)) * ((1 - middle) / 9) + level[x] * middle;
  }
  for (const int x : {columns.first, columns.end - 1}) means[x] = upright(x) / 3;
}

void LayerFilter::filter_band(int step, float variance_gain, int top, int bottom) {
  const Columns all = {0, size_.width};
  Planes scratch;
  scratch.resize({size_.width, band_rows + 2}, 3);
  enum ScratchPlane : std::uint8_t { distances, weights, totals };
  for (int y = top; y < bottom; ++y) {
    std::copy_n(before_.row(0, y), static_cast<int>(layer_ratio) * size_.width, after_.row(0, y));
    std::fill_n(scratch.row(totals, y - top), size_.width, 1.0f);
  }
  for (int tap = 0; tap < 25; ++tap) {
    const glm::ivec2 place(tap % 5 - 2, tap / 5 - 2);
    const glm::ivec2 offset = place * step;
    const Columns columns = all.within(all.moved(-offset.x));
    if (place == glm::ivec2(0) || glm::abs(place) == glm::ivec2(2) || columns.empty()) continue;
    const float strength = kernel[static_cast<std::size_t>(std::abs(place.x))] *
                           kernel[static_cast<std::size_t>(std::abs(place.y))];
    for (int y = top - 1; y <= bottom; ++y) {
      compare_light(y, offset, columns, scratch.row(distances, y - top + 1));
    }
    for (int y = std::max(top, -offset.y); y < std::min(bottom, size_.height - offset.y); ++y) {
      float* __restrict weight = scratch.row(weights, 0);
      mean_of_patches(columns, scratch.row(distances, y - top), scratch.row(distances, y - top + 1),
                      scratch.row(distances, y - top + 2), weight);
      weigh(y, offset, columns, weight);
      float* __restrict total = scratch.row(totals, y - top);
      for (int x = columns.first; x < columns.end; ++x) total[x] += weight[x] *= strength;
      for (std::size_t plane = 0; plane <= layer_variance; ++plane) {
        if (plane == layer_variance) {
          for (int x = columns.first; x < columns.end; ++x) weight[x] *= weight[x];
        }
        add_products({0, columns.end - columns.first}, weight + columns.first,
                     before_.row(plane, y + offset.y) + columns.first + offset.x,
                     after_.row(plane, y) + columns.first);
      }
    }
  }
  for (int y = top; y < bottom; ++y) {
    for (int x = 0; x < size_.width; ++x) {
      const float share = 1 / scratch.at(totals, x, y - top);
      for (std::size_t plane = 0; plane < layer_variance; ++plane) after_.at(plane, x, y) *= share;
      after_.at(layer_variance, x, y) *= share * share * variance_gain;
      set_ratio(after_, x, y);
    }
  }
}

void LayerFilter::add(FunctionRef<Noisy(std::size_t)> noisy_at, std::span<Vec3> result,
                      Smoothing smoothing) {
  if (!load(noisy_at)) return;
  // With fewer paths, lone bright ones carry much of the light.
  if (smoothing.drops_fireflies && film_.paths >= 8) drop_fireflies();
  for (int level = 0; level < smoothing.levels; ++level) {
    for_each_band(size_, workers_, [&](int top, int bottom) {
      if (!list_.is_cancelled()) {
        run_vectorized([&] { filter_band(1 << level, smoothing.variance_gain, top, bottom); });
      }
    });
    std::swap(before_, after_);
  }
  for_each_pixel(size_, workers_, [&](int x, int y) {
    const std::size_t index = size_.index(x, y);
    const Noisy noisy = noisy_at(index);
    if (noisy.final_albedo == Vec3(0) && noisy.sum.light == Vec3(0)) return;
    result[index] += before_.vector_at(layer_light, x, y) / before_.vector_at(layer_albedo, x, y) *
                     padded_albedo(noisy.final_albedo / static_cast<float>(film_.paths));
  });
}

/// Behind glass and blended surfaces, chance chooses what a path sees, so albedo has noise too.
/// Empty if the picture has none of those.
std::vector<Vec3> steady_albedos(const Film& film, LayerFilter& filter) {
  if (std::ranges::none_of(film.pixels,
                           [](const FilmPixel& pixel) { return pixel.see_through > 0; })) {
    return {};
  }
  std::vector<Vec3> albedos(film.pixels.size());
  filter.add(
      [&](std::size_t i) {
        return Noisy{film.pixels[i].diffuse_albedo, Vec3(static_cast<float>(film.paths))};
      },
      albedos);
  return albedos;
}

/// Of a sum over a pixel's paths. What is over it is left unfiltered, since even a faint weight
/// would spread the sun in a mirror into a blot.
float highlight_limit(const Film& film, float white) {
  std::vector<float> sums(film.pixels.size());
  std::ranges::transform(film.pixels, sums.begin(), [](const FilmPixel& pixel) {
    return glsl::largest(pixel.direct.light + pixel.indirect.light + pixel.glossy.light);
  });
  // The picture may be all far brighter than white, if only its radiance is wanted.
  const auto bright = sums.begin() + static_cast<std::ptrdiff_t>(sums.size() * 19 / 20);
  std::ranges::nth_element(sums, bright);
  return std::max(4 * *bright, white * static_cast<float>(4 * film.paths + 8));
}

}  // namespace

void denoise_reflected_light(const Film& film, float white, Workers& workers, const DrawList& list,
                             std::span<Vec3> result) {
  const Planes guides = guides_of(film, workers);
  LayerFilter filter(film, guides, workers, list);
  const std::span pixels = film.pixels;
  const std::vector<Vec3> steadied = steady_albedos(film, filter);
  const float limit = highlight_limit(film, white);
  for (const auto layer : {&FilmPixel::direct, &FilmPixel::indirect, &FilmPixel::glossy}) {
    const bool is_glossy = layer == &FilmPixel::glossy;
    const auto kept_share = [&](std::size_t i) {
      return limit / std::max(glsl::largest((pixels[i].*layer).light), limit);
    };
    const auto noisy_at = [&](std::size_t i) {
      const FilmPixel& pixel = pixels[i];
      const Vec3 albedo = is_glossy ? pixel.glossy_albedo : pixel.diffuse_albedo.light;
      const float share = kept_share(i);
      return Noisy{{(pixel.*layer).light * share, (pixel.*layer).difference * share},
                   albedo,
                   !is_glossy && pixel.see_through > 0
                       ? steadied[i] * static_cast<float>(film.paths)
                       : albedo};
    };
    filter.add(noisy_at, result,
               layer == &FilmPixel::indirect ? for_indirect_light
                                             : (is_glossy ? for_glossy_light : Smoothing()));
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      result[i] +=
          (pixels[i].*layer).light * ((1 - kept_share(i)) / static_cast<float>(film.paths));
    }
  }
}

void denoise_caught_shadows(const Film& film, Workers& workers, const DrawList& list,
                            std::span<Vec3> result) {
  Planes flat;
  flat.reset(film.size, guide_plane_count);
  for (int y = 0; y < film.size.height; ++y) {
    std::fill_n(flat.row(distance_slope, y), film.size.width, 1.0f);
  }
  LayerFilter(film, flat, workers, list)
      .add([&](std::size_t i) { return Noisy{film.caught[i].shadow, Vec3(film.caught[i].count)}; },
           result);
}

}  // namespace spinney::trace
