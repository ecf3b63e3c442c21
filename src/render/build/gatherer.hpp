#pragma once

#include <memory>
#include <vector>

#include "effects/mesher.hpp"
#include "render/build/deformer.hpp"
#include "render/build/drawable.hpp"
#include "render/build/material_table.hpp"
#include "render/build/pass_request.hpp"
#include "render/build/plant_lister.hpp"
#include "render/build/terrain_chunks.hpp"
#include "scene/mesh_parts.hpp"

namespace spinney {

/// Flattens a scene into what the camera sees and what may cast a shadow on that.
class Gatherer {
 public:
  struct Job {
    const Scene& scene;
    const Assets& assets;
    const PassRequest& request;
    const View& view;
    const Frustum& frustum;
    bool wants_casters;
    Deformer& deformer;
  };

  /// Throws an error that names the mesh for an id that the stores do not know.
  void gather(const Job& job);

  /// The request's view, for the job. Planes that follow the scene's reach cut nothing off, so
  /// culling can do without them.
  [[nodiscard]] static View open_view(const PassRequest& request);
  /// Likewise for drawing what has been gathered.
  [[nodiscard]] View fitted_view(const PassRequest& request) const;

  [[nodiscard]] std::span<const Drawable> drawables() const { return drawables_; }
  [[nodiscard]] const PlantLister& plants() const { return plants_; }
  [[nodiscard]] std::span<const DrawMaterial> materials() const { return materials_.all(); }

 private:
  void add_mesh(const Job& job, std::uint32_t mesh);
  void add_part(const Job& job, std::uint32_t mesh, const MeshPart& part, Drawable& drawable);
  void add_field(const Job& job, std::uint32_t node, const Field& field);
  void add_effect(const Job& job, std::uint32_t node, const Effect& effect);
  void cull_batch(const Job& job, const BatchedMesh& batch, std::span<Drawable> parts);
  void sort_batch(const Job& job, std::uint32_t mesh, std::size_t first_part);
  [[nodiscard]] std::int64_t next_rank(int render_order);

  std::vector<Drawable> drawables_;
  PartFinder finder_;
  PlantLister plants_;
  TerrainChunks terrain_;
  /// One for each effect of this list, and then those that earlier lists needed.
  std::vector<std::unique_ptr<particles::Mesher>> meshers_;
  std::size_t mesher_count_ = 0;
  MaterialTable materials_;
  double reach_ = 0;  ///< No less than the distance from the eye to any vertex, seen or not.
  double largest_object_ = 0;  ///< No less than the size of any one mesh or instance.
  std::int64_t rank_count_ = 0;
  std::vector<BatchItem> items_;
  std::vector<std::uint32_t> part_of_instance_;
};

}  // namespace spinney
