#pragma once

#include "render/trace/gather_filter.hpp"
#include "render/trace/path.hpp"
#include "spinney/render/quality.hpp"

namespace spinney::trace {

/// The nearest surfaces of one kind at each pixel, and the light that they get.
struct Sheet {
  Size size{};
  std::vector<ShadingPoint> points;
  std::vector<Corrections> corrections;
  std::vector<float> ambient_shares;
  /// By lamp: the share that arrives at each pixel. Empty if each fragment sends its own ray.
  std::vector<std::vector<float>> soft_shadows;
};

/// For a point that the rasterizer found, which is relative to the eye.
[[nodiscard]] Spot spot_of(const LitWorld& scene, const Vec3& position, const Vec3& face_normal,
                           const Vec3& bulge);

/// Finds the light of a sheet's points with few paths, and filters it.
class LightGatherer {
 public:
  struct Job {
    const LitWorld& scene;
    const Tracing& tracing;
    const DrawList& list;
  };

  explicit LightGatherer(Workers& workers) : workers_(workers), filter_(workers) {}

  /// Fills in all but the sheet's size and points. If the list is cancelled, that is unfinished.
  void gather(const Job& job, Sheet& sheet);

 private:
  Workers& workers_;
  GatherFilter filter_;
  Planes wide_;
  Planes aimed_;
};

}  // namespace spinney::trace
