#pragma once

#include <spinney/physics/drop.hpp>
#include <unordered_map>

#include "assets.hpp"
#include "calls.hpp"

namespace spinney::python {

/// All of a picture's options but its camera.
struct Settings {
  RenderOptions options;
  bool has_ground = false;
  std::optional<Triple> sun;  ///< Azimuth, elevation and lux.
  BorrowedEngine::Kind engine;
};

/// A scene with its assets, which any of Python's threads may use.
///
/// The library's world has +y up. All that the user adds is under one node, the space, which turns
/// the user's world into it. Each added node also has a hidden parent, its carrier, since a matrix
/// with shear takes two transforms.
class Stage {
 public:
  explicit Stage(bool has_z_up);

  // Adding and removing (stage_nodes.cpp). An empty parent is the space.
  Entity add_group(const std::string& name, std::optional<Entity> parent,
                   std::optional<std::uint32_t> label);
  void attach_mesh(Entity node, const Geometry& geometry, const LooseMaterial& material,
                   const py::handle& matrices, const py::handle& colors);
  /// These return the root of the model or the effect.
  Entity attach_model(Entity node, const Model& model, bool is_upright, bool normalizes,
                      bool lights, bool lines, std::optional<float> point_size);
  Entity attach_effect(Entity node, const EffectModel& effect, std::uint32_t seed);
  WorldInstance attach_world(Entity node, Field field, const Setting& setting);
  void attach_light(Entity node, const Light& light, const Triple& position,
                    const Triple& direction);
  void remove(Entity node);

  void set_matrices(const std::vector<Entity>& nodes, const py::handle& matrices);
  [[nodiscard]] Rows matrix(Entity node);
  [[nodiscard]] Rows world_matrix(Entity node);
  [[nodiscard]] std::optional<Entity> parent(Entity node);
  [[nodiscard]] std::vector<Entity> children(std::optional<Entity> node);
  void set_geometry(Entity node, const Geometry& geometry);
  void set_material(Entity node, const LooseMaterial& material);
  void set_instances(Entity node, const py::handle& matrices);
  [[nodiscard]] std::vector<std::uint32_t> instance_ids(Entity node);
  [[nodiscard]] std::pair<Triple, Triple> bounds(std::optional<Entity> node);
  [[nodiscard]] std::vector<PlacedCamera> cameras(Entity node,
                                                  const std::optional<std::array<int, 2>>& sides);
  std::vector<std::string> save(const std::string& path, bool states_up);
  [[nodiscard]] std::size_t shape_hash(Entity node);
  void save_shape(Entity node, const std::string& path, const Triple& scale);

  // Looking (stage_views.cpp).
  /// `arrays` has one for each output by name, with the cameras' pictures one after another.
  std::vector<std::vector<ObjectAnnotation>> render(const std::vector<PlacedCamera>& cameras,
                                                    const py::dict& arrays,
                                                    const Settings& settings,
                                                    const std::vector<Snapshot>& flow_to,
                                                    const py::object& shutter, bool wants_objects);
  /// How far `render` has come. Any thread may read it.
  double share_drawn();
  Snapshot snapshot(const PlacedCamera& camera);
  PlacedCamera orbit(const Orbit& orbit, const std::array<int, 2>& sides);
  py::tuple cast(const py::handle& rays, std::optional<double> far);
  py::bytearray keypoints(const PlacedCamera& camera, std::optional<Entity> node,
                          const py::handle& points, double radius);
  bool drop(const std::vector<Entity>& nodes, DropOptions options);

  /// For a call that is over at once. `work` must not touch Python's objects.
  template <class Work>
  auto with_scene(const Work& work) {
    const std::scoped_lock turn(lock_);
    return work(scene_);
  }
  template <class Work>
  void with_scene_released(const Work& work) {
    run_released([&](Progress&) { work(scene_); }, &lock_);
  }

 private:
  /// What was added to the stores for one mesh.
  struct OwnAssets {
    GeometryId geometry;
    MaterialId material;
    std::vector<TextureId> textures;
  };
  class Extras;
  class Watched;

  void check(Entity node) const;
  [[nodiscard]] std::vector<Entity> all_under(Entity node) const;
  [[nodiscard]] MeshId own_mesh(Entity node) const;
  [[nodiscard]] Transform upright(bool is_upright) const;
  void wear(MeshId mesh, const LooseMaterial& material);
  void take_off_material(OwnAssets& own);
  void set_matrix(Entity node, const DAffine& matrix);

  TicketLock lock_;
  std::mutex watching_;
  const Progress* watched_ = nullptr;
  Assets assets_;
  Scene scene_;
  Entity space_;
  DAffine space_from_world_{1};
  DAffine world_from_space_{1};
  std::unordered_map<Entity, Entity> carriers_;  ///< By the node that each carries.
  std::unordered_map<MeshId, OwnAssets> own_assets_;
};

}  // namespace spinney::python
