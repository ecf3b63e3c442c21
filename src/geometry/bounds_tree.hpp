#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/function_ref.hpp"
#include "spinney/core/math.hpp"

namespace spinney {

/// A box that can bound instances whatever they draw: it is around their origins, and a geometry
/// that reaches r from its own origin stays within `stretch` × r of it.
struct TreeBox {
  Vec3 center{0};
  float stretch = 0;
  Vec3 half_size{0};
  float padding = 0;

  [[nodiscard]] DVec3 half_size_with(double reach) const {
    return DVec3(half_size) + double{stretch} * reach;
  }

  [[nodiscard]] static TreeBox around(const Box& box, float stretch = 0);
};

/// An eight-way tree of boxes over numbered items. Edits only take note, and `refit` mends the
/// boxes above them. Once that has left the tree much looser than a new one, it is built again.
class BoundsTree {
 public:
  static constexpr std::uint32_t fan_out = 8;

  using BoxOf = FunctionRef<TreeBox(std::uint32_t item)>;
  /// Where each item is in `order`. Trees that have no item in common can share one.
  using Places = std::vector<std::uint32_t>;

  void insert(std::uint32_t item, Places& places);
  void erase(std::uint32_t item, Places& places);
  /// Notes that an item's box has changed.
  void touch(std::uint32_t item, const Places& places) { touch_place(places[item]); }
  void touch_all() { is_all_stale_ = true; }
  void refit(BoxOf box_of, Places& places);

  /// The items, with neighbours together.
  [[nodiscard]] std::span<const std::uint32_t> order() const { return order_; }
  [[nodiscard]] bool empty() const { return order_.empty(); }

  // The rest holds from a `refit` to the next edit.

  /// Group i of level 0 bounds `order[8i]` to `order[8i + 7]`; on a higher level, those groups of
  /// the level below. The last level has one group. There are no levels without items.
  [[nodiscard]] std::span<const std::vector<TreeBox>> levels() const { return levels_; }
  [[nodiscard]] const TreeBox& root() const { return levels_.back()[0]; }

  /// How many groups or items lie directly under this group.
  [[nodiscard]] std::uint32_t child_count(std::uint32_t level, std::uint32_t group) const {
    const std::size_t below = level == 0 ? order_.size() : levels_[level - 1].size();
    return glm::min(fan_out, static_cast<std::uint32_t>(below) - group * fan_out);
  }

  /// Calls `visit` for each item whose groups all pass `enters`.
  template <class Enters, class Visit>
  void search(const Enters& enters, const Visit& visit) const {
    if (!empty()) search(enters, visit, static_cast<std::uint32_t>(levels_.size() - 1), 0);
  }

 private:
  template <class Enters, class Visit>
  void search(const Enters& enters, const Visit& visit, std::uint32_t level,
              std::uint32_t group) const {
    if (!enters(levels_[level][group])) return;
    const std::uint32_t first = group * fan_out;
    const std::uint32_t end = first + child_count(level, group);
    for (std::uint32_t child = first; child < end; ++child) {
      if (level == 0) {
        visit(order_[child]);
      } else {
        search(enters, visit, level - 1, child);
      }
    }
  }

  void touch_place(std::size_t place);
  void sort(BoxOf box_of, Places& places);
  void resize_levels();
  void fit_group(std::uint32_t level, std::uint32_t group, BoxOf box_of);
  void fit_all(BoxOf box_of);
  void fit_stale(BoxOf box_of);

  std::vector<std::uint32_t> order_;
  std::vector<std::vector<TreeBox>> levels_;
  std::vector<std::uint32_t> stale_groups_;  ///< Of level 0.
  bool is_all_stale_ = false;
  /// The sum of the sizes of level 0's boxes, now and after the last sort.
  double spread_ = 0;
  double sorted_spread_ = 0;
};

}  // namespace spinney
