#pragma once

#include <spinney/spinney.hpp>
#include <vector>

namespace spinney::viewer {

/// Paints and erases plants, and remembers how to take that back.
class Brush {
 public:
  enum class Tool : std::uint8_t { none, paint, erase };

  void begin_stroke() {
    is_new_stroke_ = true;
    last_place_.reset();
  }
  /// Does nothing unless it has moved on by half of its radius. Returns whether it changed any
  /// plant.
  bool dab(Field& field, const GroundPoint& place);
  /// Of the last stroke. False if there is none.
  bool undo(Field& field);

  [[nodiscard]] bool has_unsaved_edits() const { return saved_at_ != strokes_.size(); }
  void note_save() { saved_at_ = strokes_.size(); }

  Tool tool = Tool::none;
  std::size_t type = 0;
  Length radius = 8_m;
  double density = 0.05;

 private:
  struct Dab {
    Disc area;
    std::vector<Plant> before;
  };

  std::vector<std::vector<Dab>> strokes_;
  std::optional<std::size_t> saved_at_ = 0;  ///< Empty once undoing has gone back past the save.
  bool is_new_stroke_ = true;
  std::optional<GroundPoint> last_place_;
  std::uint32_t dab_count_ = 0;
};

}  // namespace spinney::viewer
