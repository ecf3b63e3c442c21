// Depth of field and motion blur: Haeberli and Akeley, "The Accumulation Buffer", 1990.

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "core/srgb.hpp"
#include "engine/view_job.hpp"
#include "render/cpu/cpu_renderer.hpp"

namespace spinney {
namespace {

constexpr std::size_t pixels_a_run = 1 << 14;

/// Evenly over a disc of radius 1, with their mean at its centre: Vogel's spiral. They come in an
/// order that has nothing to do with their place, since their moments come in order.
std::vector<glm::dvec2> aperture_points(int count) {
  const double golden_angle = pi * (3 - std::sqrt(5.0));
  std::vector<std::pair<double, glm::dvec2>> spiral;
  glm::dvec2 mean(0);
  for (int i = 0; i < count; ++i) {
    const glm::dvec2 point = std::sqrt((i + 0.5) / count) *
                             glm::dvec2(std::cos(golden_angle * i), std::sin(golden_angle * i));
    spiral.emplace_back(glm::fract(i * std::numbers::sqrt2), point);
    mean += point / static_cast<double>(count);
  }
  std::ranges::sort(spiral, {}, [](const auto& entry) { return entry.first; });
  std::vector<glm::dvec2> points(spiral.size());
  std::ranges::transform(spiral, points.begin(),
                         [&](const auto& entry) { return entry.second - mean; });
  return points;
}

/// The pictures divide the paths and the time among themselves, and each has its own noise.
Tracing share_of(Tracing tracing, std::size_t picture, int count) {
  if (tracing.paths || !tracing.time) {
    tracing.paths = (tracing.paths.value_or(Tracing::usual_paths) + count - 1) / count;
  }
  if (tracing.time) tracing.time = *tracing.time / static_cast<double>(count);
  tracing.seed =
      static_cast<std::uint32_t>(hash_of(tracing.seed, static_cast<std::int64_t>(picture)));
  tracing.refines = false;
  return tracing;
}

template <class Value, class Decode>
void add_share(std::span<const Value> picture, float share, const Decode& decode,
               std::span<Vec4> sums) {
  parallel_for_in_chunks(picture.size(), pixels_a_run,
                         [&](std::size_t i) { sums[i] += decode(picture[i]) * share; });
}

}  // namespace

// Radiance is averaged before tone mapping, so that a highlight stays bright when it is spread. Fog
// is never tone mapped, so with fog the finished pictures are averaged instead.
void draw_blurred(EngineState& state, Scene& scene, const Assets& assets,
                  const RenderOptions& options, const CameraChoice& camera,
                  const RenderBuffers& buffers, double share) {
  const std::size_t area = options.size.area();
  const bool averages_color = scene.fog() && !buffers.color.empty();
  const bool averages_radiance = !averages_color || !buffers.radiance.empty();
  std::vector<Pixel> color(averages_color ? area : 0);
  std::vector<Vec4> radiance(averages_radiance ? area : 0);
  std::vector<Vec4> mean_color(color.size());
  std::vector<Vec4> mean_radiance(radiance.size());

  const DepthOfField lens = options.depth_of_field.value_or(DepthOfField());
  const std::vector<glm::dvec2> points = aperture_points(options.blur_samples);
  const double count = options.blur_samples;
  Look look;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::optional<Viewpoint> moved =
        options.shutter ? options.shutter((static_cast<double>(i) + 0.5) / count - 0.5)
                        : std::nullopt;
    std::unique_lock<std::mutex> lock;
    ViewJob job = prepare_view(state, scene, assets, options, moved ? *moved : camera,
                               {.color = color, .radiance = radiance}, lock);
    job.eye_offset = points[i] * (lens.aperture.in_meters() / 2);
    job.focus = lens.focus.in_meters();
    job.request.share = share / count;
    if (options.quality == Quality::best) {
      job.request.tracing = share_of(options.tracing, i, options.blur_samples);
    }
    look = job.request.look;
    if (!averages_color && std::holds_alternative<Color>(look.background)) {
      job.request.look.background = TransparentBackground();  // It is not tone mapped either.
    }
    draw_view(state, job);
    add_share<Pixel>(color, static_cast<float>(1 / count), SrgbDecoder(), mean_color);
    add_share<Vec4>(radiance, static_cast<float>(1 / count), std::identity(), mean_radiance);
  }

  const Color* backdrop = averages_color ? nullptr : std::get_if<Color>(&look.background);
  const Vec4 behind = backdrop != nullptr ? Vec4(to_vector(*backdrop) * look.white(), 1) : Vec4(0);
  parallel_for_runs(area, pixels_a_run, [&](std::size_t first, std::size_t end) {
    if (!buffers.color.empty()) {
      cpu::develop(
          averages_color ? Look() : look,
          std::span(averages_color ? mean_color : mean_radiance).subspan(first, end - first),
          buffers.color.subspan(first, end - first));
    }
    for (std::size_t i = first; i < end && !buffers.radiance.empty(); ++i) {
      buffers.radiance[i] = mean_radiance[i] + behind * (1 - mean_radiance[i].a);
    }
  });
}

}  // namespace spinney
