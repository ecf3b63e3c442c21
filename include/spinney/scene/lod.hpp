#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "spinney/core/units.hpp"
#include "spinney/scene/entity.hpp"

namespace spinney {

struct LodLevel {
  Entity node{};
  Length distance{};  ///< It shows from here outward.
  /// From 0 to 1. Once shown, it stays until the eye is this share of its distance nearer.
  double hysteresis = 0;

  bool operator==(const LodLevel&) const = default;
};

/// Levels of detail: nodes of which one shows at a time. `Scene::set_lod` puts them to work.
class Lod {
 public:
  /// It goes after any level at the same distance. Throws for a negative distance, a hysteresis out
  /// of range, or a node that is a level already.
  void add_level(const LodLevel& level);

  /// False if the node is not a level.
  bool remove_level(Entity node);

  /// In order of distance.
  [[nodiscard]] std::span<const LodLevel> levels() const { return levels_; }

  /// The level that shows now. This and the next two are empty if there are no levels.
  [[nodiscard]] std::optional<std::size_t> current_level() const;

  /// The last level whose distance is reached, or the first if none is. It ignores hysteresis.
  [[nodiscard]] std::optional<std::size_t> level_for(Length distance) const;

  /// Chooses the level to show from `distance`, given the level that shows now.
  [[nodiscard]] std::optional<std::size_t> level_from(Length distance, std::size_t shown) const;

  /// Whether `Scene::update_lods` changes its level.
  bool auto_update = true;

 private:
  friend class Scene;

  std::vector<LodLevel> levels_;
  std::size_t current_ = 0;
};

}  // namespace spinney
