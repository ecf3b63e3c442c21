// Poisson-disc sampling by dart throwing: a plant stays if it is far enough from all that stayed
// before it. A hashed grid makes that a look at nine squares, so the time is linear.

#include "foliage/min_distance.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "core/parallel.hpp"
#include "core/random.hpp"

namespace spinney {
namespace {

/// Points that a new one must keep one distance from.
class PointGrid {
 public:
  explicit PointGrid(double distance) : distance_(distance), side_(std::max(distance, 1e-3)) {}

  void add(const GroundPoint& place) {
    std::size_t& last = lasts_[key_of(place, 0, 0)];
    points_.push_back({place, last});
    last = points_.size();
  }

  [[nodiscard]] bool has_any_near(const GroundPoint& place) const {
    // Its own square first, which is the likeliest.
    for (const int z : {0, -1, 1}) {
      for (const int x : {0, -1, 1}) {
        const auto found = lasts_.find(key_of(place, x, z));
        for (std::size_t i = found != lasts_.end() ? found->second : 0; i > 0;
             i = points_[i - 1].previous) {
          const glm::dvec2 way = points_[i - 1].place - place;
          if (glm::dot(way, way) < distance_ * distance_) return true;
        }
      }
    }
    return false;
  }

  /// Returns whether it had room.
  bool try_add(const GroundPoint& place) {
    if (has_any_near(place)) return false;
    add(place);
    return true;
  }

 private:
  struct Point {
    GroundPoint place;
    std::size_t previous;  ///< In its square, from 1.
  };

  /// Two squares with one key would only share a list.
  [[nodiscard]] std::uint64_t key_of(const GroundPoint& place, int x, int z) const {
    const glm::i64vec2 square = glm::floor(place / side_);
    return hash_of(0, square.x + x, square.y + z);
  }

  double distance_;
  double side_;
  std::vector<Point> points_;
  std::unordered_map<std::uint64_t, std::size_t> lasts_;
};

/// Points that are all known at the start, as a k-d tree. They may be far nearer to each other than
/// to new ones, and then each square of a grid would hold a long list.
class PointTree {
 public:
  PointTree(double distance, std::vector<GroundPoint> points)
      : distance_(distance), points_(std::move(points)) {
    build(0, points_);
  }

  [[nodiscard]] bool has_any_near(const GroundPoint& place) const {
    return search(0, points_, place);
  }

 private:
  static constexpr std::size_t leaf_size = 16;

  void build(std::size_t node, std::span<GroundPoint> points) {
    Rectangle box = {GroundPoint(INFINITY), GroundPoint(-INFINITY)};
    for (const GroundPoint& point : points) {
      box = {glm::min(box.min, point), glm::max(box.max, point)};
    }
    boxes_.resize(std::max(boxes_.size(), node + 1));
    boxes_[node] = box;
    if (points.size() <= leaf_size) return;
    const int axis = box.max.x - box.min.x > box.max.y - box.min.y ? 0 : 1;
    const std::size_t half = points.size() / 2;
    std::ranges::nth_element(points, points.subspan(half).begin(), {},
                             [&](const GroundPoint& point) { return point[axis]; });
    build(2 * node + 1, points.first(half));
    build(2 * node + 2, points.subspan(half));
  }

  [[nodiscard]] bool search(std::size_t node, std::span<const GroundPoint> points,
                            const GroundPoint& place) const {
    const auto is_near = [&](const GroundPoint& point) {
      return glm::dot(point - place, point - place) < distance_ * distance_;
    };
    if (!is_near(glm::clamp(place, boxes_[node].min, boxes_[node].max))) return false;
    if (points.size() <= leaf_size) return std::ranges::any_of(points, is_near);
    const std::size_t half = points.size() / 2;
    return search(2 * node + 1, points.first(half), place) ||
           search(2 * node + 2, points.subspan(half), place);
  }

  double distance_;
  std::vector<GroundPoint> points_;
  std::vector<Rectangle> boxes_;  ///< The halves of node n are 2n + 1 and 2n + 2.
};

GroundPoint place_of(const PackedPlant& plant, const DVec3& origin) {
  return on_ground(origin + DVec3(plant.position));
}

/// The stored plants that new ones in an area must keep away from, in a tree for each distance.
class Obstacles {
 public:
  Obstacles(const FieldData& field, std::size_t type, const Scatter& scatter,
            const Rectangle& area) {
    std::vector<double> distances(field.types.size());
    distances[type] = scatter.min_distance.in_meters();
    for (const Clearance& clearance : scatter.clearances) {
      for (double& distance : clearance.type ? std::span(distances).subspan(*clearance.type, 1)
                                             : std::span(distances)) {
        distance = std::max(distance, clearance.distance.in_meters());
      }
    }
    const Rectangle around = widened(area, widest_distance(scatter));
    std::map<double, std::vector<GroundPoint>> by_distance;
    field.for_each_cell_in(around, [&](Square region, const Cell& cell) {
      for (const PackedPlant& plant : cell.plants) {
        const double distance = distances[plant.type];
        const GroundPoint place = place_of(plant, field.origin_of(region));
        if (distance_to(area, place) < distance) by_distance[distance].push_back(place);
      }
    });
    for (auto& [distance, places] : by_distance) trees_.emplace_back(distance, std::move(places));
  }

  void clear_from(std::vector<PackedPlant>& plants, const DVec3& origin) const {
    std::erase_if(plants, [&](const PackedPlant& plant) {
      return std::ranges::any_of(trees_, [&](const PointTree& tree) {
        return tree.has_any_near(place_of(plant, origin));
      });
    });
  }

 private:
  std::vector<PointTree> trees_;
};

DVec3 corner_of(Square tile) { return DVec3(tile.x, 0, tile.z) * Meadow::tile_side; }

std::vector<PackedPlant> candidates_in(const FieldData& field, const Meadow& meadow, Square tile,
                                       const std::optional<Rectangle>& window = {}) {
  const Rectangle area = tile.area(Meadow::tile_side);
  return scatter_plants(field, meadow.type, meadow.scatter, area, area, corner_of(tile), window);
}

}  // namespace

double widest_distance(const Scatter& scatter) {
  Length widest = scatter.min_distance;
  for (const Clearance& clearance : scatter.clearances) {
    widest = std::max(widest, clearance.distance);
  }
  return widest.in_meters();
}

void thin_cells(const FieldData& field, std::size_t type, const Scatter& scatter, const Area& area,
                std::span<const Square> cells, std::span<std::vector<PackedPlant>> grown) {
  if (widest_distance(scatter) == 0) return;
  const auto origin_of = [&](std::size_t i) { return field.origin_of(field.region_of(cells[i])); };
  const Obstacles obstacles(field, type, scatter, widened(rectangle_around(area), field.spacing()));
  parallel_for_in_chunks(cells.size(), 8,
                         [&](std::size_t i) { obstacles.clear_from(grown[i], origin_of(i)); });
  if (scatter.min_distance == Length()) return;

  // Cells take turns. One that was filled before its neighbour would be crowded along their border.
  std::vector<std::size_t> open(cells.size());
  std::iota(open.begin(), open.end(), std::size_t{0});
  std::ranges::sort(open, {}, [&](std::size_t i) { return cells[i]; });
  std::vector<std::size_t> kept(cells.size());
  PointGrid grid(scatter.min_distance.in_meters());
  for (std::size_t turn = 0; !open.empty(); ++turn) {
    std::erase_if(open, [&](std::size_t i) { return turn >= grown[i].size(); });
    for (const std::size_t i : open) {
      const PackedPlant plant = grown[i][turn];
      if (grid.try_add(place_of(plant, origin_of(i)))) grown[i][kept[i]++] = plant;
    }
  }
  for (std::size_t i = 0; i < cells.size(); ++i) grown[i].resize(kept[i]);
}

// Tiles are grown in any order, so a plant cannot know which of another tile's will stay. It gives
// way to every earlier one, whether that stays or not: Matérn's hard-core process of type II.
std::vector<PackedPlant> scatter_tile(const FieldData& field, const Meadow& meadow, Square tile) {
  std::vector<PackedPlant> plants = candidates_in(field, meadow, tile);
  if (plants.empty() || widest_distance(meadow.scatter) == 0) return plants;
  const Rectangle area = tile.area(Meadow::tile_side);
  if (const double distance = meadow.scatter.min_distance.in_meters(); distance > 0) {
    struct Dart {
      std::uint64_t turn;
      GroundPoint place;
      std::optional<std::size_t> own;
    };
    std::vector<Dart> darts;
    // With room for the rounding of their positions.
    const Rectangle window = widened(area, distance + 1e-3);
    for_each_square(window, Meadow::tile_side, [&](Square other) {
      const auto near = other == tile ? plants : candidates_in(field, meadow, other, window);
      for (std::size_t i = 0; i < near.size(); ++i) {
        const GroundPoint place = place_of(near[i], corner_of(other));
        if (distance_to(area, place) >= distance) continue;
        darts.push_back(
            {hash_of(std::bit_cast<std::uint64_t>(place.x), std::bit_cast<std::int64_t>(place.y)),
             place, other == tile ? std::optional(i) : std::nullopt});
      }
    });
    std::ranges::sort(darts, {}, &Dart::turn);
    PointGrid grid(distance);
    std::vector<PackedPlant> left;
    for (const Dart& dart : darts) {
      if (dart.own && !grid.has_any_near(dart.place)) left.push_back(plants[*dart.own]);
      grid.add(dart.place);
    }
    plants = std::move(left);
  }
  Obstacles(field, meadow.type, meadow.scatter, area).clear_from(plants, corner_of(tile));
  return plants;
}

}  // namespace spinney
