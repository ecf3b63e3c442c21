// The part of `DrawPlan` that walks trees of plants, and sorts what shows into draws.

#include <glm/gtc/packing.hpp>

#include "core/parallel.hpp"
#include "render/vulkan/draw_plan.hpp"
#include "render/vulkan/local_frustum.hpp"

namespace spinney::vulkan {
namespace {

/// Each card of each part has this many buckets: mirrored or not, and dissolving or not.
constexpr std::uint32_t kinds = 4;

}  // namespace

class DrawPlan::PlantPicker {
 public:
  /// `first_buckets` is by placement.
  PlantPicker(const Pass& pass, std::uint32_t block, std::span<const std::uint32_t> first_buckets,
              std::vector<VisiblePart>& picks)
      : pass_(pass),
        block_(pass.plant_blocks[block]),
        object_(block),
        frustum_(pass, block_.matrix),
        first_buckets_(first_buckets),
        picks_(picks),
        is_mirrored_(is_mirrored(glm::dmat3(block_.matrix))),
        turn_back_(glm::transpose(glm::dmat3(block_.matrix))),
        run_(block_.runs.data()) {}

  /// `number` is that of its first plant within the block.
  void visit(const PlantGroup& group, std::uint32_t number) {
    const float away =
        glm::length(glm::max(glm::abs(group.center - block_.viewer) - group.half_size, 0.0f));
    const float reach =
        pass_.target.kind == Target::Kind::shadow_map ? group.casts_to : group.seen_to;
    if (away * 0.999f >= reach ||
        !frustum_.may_hold(group.center, group.half_size + group.sway() * block_.wind.pressure)) {
      return;
    }
    for (std::uint32_t i = 0; i < group.child_count; ++i) {
      if (group.holds_plants) {
        visit(group.plants()[i], number + i);
      } else {
        visit(group.groups()[i], number + group.groups()[i].first_number);
      }
    }
  }

 private:
  void visit(const PackedPlant& plant, std::uint32_t number) {
    while (number >= run_->first_number + run_->plants.size()) ++run_;
    const PlantTypeDraw& type = pass_.plant_types[block_.first_type + plant.type];
    const std::uint32_t mirrors =
        (plant.scale.x * plant.scale.y * plant.scale.z < 0) != is_mirrored_ ? 1 : 0;
    const Vec2 lean = lean_of(plant, block_.wind, type.sway);
    const auto pick = [&](const PlantLevelDraw& level, Dissolve dissolve) {
      const ImpostorCard card =
          level.views.empty() ? ImpostorCard() : choose_card(level.views, way_to_eye(plant));
      for (std::uint32_t part = level.first_placement;
           part < level.first_placement + level.placement_count; ++part) {
        const Placement& placement = pass_.placements[part];
        picks_.push_back({first_buckets_[part] + kinds * card.meshlet +
                              (dissolve.is_partial() ? 2 : 0) + mirrors,
                          run_,
                          {(number - run_->first_number) * sizeof(PackedPlant), object_,
                           placement.id_of(block_.first_number + number), dissolve,
                           glm::packSnorm2x16(card.turn), lean}});
      }
    };
    choose_levels(std::span(pass_.plant_levels).subspan(type.first_level, type.level_count),
                  type.fade, glm::distance(plant.position, block_.viewer), pick);
  }

  /// In the plant's space, by the transpose of its matrix, as `choose_card` wants it.
  [[nodiscard]] Vec3 way_to_eye(const PackedPlant& plant) const {
    const DVec3 way = pass_.view.is_orthographic ? DVec3(0, 0, 1) * pass_.view.view_from_world
                                                 : -transform_point(block_.matrix, plant.position);
    return plant.scale * (glm::conjugate(plant.turn()) * Vec3(turn_back_ * way));
  }

  const Pass& pass_;
  const PlantBlock& block_;
  std::uint32_t object_;
  LocalFrustum frustum_;
  std::span<const std::uint32_t> first_buckets_;
  std::vector<VisiblePart>& picks_;
  bool is_mirrored_;
  glm::dmat3 turn_back_;
  const PlantRun* run_;  ///< Numbers only rise.
};

void DrawPlan::add_plants(const Pass& pass, ResourceCache& resources) {
  if (pass.plant_blocks.empty()) return;
  std::vector<Draw> parts(pass.placements.size());
  for (const Phase phase : {opaque_phase, masked_phase}) {
    for (const Batch& batch : pass.batches[phase]) {
      parts[batch.first_placement] = {&batch, phase, batch.meshlets, is_plant};
    }
  }
  std::vector<std::uint32_t> first_buckets(parts.size());
  for (const PlantLevelDraw& level : pass.plant_levels) {
    for (std::uint32_t part = level.first_placement;
         part < level.first_placement + level.placement_count; ++part) {
      first_buckets[part] = count_of(draws);
      for (std::uint32_t i = 0; i < kinds * std::max(count_of(level.views), 1u); ++i) {
        Draw& draw = draws.emplace_back(parts[part]);
        if (!level.views.empty()) draw.meshlets = {i / kinds, 1};
        draw.is_mirrored = (i & 1) != 0;
        draw.dissolves = (i & 2) != 0;
        draw.card_axis = level.axis;
      }
    }
  }

  picks_.resize(pass.plant_blocks.size());
  parallel_for(picks_.size(), [&](std::size_t i) {
    picks_[i].clear();
    PlantPicker(pass, static_cast<std::uint32_t>(i), first_buckets, picks_[i])
        .visit(*pass.plant_blocks[i].root, 0);
  });
  for (std::size_t i = 0; i < picks_.size(); ++i) {
    add_object(pass.plant_blocks[i].matrix, pass.view);
    for (const VisiblePart& pick : picks_[i]) ++draws[pick.bucket].reference_count;
  }
  std::uint32_t total = 0;
  for (Draw& draw : draws) {
    draw.first_reference = std::exchange(total, total + std::exchange(draw.reference_count, 0));
  }
  references.resize(total);
  const PlantRun* run = nullptr;
  VkDeviceAddress address = 0;
  for (const std::vector<VisiblePart>& picks : picks_) {
    for (const VisiblePart& pick : picks) {
      if (std::exchange(run, pick.run) != pick.run) address = resources.of(*pick.run);
      Draw& draw = draws[pick.bucket];
      (references[draw.first_reference + draw.reference_count++] = pick.reference).address +=
          address;
    }
  }
  std::erase_if(draws, [](const Draw& draw) {
    return draw.reference_count == 0 || draw.meshlets.count == 0;
  });
}

}  // namespace spinney::vulkan
