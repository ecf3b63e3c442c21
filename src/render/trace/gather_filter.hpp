#pragma once

#include <vector>

#include "core/parallel.hpp"
#include "render/trace/planes.hpp"

namespace spinney::trace {

/// Averages samples of light over surfaces, each as far as its own light changes slowly. It never
/// looks at the light itself, so the same samples give the same result wherever they fall in the
/// picture, which is what keeps a film steady.
class GatherFilter {
 public:
  /// The first planes of what is filtered. All planes hold sums over a pixel's samples, so a
  /// pixel may have none.
  enum SignalPlane : std::uint8_t {
    sample_count,
    /// 1 over the pixels that a sample's light stays the same for, such as a penumbra's width.
    nearness,
    support,  ///< The filter's own: about how many pixels this one has taken in.
    first_free_plane,
  };

  /// What tells surfaces apart.
  struct Guide {
    Vec3 position;
    Vec3 normal;
    float pixel;       ///< The side of one there.
    float sharpness;   ///< 1 over the most by which the cosine between two normals may fall.
    bool is_loose;     ///< It is taken together with all that is near, whichever way that faces.
    float hunger = 1;  ///< Multiplies `least_pixels`.
  };

  explicit GatherFilter(Workers& workers) : workers_(workers) {}

  /// `guide_at` returns whether there is a surface. Elsewhere, a signal means nothing afterwards.
  void set_guides(Size size, FunctionRef<bool(int x, int y, Guide&)> guide_at);

  /// Each level doubles the reach, which is 1 pixel at the first. Until a pixel has taken in about
  /// `least_pixels`, it reaches on whatever the nearness, and if need be onto other surfaces.
  void run(Planes& signal, int levels, float least_pixels);

 private:
  void choose_strengths(Planes& signal, int y, int step, float least_pixels);
  void weigh(int y, glm::ivec2 offset, float tent, Columns columns,
             float* __restrict weights) const;
  void filter_row(const Planes& signal, int y, int step, Planes& weights);
  void for_each_row(FunctionRef<void(int y, Planes& scratch)> body);

  Workers& workers_;
  Planes guides_;
  std::vector<Columns> extents_;  ///< Of the surfaces in each row.
  Planes spare_;
  std::vector<Planes> scratches_;  ///< By worker.
};

}  // namespace spinney::trace
