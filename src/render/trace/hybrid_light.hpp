#pragma once

#include "render/list/renderer.hpp"
#include "render/trace/gather.hpp"

namespace spinney::trace {

/// `Quality::good`: the light that the rasterizer shades with.
class HybridLight final : public TracedLight {
 public:
  explicit HybridLight(Workers& workers) : gatherer_(workers) {}

  /// Has the rasterizer find what the scene's pass shows, and gathers its light.
  void prepare(const LitWorld& scene, const Tracing& tracing, const DrawList& list,
               Renderer& rasterizer);

  void look_up(const Receivers& receivers, std::span<Corrections> found) const override;
  void find_shadows(std::size_t light, const Receivers& receivers,
                    std::span<float> unshadowed) const override;

 private:
  struct Match {
    const Sheet* sheet = nullptr;  ///< Null if no point is near.
    std::size_t pixel = 0;
  };

  /// The point that is most like a fragment. At an outline, that is a neighbouring pixel's.
  [[nodiscard]] Match match(const Receivers& receivers, std::size_t number) const;
  /// Returns whether there are any.
  bool find_points(bool wants_see_through, const DrawList& list, Renderer& rasterizer,
                   Sheet& sheet);

  const LitWorld* scene_ = nullptr;
  LightGatherer gatherer_;
  Pass pass_;
  /// Of solid surfaces, and of glass and blended ones in front of those.
  std::array<Sheet, 2> sheets_;
  std::size_t sheet_count_ = 0;
};

}  // namespace spinney::trace
