#pragma once

#include <deque>
#include <map>

#include "foliage/field_data.hpp"
#include "physics/bullet.hpp"

namespace spinney::physics {

enum class HiddenFields : std::uint8_t { are_skipped, count };

/// Colliders for the ground and plants of the cells that dynamic bodies and characters are near.
class Land {
 public:
  /// With a matrix, "world space" below is the simulation's.
  explicit Land(btDynamicsWorld& world, const DAffine& simulation_from_world = DAffine(1),
                HiddenFields hidden = HiddenFields::count)
      : world_(world), simulation_from_world_(simulation_from_world), hidden_(hidden) {}

  /// `reaches` are boxes in world space. Returns whether any land that had colliders has changed.
  bool update(Scene& scene, std::span<const Box> reaches);

  /// From a point to the ground that is over or under it, in world space, as of the last update.
  struct Footing {
    DVec3 way;
    DVec3 up;
  };
  [[nodiscard]] std::optional<Footing> footing_of(const DVec3& point) const;

  [[nodiscard]] std::size_t cell_count() const { return patches_.size(); }

 private:
  struct Site {
    Entity entity;
    FieldData* field;
    DAffine matrix;
    DAffine inverse;
  };

  /// What a cell's colliders were made from.
  struct Source {
    std::uint64_t ground_version = 0;
    std::uint64_t plant_version = 0;
    double spacing = 0;
    DAffine matrix{1};

    bool operator==(const Source&) const = default;
  };

  struct Patch {
    Source source;
    std::deque<Solid> solids;
    std::uint64_t last_use = 0;
  };

  [[nodiscard]] static Source source_of(const Site& site, Square cell);
  /// The box is in the field's space.
  void cover(const Site& site, const Box& box);
  void want(const Site& site, Square cell);
  void add_ground(const Site& site, Square cell, Patch& patch);
  void add_plants(const Site& site, Square cell, Patch& patch);

  btDynamicsWorld& world_;
  DAffine simulation_from_world_;
  HiddenFields hidden_;
  std::vector<Site> sites_;
  std::map<std::pair<Entity, Square>, Patch> patches_;
  std::uint64_t update_count_ = 0;
};

/// Turns the contacts with the ground to its triangles' own normals. Otherwise a body that slides
/// would catch on the edges between them.
void smooth_ground_contacts(btDispatcher& dispatcher);

}  // namespace spinney::physics
