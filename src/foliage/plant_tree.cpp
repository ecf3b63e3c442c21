#include "foliage/plant_tree.hpp"

#include <algorithm>
#include <utility>

#include "core/ids.hpp"

namespace spinney {
namespace {

constexpr std::size_t fan_out = PlantGroup::fan_out;

std::size_t groups_over(std::size_t count) { return (count + fan_out - 1) / fan_out; }

/// With all that are above them.
std::size_t tree_size(std::size_t leaves) {
  return leaves + (leaves > 1 ? tree_size(groups_over(leaves)) : 0);
}

class GroupFitter {
 public:
  void include(const Vec3& center, const Vec3& half_size, float seen_to, float casts_to,
               float sway) {
    low_ = glm::min(low_, center - half_size);
    high_ = glm::max(high_, center + half_size);
    group_.seen_to = std::max(group_.seen_to, seen_to);
    group_.casts_to = std::max(group_.casts_to, casts_to);
    sway_ = std::max(sway_, sway);
  }

  [[nodiscard]] PlantGroup finish(const void* first_child, std::size_t count,
                                  std::size_t first_number, bool holds_plants) const {
    const Vec3 rounding = glm::max(-low_, high_) * 4e-7f;
    return {(low_ + high_) / 2.0f,
            group_.seen_to,
            (high_ - low_) / 2.0f + rounding,
            group_.casts_to,
            first_child,
            static_cast<std::uint32_t>(first_number),
            static_cast<std::uint8_t>(count),
            holds_plants,
            static_cast<std::uint16_t>((std::bit_cast<std::uint32_t>(sway_) + 0xffff) >> 16)};
  }

 private:
  Vec3 low_{INFINITY};
  Vec3 high_{-INFINITY};
  PlantGroup group_;
  float sway_ = 0;
};

}  // namespace

void build_tree_over(std::vector<PlantGroup>& groups) {
  groups.reserve(tree_size(groups.size()));
  for (std::size_t start = 0, end = groups.size(); end - start > 1;
       start = std::exchange(end, groups.size())) {
    for (std::size_t first = start; first < end; first += fan_out) {
      const std::span children = std::span(groups).subspan(first, std::min(fan_out, end - first));
      const std::uint32_t first_number = children[0].first_number;
      GroupFitter fitter;
      for (PlantGroup& child : children) {
        fitter.include(child.center, child.half_size, child.seen_to, child.casts_to, child.sway());
        child.first_number -= first_number;
      }
      groups.push_back(fitter.finish(children.data(), children.size(), first_number, false));
    }
  }
}

void PlantCluster::sort() {
  Vec2 low(INFINITY);
  Vec2 high(-INFINITY);
  for (const PackedPlant& plant : plants) {
    low = glm::min(low, Vec2(plant.position.x, plant.position.z));
    high = glm::max(high, Vec2(plant.position.x, plant.position.z));
  }
  // Bits: 16 of type, 16 of place, 32 of index.
  const Vec2 scale = 255.0f / glm::max(high - low, 1e-6f);
  std::vector<std::uint64_t> keys(plants.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const glm::ivec2 step = (Vec2(plants[i].position.x, plants[i].position.z) - low) * scale;
    keys[i] =
        std::uint64_t{plants[i].type} << 48 | std::uint64_t{morton_code(step.x, step.y)} << 32 | i;
  }
  std::ranges::sort(keys);
  std::vector<PackedPlant> sorted(plants.size());
  for (std::size_t i = 0; i < keys.size(); ++i) sorted[i] = plants[keys[i] & UINT32_MAX];
  plants = std::move(sorted);
}

void PlantCluster::fit(std::span<const TypeReach> types) {
  plants.shrink_to_fit();
  run = {plants, 0, unique_number()};
  groups = std::vector<PlantGroup>();
  groups.reserve(tree_size(groups_over(plants.size())));
  for (std::size_t first = 0; first < plants.size(); first += fan_out) {
    const std::span children =
        std::span(plants).subspan(first, std::min(fan_out, plants.size() - first));
    GroupFitter fitter;
    for (const PackedPlant& plant : children) {
      const auto& [bounds, seen_to, casts_to, sway] = types[plant.type];
      const Affine matrix = plant.matrix();
      const glm::mat3 sizes(glm::abs(matrix[0]), glm::abs(matrix[1]), glm::abs(matrix[2]));
      fitter.include(matrix * Vec4(bounds.center, 1), sizes * bounds.half_size, seen_to, casts_to,
                     sway * std::max({std::abs(plant.scale.x), std::abs(plant.scale.y),
                                      std::abs(plant.scale.z)}));
      fitter.include(plant.position, Vec3(0), 0, 0, 0);
    }
    groups.push_back(fitter.finish(children.data(), children.size(), first, true));
  }
  build_tree_over(groups);
}

}  // namespace spinney
