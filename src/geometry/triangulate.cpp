// Ear clipping: Meisters, "Polygons Have Ears", 1975. Only a reflex corner can spoil an ear, and a
// clip changes only its neighbours, so a queue of candidates and a k-d tree of the reflex corners
// keep the time near n log n.

#include "geometry/triangulate.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <utility>
#include <vector>

#include "core/load_guard.hpp"

namespace spinney {
namespace {

using PlanePoint = glm::dvec2;
using Ear = std::array<PlanePoint, 3>;

/// Above 0 for a left turn at `b`.
double turn(const PlanePoint& a, const PlanePoint& b, const PlanePoint& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Flattens a polygon along the axis that it faces most, so that it runs counter-clockwise.
class Projection {
 public:
  Projection(std::span<const DVec3> positions, std::span<const std::uint32_t> polygon)
      : positions_(positions), polygon_(polygon) {
    const DVec3 normal = area_vector(positions, polygon);
    const DVec3 size = glm::abs(normal);
    const int axis = size.x > size.y && size.x > size.z ? 0 : (size.y > size.z ? 1 : 2);
    across_ = (axis + 1) % 3;
    up_ = (axis + 2) % 3;
    if (normal[axis] < 0) std::swap(across_, up_);
  }

  [[nodiscard]] PlanePoint operator[](std::size_t corner) const {
    const DVec3 offset = positions_[polygon_[corner % polygon_.size()]] - positions_[polygon_[0]];
    return {offset[across_], offset[up_]};
  }

 private:
  std::span<const DVec3> positions_;
  std::span<const std::uint32_t> polygon_;
  int across_;
  int up_;
};

/// The corners that are not convex. A range of nodes has its root in the middle.
class ReflexTree {
 public:
  ReflexTree(std::span<const PlanePoint> points, std::span<const std::uint32_t> reflex)
      : place_of_(points.size(), absent) {
    for (const std::uint32_t corner : reflex) nodes_.push_back({points[corner], corner});
    build(0, nodes_.size());
  }

  void remove(std::uint32_t corner) {
    const std::size_t place = std::exchange(place_of_[corner], absent);
    if (place == absent) return;
    for (std::size_t first = 0, end = nodes_.size();;) {
      const std::size_t middle = (first + end) / 2;
      --nodes_[middle].left_below;
      if (place == middle) return;
      (place < middle ? end : first) = place < middle ? middle : middle + 1;
    }
  }

  /// Its edges count, but not its corners, which the way to a hole passes twice.
  [[nodiscard]] bool has_corner_in(const Ear& ear) const { return search(ear, 0, nodes_.size()); }

 private:
  static constexpr std::size_t absent = SIZE_MAX;

  struct Node {
    PlanePoint point;
    std::uint32_t corner;
    std::size_t left_below = 0;  ///< Itself included.
    PlanePoint low{0};
    PlanePoint high{0};
  };

  void build(std::size_t first, std::size_t end) {
    if (first == end) return;
    const std::span range = std::span(nodes_).subspan(first, end - first);
    PlanePoint low = range[0].point;
    PlanePoint high = low;
    for (const Node& node : range) {
      low = glm::min(low, node.point);
      high = glm::max(high, node.point);
    }
    const int axis = high.x - low.x > high.y - low.y ? 0 : 1;
    const std::size_t middle = (first + end) / 2;
    std::ranges::nth_element(range, range.begin() + std::ssize(range) / 2, {},
                             [axis](const Node& node) { return node.point[axis]; });
    Node& root = nodes_[middle];
    root = {root.point, root.corner, range.size(), low, high};
    place_of_[root.corner] = middle;
    build(first, middle);
    build(middle + 1, end);
  }

  [[nodiscard]] static bool overlaps(const Ear& ear, const PlanePoint& low,
                                     const PlanePoint& high) {
    const PlanePoint ear_low = glm::min(glm::min(ear[0], ear[1]), ear[2]);
    const PlanePoint ear_high = glm::max(glm::max(ear[0], ear[1]), ear[2]);
    if (low.x > ear_high.x || low.y > ear_high.y || high.x < ear_low.x || high.y < ear_low.y) {
      return false;
    }
    for (std::size_t i = 0; i < 3; ++i) {
      const PlanePoint& from = ear[i];
      const PlanePoint& to = ear[(i + 1) % 3];
      const PlanePoint innermost(to.y > from.y ? low.x : high.x, to.x > from.x ? high.y : low.y);
      if (turn(from, to, innermost) < 0) return false;
    }
    return true;
  }

  [[nodiscard]] bool search(const Ear& ear, std::size_t first, std::size_t end) const {
    if (first == end) return false;
    const std::size_t middle = (first + end) / 2;
    const Node& node = nodes_[middle];
    if (node.left_below == 0 || !overlaps(ear, node.low, node.high)) return false;
    return (place_of_[node.corner] != absent && std::ranges::count(ear, node.point) == 0 &&
            overlaps(ear, node.point, node.point)) ||
           search(ear, first, middle) || search(ear, middle + 1, end);
  }

  std::vector<Node> nodes_;
  std::vector<std::size_t> place_of_;
};

class EarClipper {
 public:
  EarClipper(std::vector<PlanePoint> points, std::span<const std::uint32_t> reflex,
             std::span<std::uint32_t> triangles)
      : points_(std::move(points)), reflex_(points_, reflex), triangles_(triangles) {
    const auto count = static_cast<std::uint32_t>(points_.size());
    for (std::uint32_t i = 0; i < count; ++i) {
      ring_.push_back({(i + count - 1) % count, (i + 1) % count});
      candidates_.emplace_back(i, 0);
    }
  }

  void run() {
    for (std::size_t step = 0; !triangles_.empty(); ++step) {
      if (step % 4096 == 4095) cancellation_point();
      if (candidates_.empty()) {
        get_unstuck();
        continue;
      }
      const auto [corner, version] = candidates_.front();
      candidates_.pop_front();
      if (version == ring_[corner].version && is_ear(corner)) clip(corner);
    }
  }

 private:
  struct Link {
    std::uint32_t before;
    std::uint32_t after;
    std::uint32_t version = 0;  ///< Raised by each change, which outdates its place in the queue.
  };

  [[nodiscard]] Ear ear_at(std::uint32_t corner) const {
    return {points_[ring_[corner].before], points_[corner], points_[ring_[corner].after]};
  }

  [[nodiscard]] bool is_convex(std::uint32_t corner) const {
    const auto [a, b, c] = ear_at(corner);
    return turn(a, b, c) > 0;
  }

  [[nodiscard]] bool is_ear(std::uint32_t corner) const {
    const auto [a, b, c] = ear_at(corner);
    // A repeated corner or the tip of a spike covers nothing, and can go at once.
    if (turn(a, b, c) == 0) return glm::dot(b - a, c - b) <= 0;
    return is_convex(corner) && !reflex_.has_corner_in({a, b, c});
  }

  void clip(std::uint32_t corner) {
    const auto [before, after, version] = ring_[corner];
    std::ranges::copy(std::array{before, corner, after}, triangles_.begin());
    triangles_ = triangles_.subspan(3);
    ring_[before].after = after;
    ring_[after].before = before;
    ++ring_[corner].version;
    reflex_.remove(corner);
    for (const std::uint32_t neighbour : {before, after}) {
      if (is_convex(neighbour)) reflex_.remove(neighbour);
      // The back of the queue spreads the clips round the ring, which keeps triangles small.
      candidates_.emplace_back(neighbour, ++ring_[neighbour].version);
    }
    last_ = after;
    ++clips_since_review_;
  }

  /// Where edges touch, a clip can free an ear far away. Where they cross, there may be none.
  void get_unstuck() {
    constexpr std::size_t corners_a_clip = 32;  // That may be looked at again, to stay linear.
    const std::size_t left = triangles_.size() / 3 + 2;
    if (clips_since_review_ * corners_a_clip >= left) {
      clips_since_review_ = 0;
      for (std::size_t i = 0; i < left; ++i, last_ = ring_[last_].after) {
        candidates_.emplace_back(last_, ring_[last_].version);
      }
      return;
    }
    for (std::size_t i = 0; i < corners_a_clip && !is_convex(last_); ++i) {
      last_ = ring_[last_].after;
    }
    clip(last_);
  }

  std::vector<PlanePoint> points_;
  ReflexTree reflex_;
  std::span<std::uint32_t> triangles_;  ///< Those that are still to be written.
  std::vector<Link> ring_;
  std::deque<std::pair<std::uint32_t, std::uint32_t>> candidates_;
  std::uint32_t last_ = 0;
  std::size_t clips_since_review_ = 0;
};

void write_fan(std::uint32_t hub, std::uint32_t count, std::span<std::uint32_t> triangles) {
  for (std::uint32_t i = 0; i + 2 < count; ++i) {
    std::ranges::copy(std::array{hub, (hub + i + 1) % count, (hub + i + 2) % count},
                      &triangles[3 * std::size_t{i}]);
  }
}

}  // namespace

DVec3 area_vector(std::span<const DVec3> positions, std::span<const std::uint32_t> polygon) {
  const DVec3& origin = positions[polygon[0]];
  DVec3 sum(0);
  for (std::size_t i = 2; i < polygon.size(); ++i) {
    sum += glm::cross(positions[polygon[i - 1]] - origin, positions[polygon[i]] - origin);
  }
  return sum;
}

void triangulate(std::span<const DVec3> positions, std::span<const std::uint32_t> polygon,
                 std::span<std::uint32_t> triangles) {
  const auto count = static_cast<std::uint32_t>(polygon.size());
  const Projection flat(positions, polygon);
  const auto is_reflex = [&](std::size_t corner) {
    return !(turn(flat[corner + count - 1], flat[corner], flat[corner + 1]) > 0);
  };
  if (count <= 4) {
    write_fan(count == 4 && (is_reflex(1) || is_reflex(3)) ? 1 : 0, count, triangles);
    return;
  }
  std::vector<std::uint32_t> reflex;
  for (std::uint32_t corner = 0; corner < count; ++corner) {
    if (is_reflex(corner)) reflex.push_back(corner);
  }
  constexpr std::uint32_t largest_fan = 16;  // A larger one's slivers are slow to draw.
  if (reflex.empty() && count <= largest_fan) {
    write_fan(0, count, triangles);
    return;
  }
  std::vector<PlanePoint> points(count);
  for (std::size_t corner = 0; corner < count; ++corner) points[corner] = flat[corner];
  EarClipper(std::move(points), reflex, triangles).run();
}

}  // namespace spinney
