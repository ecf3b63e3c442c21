#pragma once

#include "render/trace/film.hpp"
#include "spinney/render/quality.hpp"

namespace spinney::trace {

/// `Quality::best`: sends paths through each pixel, and develops them into a picture.
class PathTracer {
 public:
  explicit PathTracer(Workers& workers) : workers_(workers) {}

  /// The pixels are good until the next call. If the list is cancelled, they are unfinished.
  [[nodiscard]] std::span<const TracedPixel> draw(const LitWorld& scene, const Tracing& tracing,
                                                  const DrawList& list);

  /// Milliseconds and paths since the last call.
  struct Costs {
    double tracing = 0;
    double denoising = 0;
    std::uint64_t paths = 0;
  };
  Costs take_costs() { return std::exchange(costs_, {}); }

 private:
  /// Paths that each pixel takes in one go.
  struct Round {
    const LitWorld& scene;
    const PathSettings& settings;
    const DrawList& list;
    std::uint64_t seed;
    std::uint32_t stride;  ///< Between the numbers of neighbouring pixels' paths.
    int count;
    double progress_before;
    double share;  ///< Of the progress.
  };

  void start_film(const LitWorld& scene, bool refines);
  void trace_round(const Round& round);
  void trace_pixel(const Round& round, int x, int y);
  void develop(const Look& look, Denoiser denoiser, const DrawList& list);

  Workers& workers_;
  Film film_;
  View view_;  ///< That of the film.
  std::vector<TracedPixel> pixels_;
  Costs costs_;
};

}  // namespace spinney::trace
