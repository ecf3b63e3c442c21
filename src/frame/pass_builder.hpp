#pragma once

#include <cstdint>
#include <vector>

#include "draw/draw_list.hpp"
#include "frame/pick_table.hpp"
#include "spinney/scene/scene.hpp"

namespace spinney {

/// Turns a scene into a pass. It keeps its memory, so a steady frame allocates nothing.
class PassBuilder {
 public:
  /// Fills the view, lights, materials, batches and placements of a pass whose target is set.
  /// Throws an error that names the mesh for an id that the stores do not know.
  void build(const Scene& scene, const Assets& assets, const Viewpoint& viewpoint, Layers layers,
             Pass& pass);

  /// What the ids of the last pass stand for.
  [[nodiscard]] const PickTable& pick_table() const { return pick_table_; }

 private:
  /// A placement on its way into a batch.
  struct Candidate {
    const CookedGeometry* geometry = nullptr;
    MeshletRange meshlets{};
    std::uint32_t material = 0;
    int render_order = 0;
    double depth = 0;         ///< Of its origin.
    double center_depth = 0;  ///< Of its geometry's centre.
    Placement placement;
  };

  /// Returns how far the mesh reaches from the eye.
  double add_mesh(const SceneData& scene, const Assets& assets, std::uint32_t mesh, Pass& pass);
  std::uint32_t material_number(const SceneData& scene, const Assets& assets, std::uint32_t mesh,
                                MaterialId id, Pass& pass);
  static void append(Pass& pass, Phase phase, const Candidate& candidate, Side side);
  void add_candidate(Candidate candidate, const Pass& pass);
  void batch_solid(Phase phase, Pass& pass);
  void batch_blended(Pass& pass);

  PickTable pick_table_;
  std::int64_t part_count_ = 0;
  std::vector<std::uint32_t> material_numbers_;  ///< By the store's index.
  std::array<std::vector<Candidate>, phase_count> candidates_;
};

}  // namespace spinney
