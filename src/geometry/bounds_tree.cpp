#include "geometry/bounds_tree.hpp"

#include <algorithm>

#include "geometry/spatial_sort.hpp"

namespace spinney {
namespace {

double spread_of(const TreeBox& box) {
  return double{box.half_size.x} + double{box.half_size.y} + double{box.half_size.z};
}

}  // namespace

TreeBox TreeBox::around(const Box& box, float stretch) {
  // Sizes are measured from the centre as it was rounded.
  const Vec3 center = box.center();
  return {.center = center,
          .stretch = stretch,
          .half_size = glm::max(box.max - DVec3(center), DVec3(center) - box.min)};
}

void BoundsTree::insert(std::uint32_t item, Places& places) {
  if (item >= places.size()) places.resize(std::size_t{item} + 1);
  places[item] = static_cast<std::uint32_t>(order_.size());
  order_.push_back(item);
  touch(item, places);
}

void BoundsTree::erase(std::uint32_t item, Places& places) {
  const std::uint32_t last = order_.back();
  touch(item, places);
  touch(last, places);
  order_[places[item]] = last;
  places[last] = places[item];
  order_.pop_back();
}

void BoundsTree::touch_place(std::size_t place) {
  if (levels_.empty() || stale_groups_.size() > levels_[0].size()) is_all_stale_ = true;
  if (!is_all_stale_) stale_groups_.push_back(static_cast<std::uint32_t>(place / fan_out));
}

void BoundsTree::refit(BoxOf box_of, Places& places) {
  // A sort costs some ten full refits, and a tree twice as loose costs less than twice the time.
  constexpr double max_loosening = 2;
  const bool is_new = levels_.empty();
  resize_levels();
  if (!is_new && is_all_stale_) fit_all(box_of);
  if (!is_new && !is_all_stale_) fit_stale(box_of);
  if (is_new || spread_ > max_loosening * sorted_spread_) {
    sort(box_of, places);
    fit_all(box_of);
    sorted_spread_ = spread_;
  }
  stale_groups_.clear();
  is_all_stale_ = false;
}

void BoundsTree::sort(BoxOf box_of, Places& places) {
  std::vector<NumberedPoint> points(order_.size());
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = {box_of(order_[i]).center, order_[i]};
  sort_spatially(points, fan_out);
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    order_[i] = points[i].number;
    places[order_[i]] = i;
  }
}

void BoundsTree::resize_levels() {
  std::size_t level = 0;
  for (std::size_t count = order_.size(); count > (level == 0 ? 0 : 1); ++level) {
    count = (count + fan_out - 1) / fan_out;
    if (level == levels_.size()) levels_.emplace_back();
    for (std::size_t lost = count; level == 0 && lost < levels_[0].size(); ++lost) {
      spread_ -= spread_of(levels_[0][lost]);
    }
    levels_[level].resize(count);
  }
  levels_.resize(level);
}

void BoundsTree::fit_group(std::uint32_t level, std::uint32_t group, BoxOf box_of) {
  Box box;
  float stretch = 0;
  const std::uint32_t first = group * fan_out;
  for (std::uint32_t i = first; i < first + child_count(level, group); ++i) {
    const TreeBox child = level == 0 ? box_of(order_[i]) : levels_[level - 1][i];
    box.include(DVec3(child.center) - DVec3(child.half_size));
    box.include(DVec3(child.center) + DVec3(child.half_size));
    stretch = std::max(stretch, child.stretch);
  }
  const TreeBox fitted = TreeBox::around(box, stretch);
  if (level == 0) spread_ += spread_of(fitted) - spread_of(levels_[0][group]);
  levels_[level][group] = fitted;
}

void BoundsTree::fit_all(BoxOf box_of) {
  spread_ = 0;
  if (!levels_.empty()) std::ranges::fill(levels_[0], TreeBox());
  for (std::uint32_t level = 0; level < levels_.size(); ++level) {
    for (std::uint32_t group = 0; group < levels_[level].size(); ++group) {
      fit_group(level, group, box_of);
    }
  }
}

void BoundsTree::fit_stale(BoxOf box_of) {
  std::ranges::sort(stale_groups_);
  for (std::uint32_t level = 0; level < levels_.size(); ++level) {
    stale_groups_.erase(std::ranges::unique(stale_groups_).begin(), stale_groups_.end());
    for (std::uint32_t& group : stale_groups_) {
      // A group that is gone has still changed its parent.
      if (group < levels_[level].size()) fit_group(level, group, box_of);
      group /= fan_out;
    }
  }
}

}  // namespace spinney
