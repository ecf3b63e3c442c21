#include "viewer/brush.hpp"

#include <utility>

namespace spinney::viewer {

bool Brush::dab(Field& field, const GroundPoint& place) {
  if (last_place_ && glm::distance(*last_place_, place) < radius.in_meters() / 2) return false;
  last_place_ = place;
  // A little wider, since rounding can put a new plant just outside the brush.
  Dab record = {{place, radius + 1_cm}, {}};
  field.load(record.area);
  for (const PlantId& id : field.find(record.area)) record.before.push_back(field.plant(id));
  const Scatter scatter = {.density = density,
                           .scale = {0.7, 1.2},
                           .tilt = 3_deg,
                           .color_variation = 0.25,
                           .seed = ++dab_count_};
  const Disc disc = {place, radius};
  if ((tool == Tool::paint ? field.paint(type, disc, scatter) : field.erase(disc)) == 0) {
    return false;
  }
  if (std::exchange(is_new_stroke_, false)) strokes_.emplace_back();
  strokes_.back().push_back(std::move(record));
  if (saved_at_ >= strokes_.size()) saved_at_.reset();
  return true;
}

bool Brush::undo(Field& field) {
  if (strokes_.empty()) return false;
  for (std::vector<Dab>& dabs = strokes_.back(); !dabs.empty(); dabs.pop_back()) {
    field.erase(dabs.back().area);
    field.add(dabs.back().before);
  }
  strokes_.pop_back();
  is_new_stroke_ = true;
  if (saved_at_ > strokes_.size()) saved_at_.reset();
  return true;
}

}  // namespace spinney::viewer
