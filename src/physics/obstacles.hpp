#pragma once

#include <deque>

#include "physics/land.hpp"
#include "physics/scene_faces.hpp"

namespace spinney::physics {

/// All that stays fixed in a drop, in the simulation's space. A mesh gets a collider only once
/// something comes near it, since most of a large scene is never touched.
class Obstacles {
 public:
  /// `moving` are the nodes whose meshes, and those under them, are left out.
  Obstacles(btDynamicsWorld& world, Scene& scene, const Assets& assets,
            std::span<const Entity> moving, const DAffine& simulation_from_world, const DVec3& up,
            std::optional<double> floor);

  /// Makes sure of the colliders in these boxes.
  void cover(std::span<const Box> reaches);
  /// The height of the first place, from `center` up, where a sphere is clear of everything and
  /// inside nothing.
  [[nodiscard]] double clear_height(DVec3 center, double radius);
  /// Whether there is nothing left for what is at this height to land on.
  [[nodiscard]] bool is_below_all(double height) const;

 private:
  struct Waiting {
    std::uint32_t mesh;
    Box box;
  };

  void for_each_part(std::uint32_t mesh, FunctionRef<void(const PlacedPart&)> visit) const;
  void cover_meshes(const Box& box);
  void add_solids(std::span<const Face> faces);
  /// How far up it is to the outside of what the point is in, or 0.
  [[nodiscard]] double depth_inside(const DVec3& point);

  btDynamicsWorld& world_;
  Scene& scene_;
  const Assets& assets_;
  DAffine simulation_from_world_;
  DVec3 up_;
  std::optional<double> floor_;
  std::vector<Waiting> meshes_;
  Box all_meshes_;
  Box covered_;  ///< Every part that reaches into it has a collider.
  std::deque<Solid> solids_;
  Land land_;
};

}  // namespace spinney::physics
