#include "viewer/brush.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace spinney::viewer {

std::optional<Brush::Dab> Brush::dab_plants(Field& field, const GroundPoint& place) {
  // A little wider, since rounding can put a new plant just outside the brush.
  const Disc around = {place, radius + 1_cm};
  Dab record = {around};
  field.load(around);
  for (const PlantId& id : field.find(around)) record.plants.push_back(field.plant(id));
  const Scatter scatter = {.density = density,
                           .scale = {0.7, 1.2},
                           .tilt = 3_deg,
                           .color_variation = 0.25,
                           .seed = ++dab_count_};
  const Disc disc = {place, radius};
  if ((tool == Tool::paint ? field.paint(type, disc, scatter) : field.erase(disc)) == 0) {
    return std::nullopt;
  }
  return record;
}

std::optional<Brush::Dab> Brush::dab_ground(Field& field, const GroundPoint& from,
                                            const GroundPoint& to) const {
  constexpr std::size_t channels = 4;
  const double reach = (radius + field.layout().spacing).in_meters();
  const Rectangle around = {glm::min(from, to) - reach, glm::max(from, to) + reach};
  Dab record;
  for (std::size_t first = 0; first < field.layers().size(); first += channels) {
    std::vector<std::size_t> layers(std::min(channels, field.layers().size() - first));
    std::iota(layers.begin(), layers.end(), first);
    record.paint.push_back(field.copy_paint(around, layers));
  }
  const BrushStroke stroke = {.points = {from, to}, .radius = radius, .strength = strength};
  tool == Tool::paint_ground ? field.paint_ground(layer, stroke) : field.unpaint_ground(stroke);
  const bool differs = std::ranges::any_of(record.paint, [&](const SplatMap& before) {
    return field.copy_paint(around, before.layers).weights != before.weights;
  });
  return differs ? std::optional(std::move(record)) : std::nullopt;
}

bool Brush::dab(Field& field, const GroundPoint& place) {
  // A pointer that crosses a ridge jumps to far ground, and should draw no line to it.
  const double longest_line = 64 * field.layout().spacing.in_meters() + 4 * radius.in_meters();
  const GroundPoint last = last_place_.value_or(place);
  const double way = glm::distance(last, place);
  if (last_place_ && way < radius.in_meters() / (is_for_ground() ? 4 : 2)) return false;
  last_place_ = place;
  std::optional<Dab> record = is_for_ground()
                                  ? dab_ground(field, way <= longest_line ? last : place, place)
                                  : dab_plants(field, place);
  if (!record) return false;
  if (std::exchange(is_new_stroke_, false)) strokes_.emplace_back();
  strokes_.back().push_back(std::move(*record));
  if (saved_at_ >= strokes_.size()) saved_at_.reset();
  return true;
}

bool Brush::undo(Field& field) {
  if (strokes_.empty()) return false;
  for (std::vector<Dab>& dabs = strokes_.back(); !dabs.empty(); dabs.pop_back()) {
    const Dab& before = dabs.back();
    if (before.area) field.erase(*before.area);
    field.add(before.plants);
    for (const SplatMap& map : before.paint) field.paint_ground(map);
  }
  strokes_.pop_back();
  is_new_stroke_ = true;
  if (saved_at_ > strokes_.size()) saved_at_.reset();
  return true;
}

}  // namespace spinney::viewer
