#include "geometry/bounds_tree.hpp"

#include <map>
#include <set>

#include "support/testing.hpp"

namespace spinney::test {
namespace {

/// A tree, and the plain list of what it should hold.
struct Points {
  BoundsTree tree;
  BoundsTree::Places places;
  std::map<std::uint32_t, Vec3> list;
  std::size_t boxes_read = 0;

  void set(std::uint32_t item, const Vec3& point) {
    if (list.contains(item)) {
      tree.touch(item, places);
    } else {
      tree.insert(item, places);
    }
    list[item] = point;
  }

  void erase(std::uint32_t item) {
    if (list.erase(item) > 0) tree.erase(item, places);
  }

  void refit() {
    boxes_read = 0;
    tree.refit([&](std::uint32_t item) { return ++boxes_read, TreeBox{.center = list.at(item)}; },
               places);
  }

  [[nodiscard]] std::multiset<std::uint32_t> near(const Vec3& point) const {
    std::multiset<std::uint32_t> found;
    tree.search(
        [&](const TreeBox& box) {
          return glm::all(glm::lessThanEqual(glm::abs(point - box.center), box.half_size + 1e-4f));
        },
        [&](std::uint32_t item) { found.insert(item); });
    return found;
  }
};

TEST(BoundsTree, FindsEveryItemOnceAfterAnyEdits) {
  Random random(1);
  Points points;
  for (int round = 0; round < 120; ++round) {
    // It grows past several levels, and shrinks to nothing.
    const int erasing = round % 60 < 25 ? 2 : 10;
    for (int edit = random.below(round % 3 == 0 ? 150 : 4); edit >= 0; --edit) {
      const auto item = static_cast<std::uint32_t>(random.below(300));
      if (random.below(10) < erasing) {
        points.erase(points.list.lower_bound(item) != points.list.end()
                         ? points.list.lower_bound(item)->first
                         : 0);
      } else {
        points.set(item, random.in_cube(10));
      }
    }
    points.refit();
    ASSERT_EQ(points.tree.order().size(), points.list.size());
    for (const auto& [item, point] : points.list) {
      ASSERT_EQ(points.near(point).count(item), 1u) << round;
    }
  }
}

TEST(BoundsTree, RefitsOnlyWhatWasTouchedAndSortsAgainOnceItIsLoose) {
  Random random(2);
  Points points;
  for (std::uint32_t item = 0; item < 4096; ++item) points.set(item, random.in_cube(10));
  points.refit();
  points.set(7, points.list[7] + 0.1f);
  points.refit();
  EXPECT_EQ(points.boxes_read, BoundsTree::fan_out);

  for (std::uint32_t item = 0; item < 4096; ++item) points.set(item, random.in_cube(10));
  points.refit();
  EXPECT_LE(points.near(points.list[7]).size(), 2 * BoundsTree::fan_out);
}

}  // namespace
}  // namespace spinney::test
