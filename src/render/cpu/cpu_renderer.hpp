#pragma once

#include <memory>
#include <vector>

#include "core/parallel.hpp"
#include "render/cpu/counters.hpp"
#include "render/cpu/raster/bins.hpp"
#include "render/list/renderer.hpp"

namespace spinney::cpu {

struct Tile;

/// Exposes, tone maps and encodes premultiplied radiance, over the look's background if that is a
/// colour.
void develop(const Look& look, std::span<const Vec4> radiance, std::span<Pixel> pixels);

/// Draws on the CPU: bins in parallel, then finishes one tile at a time on each worker. Its memory
/// grows to fit the largest frame so far.
class CpuRenderer final : public Renderer {
 public:
  /// The workers must outlive it. Without culling, every triangle is transformed, clipped and
  /// binned, and nothing is skipped as hidden; tests hold the two pictures against each other.
  explicit CpuRenderer(Workers& workers, bool culls = true);
  ~CpuRenderer() override;

  std::shared_ptr<Fence> draw(const DrawList& list) override;

  [[nodiscard]] bool draws_every_output() const override { return true; }
  std::vector<StageCost> take_costs() override;

  /// Since the costs were last taken.
  [[nodiscard]] Counters counters() const { return (Costs(pictures_) += shadows_).counters; }

 private:
  void bin(const DrawList& list, std::size_t index, BinnedPass& pass, Costs& costs);
  /// `share` is the pass's part of the list's progress.
  void draw_tiles(const DrawList& list, const BinnedPass& pass, double share, Costs& costs);

  Workers& workers_;
  bool culls_;
  BinnedPass pass_;
  Intermediates intermediates_;
  std::vector<BinJob> jobs_;
  std::vector<std::unique_ptr<Tile>> tiles_;  ///< One for each worker, made when first needed.
  Costs shadows_;
  Costs pictures_;
};

}  // namespace spinney::cpu
