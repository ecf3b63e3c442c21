#include "geometry/thinned_plant.hpp"

#include <algorithm>
#include <numeric>

#include "core/stable_sort.hpp"
#include "geometry/weld.hpp"

namespace spinney {
namespace {

struct Island {
  CornerList corners;
  Box box{};
  double area = 0;
  DVec3 normal{0};  ///< The mean over its area: of length 1 if it is flat, and 0 if it is closed.

  Island(const GeometryData& data, CornerList own) : corners(std::move(own)) {
    for (std::size_t i = 0; i < corners.size(); i += 3) {
      const auto corner = [&](std::size_t which) {
        return DVec3(data.positions[corners[i + which]]);
      };
      const DVec3 face = glm::cross(corner(1) - corner(0), corner(2) - corner(0)) / 2.0;
      area += glm::length(face);
      normal += face;
      for (std::size_t which = 0; which < 3; ++which) box.include(corner(which));
    }
    normal /= std::max(area, 1e-300);
  }
};

double area_of(std::span<const Island> islands) {
  return std::accumulate(islands.begin(), islands.end(), 0.0,
                         [](double sum, const Island& one) { return sum + one.area; });
}

/// Moves the leaves to the front, and returns them: many small islands, or some open sheets.
std::span<Island> find_leaves(std::vector<Island>& islands, const ThinnedPlant::Options& options) {
  const double largest_sheet = area_of(islands) / 6;
  const auto is_sheet = [&](const Island& one) {
    return options.has_two_sides && glm::length(one.normal) > 0.4 && one.area < largest_sheet;
  };
  const auto is_small = [&](const Island& one) {
    return glm::length(one.box.size()) < 0.2 * options.size;
  };
  const bool takes_sheets = std::ranges::count_if(islands, is_sheet) >= 12;
  const bool takes_small = std::ranges::count_if(islands, is_small) >= 64;
  const auto is_wood = [&](const Island& one) {
    return !(takes_sheets && is_sheet(one)) && !(takes_small && is_small(one));
  };
  stable_sort_by(islands, is_wood);
  return {islands.begin(), std::ranges::find_if(islands, is_wood)};
}

/// So that any even choice along the list is even in space.
void sort_in_space(std::span<Island> leaves) {
  if (leaves.size() < 2) return;
  Box box;
  for (const Island& leaf : leaves) box.include(leaf.box.center());
  const DVec3 size = box.size();
  const int wider = size.x > size.z ? 0 : 2;
  const int axis = size.y > size[wider] ? 1 : wider;
  stable_sort_by(leaves, [&](const Island& leaf) { return leaf.box.center()[axis]; });
  sort_in_space(leaves.first(leaves.size() / 2));
  sort_in_space(leaves.subspan(leaves.size() / 2));
}

/// Van der Corput's sequence. A coarser level then keeps only leaves that a finer one has.
double radical_inverse_of(std::size_t number) {
  double value = 0;
  for (double digit = 0.5; number != 0; number /= 2) {
    value += digit * static_cast<double>(number % 2);
    digit /= 2;
  }
  return value;
}

/// A few large leaves look like another plant. So more stay where there are not many, and where
/// each has triangles to spare.
double share_to_keep(std::span<const Island> leaves, double triangle_share) {
  constexpr double fewest = 16;
  constexpr double enough = 150;
  constexpr double corners_of_a_plain_leaf = 12;
  const auto count = static_cast<double>(leaves.size());
  double corners = 0;
  for (const Island& leaf : leaves) corners += static_cast<double>(leaf.corners.size());
  const double affordable = triangle_share * corners / (corners_of_a_plain_leaf * count);
  const double generous = std::max(std::pow(triangle_share, 0.6), affordable);
  return std::min(
      std::max({triangle_share, 1.0 / 16, std::min(generous, enough / count), fewest / count}),
      1.0);
}

/// Collapsing the edges of a narrow leaf can lose most of it, and then it keeps more of them.
Island plainer(const GeometryData& data, const Island& leaf, double share, double error) {
  const auto count = static_cast<double>(leaf.corners.size());
  for (double wanted = std::max(share * count, 6.0); wanted < count;) {
    Island simple(data, simplified(data, leaf.corners, wanted / count, error));
    if (simple.area > 0.7 * leaf.area) return simple;
    wanted = std::max(1.3 * wanted, wanted + 3);
  }
  return leaf;
}

Vec3 way_across_blade(const GeometryData& data, const Island& leaf) {
  const auto farthest_from = [&](const Vec3& point) {
    return data.positions[std::ranges::max(leaf.corners, {}, [&](std::uint32_t vertex) {
      return glm::distance(data.positions[vertex], point);
    })];
  };
  const Vec3 tip = farthest_from(leaf.box.center());
  const DVec3 along = farthest_from(tip) - tip;
  const DVec3 across = glm::cross(along, leaf.normal);
  const bool is_blade =
      glm::dot(along, along) > 6 * leaf.area && glm::length(across) > 0.2 * glm::length(along);
  return is_blade ? Vec3(glm::normalize(across)) : Vec3(0);
}

}  // namespace

Envelope::Envelope(std::span<const Vec3> points) {
  constexpr int round = 16;
  for (const Angle elevation : {-45_deg, 0_deg, 45_deg, 90_deg}) {
    for (int i = 0; i < (elevation == 90_deg ? 1 : round); ++i) {
      Vec4& plane = planes_.emplace_back(direction_at(360_deg * i / round, elevation), -INFINITY);
      for (const Vec3& point : points) plane.w = std::max(plane.w, glm::dot(point, Vec3(plane)));
    }
  }
}

Vec3 Envelope::way_in(std::span<const Vec3> points) const {
  Vec3 way(0);
  for (int step = 0; step < 3; ++step) {
    Vec4 worst(0);
    for (const Vec4& plane : planes_) {
      for (const Vec3& point : points) {
        const float beyond = glm::dot(point + way, Vec3(plane)) - plane.w;
        if (beyond > worst.w) worst = {Vec3(plane), beyond};
      }
    }
    if (worst.w == 0) break;
    way -= Vec3(worst) * worst.w;
  }
  return way;
}

ThinnedPlant::ThinnedPlant(GeometryData data, const Options& options) : data_(std::move(data)) {
  weld(data_);
  std::vector<Island> islands;
  for (CornerList& corners : islands_of(data_)) islands.emplace_back(data_, std::move(corners));
  const std::span<Island> leaves = find_leaves(islands, options);
  CornerList rest;
  for (const Island& island : std::span(islands).subspan(leaves.size())) {
    rest.insert(rest.end(), island.corners.begin(), island.corners.end());
  }
  data_.indices = simplified(data_, rest, options.share, options.error);
  if (!(area_of(leaves) > 0)) {
    for (const Island& leaf : leaves) {
      data_.indices.insert(data_.indices.end(), leaf.corners.begin(), leaf.corners.end());
    }
    return;
  }

  const double share = share_to_keep(leaves, options.share);
  sort_in_space(leaves);
  double area = 0;
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    if (radical_inverse_of(i) >= share) continue;
    const Island leaf = plainer(data_, leaves[i], options.share / share, options.error);
    area += leaf.area;
    data_.indices.insert(data_.indices.end(), leaf.corners.begin(), leaf.corners.end());
    std::vector<std::uint32_t> vertices = leaf.corners;
    std::ranges::sort(vertices);
    vertices.erase(std::ranges::unique(vertices).begin(), vertices.end());
    leaves_.push_back({std::move(vertices), leaf.box.center(), way_across_blade(data_, leaf)});
  }
  kept_area_ = std::max(area / area_of(leaves), 0.01);
}

GeometryData ThinnedPlant::grown(double growth, const Envelope& envelope) const {
  GeometryData data = data_;
  const auto factor = static_cast<float>(growth / kept_area_);
  std::vector<Vec3> points;
  for (const Leaf& leaf : leaves_) {
    points.clear();
    for (const std::uint32_t vertex : leaf.vertices) {
      const Vec3 offset = data.positions[vertex] - leaf.center;
      points.push_back(leaf.center + (leaf.across == Vec3(0)
                                          ? offset * std::sqrt(factor)
                                          : offset + leaf.across * (glm::dot(offset, leaf.across) *
                                                                    (factor - 1))));
    }
    const Vec3 way = envelope.way_in(points);
    for (std::size_t i = 0; i < points.size(); ++i) {
      data.positions[leaf.vertices[i]] = points[i] + way;
    }
  }
  weld(data);
  return data;
}

}  // namespace spinney
