// A leaf's normal points out of its crown, and its colour darkens toward the inside, so a tree is
// lit as one soft body. Coarser levels have fewer and larger leaves: Cook, Halstead, Planck and
// Ryu, "Stochastic Simplification of Aggregate Detail", 2007.

#include <array>
#include <vector>

#include "core/affine.hpp"
#include "world/plant_builder.hpp"

namespace spinney::world {
namespace {

constexpr DVec3 bark(0.1, 0.082, 0.062);
constexpr double golden_angle = 2.399963229728653;

/// One of `count` even directions, from `lowest` up: a Fibonacci spiral.
DVec3 spread_over_ball(int number, int count, double lowest, double first_angle = 0) {
  const double height = glm::mix(lowest, 1.0, (number + 0.5) / count);
  return level_direction(first_angle + number * golden_angle) * std::sqrt(1 - height * height) +
         up * height;
}

/// Young growth is lighter and yellower.
DVec3 leaf_color(const DVec3& color, double exposure) {
  return color * glm::mix(DVec3(0.4, 0.42, 0.45), DVec3(1.3, 1.2, 1), exposure * exposure);
}

/// A spruce. Each branch is a frond, which a finer level cuts into smaller fronds.
class Conifer {
 public:
  Conifer(const LevelParameters& parameters, PlantBuilder& builder)
      : likeness_(parameters), sketch_(builder) {}

  void grow() {
    constexpr int branches = 150;
    Random random(likeness_.seed);
    radius_ = random.between(0.16, 0.22);
    lowest_ = random.between(0.09, 0.2);
    sketch_.add_tube(std::to_array<PlantBuilder::Ring>({{{0, -0.04, 0}, 0.019, bark},
                                                        {{0, 0.06, 0}, 0.0135, bark},
                                                        {{0, 0.7, 0}, 0.005, bark * 0.6},
                                                        {{0, 1, 0}, 0.001, likeness_.color}}),
                     likeness_.level < 2 ? 7 : 3);
    for (int i = 0; i < branches; ++i) {
      const double share = (i + random.share()) / branches;
      const double height = glm::mix(lowest_, 0.98, share);
      const double length = reach_at(height) * random.between(0.72, 1.18);
      const DVec3 outward = level_direction(i * golden_angle + 0.4 * random.around_zero());
      const double rise = glm::mix(-0.42, 0.45, share * share) + 0.12 * random.around_zero();
      tone_ = random.between(0.8, 1.2);
      add_frond({up * height, (outward + up * rise) * length, glm::cross(outward, up)},
                3 - likeness_.level, true, hash_of(likeness_.seed, i));
    }
  }

 private:
  struct Frond {
    DVec3 base;
    DVec3 spine;
    DVec3 side;  ///< A unit vector.
  };

  [[nodiscard]] double reach_at(double height) const {
    return radius_ * std::pow(std::max(1 - height, 0.0) / (1 - lowest_), 0.85) + 0.014;
  }

  [[nodiscard]] PlantBuilder::Vertex vertex_at(const DVec3& position,
                                               const DVec3& roughness) const {
    const DVec3 outward = DVec3(position.x, 0, position.z) / reach_at(position.y);
    const double exposure = std::min(glm::length(outward) * 0.9 + 0.25 * position.y, 1.0);
    return {position, outward + up * 0.55 + roughness,
            leaf_color(likeness_.color * tone_, exposure)};
  }

  void add_frond(const Frond& frond, int cuts, bool is_branch, std::uint64_t seed) {
    Random random(seed);
    const auto [base, spine, side] = frond;
    const double length = glm::length(spine);
    const DVec3 roughness = 0.4 * random.in_ball();
    const auto corner = [&](const DVec3& offset) {
      return vertex_at(frond.base + offset, roughness);
    };
    if (cuts == 0 && is_branch) {
      const DVec3 hem = spine * 0.55 - up * (0.3 * length);
      sketch_.add_fan({corner({}), corner(hem + side * (0.36 * length)), corner(spine),
                       corner(hem - side * (0.36 * length))});
    } else if (cuts == 0) {
      const DVec3 half = side * (0.27 * length);
      sketch_.add_fan({corner(half), corner(spine), corner(-half)});
    }
    if (cuts == 0) return;
    const auto add_child = [&](double start, const DVec3& child, int number) {
      const DVec3 flat = glm::cross(glm::normalize(child), up) + 0.9 * random.in_ball();
      add_frond({frond.base + frond.spine * start, child,
                 glm::normalize(glm::cross(glm::cross(child, flat), child))},
                cuts - 1, false, hash_of(seed, number));
    };
    const int twigs = is_branch ? 7 : 3;
    for (int i = 0; i < twigs; ++i) {
      const double start = (is_branch ? 0.15 : 0) + 0.6 * (i + random.share()) / twigs;
      const DVec3 way = spine / length * 0.75 + side * (i % 2 == 0 ? 0.7 : -0.7) -
                        up * random.between(0.15, is_branch ? 0.9 : 0.5);
      add_child(start, glm::normalize(way) * (length * (0.62 - 0.3 * start)), i);
    }
    add_child(0.5, spine * 0.52, twigs);
  }

  const LevelParameters& likeness_;
  PlantBuilder& sketch_;
  double radius_ = 0;
  double lowest_ = 0;
  double tone_ = 1;
};

/// Clumps of leaves on the ends of boughs.
struct Crown {
  DVec3 center;
  DVec3 radii;
  double clump_radius;
  int clumps;
  int leaves;  ///< In a clump, at the finest level.
};

void add_clump(const LevelParameters& parameters, const Crown& crown, const DVec3& center,
               double radius, Random random, PlantBuilder& builder) {
  const int count = std::max(crown.leaves >> (2 * parameters.level), 4);
  const double size = radius * std::min(2.1 / std::sqrt(count), 0.85);
  const DVec3 color = parameters.color * random.between(0.8, 1.2);
  const double first_angle = 2 * pi * random.share();
  for (int i = 0; i < count; ++i) {
    const DVec3 way = spread_over_ball(i, count, -0.85, first_angle);
    const double depth = random.between(0.45, 1.15);
    const DVec3 middle =
        center + way * DVec3(1, 0.75, 1) * std::max(radius * depth - size / 2, 0.0);
    const DVec3 in_crown = (middle - crown.center) / crown.radii;
    const DVec3 facing = glm::normalize(way + 1.1 * random.in_ball());
    const DVec3 along = glm::normalize(glm::cross(facing, random.in_ball())) * size;
    const DVec3 side = glm::cross(along, facing) * 0.62;
    const DVec3 normal = way * 0.55 + in_crown * 0.6 + facing * 0.3 + up * 0.35;
    const double exposure =
        0.55 * glm::length(in_crown) + 0.16 * (in_crown.y + way.y) + 0.3 * depth;
    const DVec3 own =
        leaf_color(color, glm::clamp(exposure, 0.0, 1.0)) * random.between(0.85, 1.15);
    builder.add_fan({{middle - along, normal, own},
                     {middle + side, normal, own},
                     {middle + along, normal, own},
                     {middle - side, normal, own}});
  }
}

/// Returns the middles of the clumps, which lie near a lumpy ellipsoid.
std::vector<DVec3> add_crown(const LevelParameters& parameters, const Crown& crown, Random& random,
                             PlantBuilder& builder) {
  std::vector<DVec3> centers;
  for (int i = 0; i < crown.clumps; ++i) {
    const DVec3 way = spread_over_ball(i, crown.clumps, -0.75);
    const DVec3 stray = 0.18 * random.in_ball();
    centers.push_back(crown.center + crown.radii * (way * random.between(0.5, 0.95) + stray));
    add_clump(parameters, crown, centers.back(), crown.clump_radius * random.between(0.75, 1.25),
              Random(hash_of(parameters.seed, i)), builder);
  }
  return centers;
}

}  // namespace

void sketch_conifer(const LevelParameters& parameters, PlantBuilder& builder) {
  Conifer(parameters, builder).grow();
}

void sketch_broadleaf(const LevelParameters& parameters, PlantBuilder& builder) {
  Random random(parameters.seed);
  const double width = random.between(0.25, 0.35);
  const DVec3 lean = 0.05 * random.in_ball() * DVec3(1, 0, 1);
  const Crown crown = {up * 0.58 + lean, {width, 0.37, width}, 0.105, 52, 208};
  const auto on_trunk = [&](double height) { return (up + lean * 3.0 * height) * height; };
  builder.add_tube(std::to_array<PlantBuilder::Ring>({{on_trunk(-0.04), 0.034, bark},
                                                      {on_trunk(0.05), 0.021, bark},
                                                      {on_trunk(0.35), 0.016, bark},
                                                      {on_trunk(0.8), 0.003, bark}}),
                   parameters.level < 2 ? 8 : 3);
  const std::vector<DVec3> clumps = add_crown(parameters, crown, random, builder);
  for (std::size_t i = 0; i < clumps.size() && parameters.level < 3;
       i += parameters.level < 2 ? 1 : 4) {
    const DVec3 fork = on_trunk(0.14 + 0.42 * clumps[i].y * clumps[i].y);
    const DVec3 elbow = glm::mix(fork, clumps[i], DVec3(0.6, 0.42, 0.6));
    builder.add_tube(std::to_array<PlantBuilder::Ring>(
                         {{fork, 0.007, bark}, {elbow, 0.0042, bark}, {clumps[i], 0.001, bark}}),
                     parameters.level == 0 ? 5 : 3);
  }
}

void sketch_bush(const LevelParameters& parameters, PlantBuilder& builder) {
  Random random(parameters.seed);
  const double width = random.between(0.55, 0.8);
  add_crown(parameters, {up * 0.35, {width, 0.5, width}, 0.3, 14, 192}, random, builder);
}

}  // namespace spinney::world
