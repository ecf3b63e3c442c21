#pragma once

#include <deque>
#include <map>

#include "foliage/field_data.hpp"
#include "physics/bullet.hpp"

namespace spinney::physics {

/// Colliders for the ground and plants of the cells that dynamic bodies are near.
class Land {
 public:
  explicit Land(btDynamicsWorld& world) : world_(world) {}

  /// `reaches` are boxes in world space. Returns those of them under which the land has changed.
  std::vector<std::size_t> update(Scene& scene, std::span<const Box> reaches);

  [[nodiscard]] std::size_t cell_count() const { return patches_.size(); }

 private:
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
    std::uint64_t last_change = 0;
  };

  /// Returns whether it has changed in this update.
  bool want(Entity entity, Field& field, const DAffine& matrix, Square cell);
  void add_ground(Entity entity, const FieldData& field, Square cell, Patch& patch);
  void add_plants(Entity entity, const FieldData& field, Square cell, Patch& patch);

  btDynamicsWorld& world_;
  std::map<std::pair<Entity, Square>, Patch> patches_;
  std::uint64_t update_count_ = 0;
};

}  // namespace spinney::physics
