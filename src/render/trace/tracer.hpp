#pragma once

#include <memory>

#include "render/list/renderer.hpp"
#include "spinney/render/quality.hpp"

namespace spinney::trace {

/// Draws the traced qualities, and keeps the scene's trees from one picture to the next.
class Tracer {
 public:
  /// To be made and used on the workers, which must outlive it. Throws if Embree cannot be opened.
  explicit Tracer(Workers& workers);
  ~Tracer();

  struct Job {
    /// Its last pass is the colour's. It has no shadow maps, and writes no surfaces.
    const DrawList& list;
    const Pass& world;  ///< From `ListBuilder::world`.
    Quality quality;
    const Tracing& tracing;
    Renderer& rasterizer;  ///< The CPU's.
  };

  void draw(const Job& job);

  /// As `Engine::take_costs`.
  std::vector<StageCost> take_costs();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace spinney::trace
