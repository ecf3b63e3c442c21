#pragma once

#include <spinney/spinney.hpp>
#include <vector>

namespace spinney::viewer {

/// Paints and erases plants or ground, and remembers how to take that back.
class Brush {
 public:
  enum class Tool : std::uint8_t { none, paint, erase, paint_ground, unpaint_ground };

  void begin_stroke() {
    is_new_stroke_ = true;
    last_place_.reset();
  }
  /// Does nothing unless it has moved on by half of its radius, or on the ground by a quarter.
  /// Returns whether it changed anything.
  bool dab(Field& field, const GroundPoint& place);
  /// Of the last stroke. False if there is none.
  bool undo(Field& field);

  [[nodiscard]] bool is_for_ground() const {
    return tool == Tool::paint_ground || tool == Tool::unpaint_ground;
  }

  [[nodiscard]] bool has_unsaved_edits() const { return saved_at_ != strokes_.size(); }
  void note_save() { saved_at_ = strokes_.size(); }

  Tool tool = Tool::none;
  std::size_t type = 0;
  Length radius = 8_m;
  double density = 0.05;
  std::size_t layer = 0;
  double strength = 1;

 private:
  /// What was there before it.
  struct Dab {
    std::optional<Disc> area{};  ///< Of the plants.
    std::vector<Plant> plants{};
    std::vector<SplatMap> paint{};
  };

  /// These are empty if nothing changed.
  [[nodiscard]] std::optional<Dab> dab_plants(Field& field, const GroundPoint& place);
  [[nodiscard]] std::optional<Dab> dab_ground(Field& field, const GroundPoint& from,
                                              const GroundPoint& to) const;

  std::vector<std::vector<Dab>> strokes_;
  std::optional<std::size_t> saved_at_ = 0;  ///< Empty once undoing has gone back past the save.
  bool is_new_stroke_ = true;
  std::optional<GroundPoint> last_place_;
  std::uint32_t dab_count_ = 0;
};

}  // namespace spinney::viewer
