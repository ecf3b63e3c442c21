#include "render/trace/path_tracer.hpp"

#include <bit>

#include "core/lap_clock.hpp"
#include "render/trace/denoiser.hpp"
#include "render/trace/open_image_denoise.hpp"

namespace spinney::trace {
namespace {

constexpr int usual_bounces = 16;
constexpr int tile_side = 16;
/// Pixels share one scrambled sequence within squares of this many bits a side.
constexpr int blue_noise_bits = 7;
constexpr std::uint32_t pixel_dimension = 0;

PathSettings settings_for(const Tracing& tracing, int paths, const Look& look) {
  PathSettings settings = {
      .bounces = tracing.bounces.value_or(usual_bounces),
      .texture_blur = std::max(1 / std::sqrt(static_cast<float>(paths)), 0.125f)};
  // A filter would smear a rare bright path into a blotch, and has given up being unbiased anyway.
  if (tracing.denoiser != Denoiser::none) {
    settings.least_roughness = 0.3f;
    settings.unrefracted_pdf = 300;  // A light under 4 degrees across.
    settings.brightest = look.white() * (8 + static_cast<float>(paths) / 4);
  }
  return settings;
}

/// Which half of a round a path is in. An odd one out evens up the rounds before.
float sign_of(int path, int count, int balance) {
  if (count % 2 == 1 && path == count - 1) return balance > 0 ? -1 : 1;
  return path < count / 2 ? 1 : -1;
}

/// Alpha has no colour. So behind glass it takes what all channels pass, and the tint is drawn as
/// it would be over white.
Vec4 over_background(const Vec3& light, const Vec3& escaped, const Look& look) {
  const float least = std::min({escaped.x, escaped.y, escaped.z});
  return {light + (escaped - least) * look.white(), 1 - least};
}

}  // namespace

std::span<const TracedPixel> PathTracer::draw(const LitWorld& scene, const Tracing& tracing,
                                              const DrawList& list) {
  if (tracing.denoiser == Denoiser::open_image_denoise) check_open_image_denoise();
  LapClock clock;
  start_film(scene, tracing.refines);
  const bool is_open_ended = tracing.time || tracing.refines;
  const int wanted =
      std::min(tracing.paths.value_or(tracing.time ? Tracing::max_paths : Tracing::usual_paths),
               Tracing::max_paths - film_.paths);
  const PathSettings settings =
      settings_for(tracing, is_open_ended ? Tracing::usual_paths : wanted, scene.pass->look);
  const auto stride =
      std::bit_ceil(static_cast<std::uint32_t>(is_open_ended ? Tracing::max_paths : wanted));
  const double start = list.progress != nullptr ? list.progress->share() : 0;
  const double allowed_ms = tracing.time ? 1000 * tracing.time->in_seconds() : 0;
  double spent_ms = 0;
  for (int done = 0; done < wanted && !list.is_cancelled();) {
    int count = wanted - done;
    double share_done = 0;
    double share = 1;
    if (tracing.time) {
      // Each round doubles the paths, until that would not fit.
      const double fitting = done == 0 ? 1 : (allowed_ms - spent_ms) / spent_ms * done;
      if (!(fitting >= 1)) break;
      count = static_cast<int>(std::bit_floor(static_cast<unsigned>(
          std::min<double>({fitting, 1.0 * count, std::max(1.0 * done, 1.0)}))));
      share_done = std::max(spent_ms / std::max(allowed_ms, 1e-9), 1.0 * done / wanted);
      share = done == 0 ? 0 : std::min(share_done * count / done, 1 - share_done);
    }
    trace_round({scene, settings, list, tracing.seed, stride, count,
                 start + share_done * list.share, share * list.share});
    done += count;
    spent_ms += clock.lap();
  }
  costs_.tracing += spent_ms;
  if (list.is_cancelled()) {
    film_.size = {};
    return {};
  }
  develop(scene.pass->look, tracing.denoiser, list);
  costs_.denoising += clock.lap();
  return pixels_;
}

void PathTracer::start_film(const LitWorld& scene, bool refines) {
  const View& view = scene.pass->view;
  const Size size = scene.pass->target.size;
  const bool has_catchers =
      std::ranges::any_of(scene.world.materials(), &TracedMaterial::is_catcher);
  if (refines && film_.size == size && view == view_ && film_.caught.empty() != has_catchers) {
    return;
  }
  view_ = view;
  film_.size = size;
  film_.pixels.assign(size.area(), {});
  film_.caught.assign(has_catchers ? size.area() : 0, {});
  film_.paths = film_.balance = 0;
}

void PathTracer::trace_round(const Round& round) {
  const Size size = film_.size;
  const Size tiles = {(size.width + tile_side - 1) / tile_side,
                      (size.height + tile_side - 1) / tile_side};
  workers_.for_each(tiles.area(), [&](std::size_t tile, std::size_t) {
    const int left = static_cast<int>(tile) % tiles.width * tile_side;
    const int top = static_cast<int>(tile) / tiles.width * tile_side;
    for (int y = top; y < std::min(top + tile_side, size.height); ++y) {
      for (int x = left; x < std::min(left + tile_side, size.width); ++x) {
        if (round.list.is_cancelled()) return;
        trace_pixel(round, x, y);
      }
    }
    if (Progress* progress = round.list.progress) {
      progress->advance_to(round.progress_before + round.share * static_cast<double>(tile) /
                                                       static_cast<double>(tiles.area()));
    }
  });
  film_.paths += round.count;
  if (round.count % 2 == 1) film_.balance += static_cast<int>(sign_of(0, 1, film_.balance));
  costs_.paths += size.area() * static_cast<std::size_t>(round.count);
}

void PathTracer::trace_pixel(const Round& round, int x, int y) {
  constexpr int mask = (1 << blue_noise_bits) - 1;
  const std::uint64_t seed = hash_of(round.seed, x >> blue_noise_bits, y >> blue_noise_bits);
  const std::uint32_t first =
      Sampler::morton(x & mask, y & mask) * round.stride + static_cast<std::uint32_t>(film_.paths);
  const std::size_t index = film_.size.index(x, y);
  FilmPixel& pixel = film_.pixels[index];
  const bool shows_sky =
      std::holds_alternative<EnvironmentBackground>(round.scene.pass->look.background);
  for (int path = 0; path < round.count; ++path) {
    const Sampler sampler(first + static_cast<std::uint32_t>(path), seed);
    const Ray ray = round.scene.camera_ray(Vec2(x, y) + sampler.point(pixel_dimension));
    PathLight light = follow_path(round.scene, round.settings, sampler, ray);
    if (shows_sky && light.escaped != Vec3(0)) {
      light.emitted +=
          std::exchange(light.escaped, Vec3(0)) * round.scene.sky.toward(ray.direction).radiance;
    }
    const float sign = sign_of(path, round.count, film_.balance);
    const float clear = 1 - light.fog;
    pixel.emitted += light.emitted * clear;
    pixel.escaped += light.escaped;
    pixel.fog += light.fog;
    pixel.direct.add(light.direct * clear, sign);
    pixel.indirect.add(light.indirect * clear, sign);
    pixel.glossy.add(light.glossy * clear, sign);
    pixel.diffuse_albedo.add(light.diffuse_albedo * clear, sign);
    pixel.glossy_albedo += light.glossy_albedo * clear;
    pixel.normal += light.normal;
    pixel.distance += light.distance;
    pixel.surfaces += light.distance > 0 ? 1 : 0;
    pixel.glass += light.saw_glass ? 1 : 0;
    pixel.see_through += light.saw_glass || light.saw_blended ? 1 : 0;
    if (!light.is_caught) continue;
    CaughtPixel& caught = film_.caught[index];
    ++caught.count;
    caught.shadow.add(Vec3(light.shadow), sign);
    caught.change += Vec4(light.shadow_color - light.total(), luminance_of(light.escaped));
  }
}

void PathTracer::develop(const Look& look, Denoiser denoiser, const DrawList& list) {
  const std::size_t area = film_.size.area();
  const float share = 1 / static_cast<float>(film_.paths);
  std::vector<Vec3> reflected(area);
  std::vector<Vec3> shadows(film_.caught.size());
  if (denoiser == Denoiser::built_in) {
    denoise_reflected_light(film_, look.white(), workers_, list, reflected);
  } else {
    std::ranges::transform(film_.pixels, reflected.begin(), [&](const FilmPixel& pixel) {
      return (pixel.direct.light + pixel.indirect.light + pixel.glossy.light) * share;
    });
    if (denoiser == Denoiser::open_image_denoise) {
      open_image_denoise(film_, workers_.count(), list, reflected);
    }
  }
  if (denoiser != Denoiser::none && !shadows.empty()) {
    denoise_caught_shadows(film_, workers_, list, shadows);
  } else {
    std::ranges::transform(film_.caught, shadows.begin(),
                           [&](const CaughtPixel& caught) { return caught.shadow.light * share; });
  }

  pixels_.resize(area);
  parallel_for_in_chunks(area, 1 << 14, [&](std::size_t i) {
    const FilmPixel& pixel = film_.pixels[i];
    Vec4 radiance =
        over_background(pixel.emitted * share + reflected[i], pixel.escaped * share, look);
    if (!shadows.empty() && film_.caught[i].count > 0) {
      radiance += film_.caught[i].change * (shadows[i].x / film_.caught[i].count);
    }
    radiance = glm::clamp(radiance, Vec4(0), Vec4(Vec3(1e30f), 1));
    // A pixel can be no brighter than its alpha, so a highlight closes the glass.
    const float brightness = glsl::saturate(glsl::largest(Vec3(radiance)) * look.exposure);
    radiance.a = std::max(radiance.a, brightness * pixel.glass * share);
    pixels_[i] = {radiance, pixel.fog * share};
  });
}

}  // namespace spinney::trace
