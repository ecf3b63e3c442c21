#include "render/vulkan/draw_plan.hpp"

#include "core/srgb.hpp"
#include "render/vulkan/local_frustum.hpp"

namespace spinney::vulkan {
namespace {

/// Up to this many things are put in the exact order that decides ties in depth. With more, that
/// would break up the draws, or take too long.
constexpr std::size_t max_ordered = 4096;

/// Appends the places in the tree's order of the instances whose groups may show.
void cull(const BoundsTree& tree, const LocalFrustum& frustum, double reach, std::uint32_t level,
          std::uint32_t group, std::vector<std::uint32_t>& places) {
  const TreeBox& box = tree.levels()[level][group];
  if (!frustum.may_hold(box.center, box.half_size_with(reach))) return;
  const std::uint32_t first = group * BoundsTree::fan_out;
  for (std::uint32_t child = first; child < first + tree.child_count(level, group); ++child) {
    if (level == 0) {
      places.push_back(child);
    } else {
      cull(tree, frustum, reach, level - 1, child, places);
    }
  }
}

}  // namespace

void DrawPlan::make(const Pass& pass, ResourceCache& resources) {
  draws.clear();
  references.clear();
  objects.clear();
  add_plants(pass, resources);  // First, since they hide much of the ground.
  list_entries(pass, {opaque_phase, masked_phase});
  std::ranges::sort(entries_, {}, [&](const Entry& entry) {
    const Placement& placement = pass.placements[entry.placement];
    return std::tuple(entry.order, entry.order == 0 ? nullptr : entry.batch, placement.rank,
                      placement.instance, entry.placement);
  });
  add_entries(pass, resources);
  list_entries(pass, {blended_phase});
  add_entries(pass, resources);
}

void DrawPlan::list_entries(const Pass& pass, std::initializer_list<Phase> phases) {
  entries_.clear();
  for (const Phase phase : phases) {
    for (const Batch& batch : pass.batches[phase]) {
      const Placement& first = pass.placements[batch.first_placement];
      if (first.instance == Placement::of_plants || batch.meshlets.count == 0) continue;
      const std::int64_t order = pass.placements.size() > max_ordered ? first.rank | 1 : 0;
      for (std::uint32_t i = 0; i < batch.placement_count; ++i) {
        entries_.push_back({order, &batch, phase, batch.first_placement + i});
      }
    }
  }
}

void DrawPlan::add_entries(const Pass& pass, ResourceCache& resources) {
  for (const Entry& entry : entries_) {
    const Placement& placement = pass.placements[entry.placement];
    Draw draw = {entry.batch, entry.phase, entry.batch->meshlets};
    if (placement.instance == Placement::whole_block) {
      add_block(pass, placement, draw, resources);
      continue;
    }
    const InstanceBlock* block = placement.block;
    const DAffine matrix =
        block != nullptr ? compose(placement.matrix, DAffine(block->matrices[placement.instance]))
                         : placement.matrix;
    const bool is_tinted = block != nullptr && !block->colors.empty();
    draw.is_mirrored = is_mirrored(glm::dmat3(matrix));
    add(draw,
        {.object = add_object(matrix, pass.view,
                              is_tinted ? to_vector(block->colors[placement.instance]) : Vec3(1)),
         .id = placement.id_of(placement.instance)});
  }
}

void DrawPlan::add_block(const Pass& pass, const Placement& placement, Draw draw,
                         ResourceCache& resources) {
  const BoundsTree& tree = placement.block->tree;
  places_.clear();
  if (tree.empty()) return;
  cull(tree, LocalFrustum(pass, placement.matrix), draw.batch->geometry->bounds.reach(),
       count_of(tree.levels()) - 1, 0, places_);
  if (places_.empty()) return;
  if (places_.size() <= max_ordered) {
    std::ranges::sort(places_, {}, [&](std::uint32_t place) { return tree.order()[place]; });
  }

  const ResidentBlock& block = resources.of(*placement.block);
  const std::uint32_t object = add_object(placement.matrix, pass.view);
  draw.source = is_instance;
  for (const bool mirrors : {false, true}) {
    draw.is_mirrored = mirrors != is_mirrored(glm::dmat3(placement.matrix));
    for (const std::uint32_t place : places_) {
      if (block.are_mirrored[place] != mirrors) continue;
      add(draw, {block.instances->address + place * sizeof(InstanceData), object,
                 placement.id_of(tree.order()[place])});
    }
  }
}

void DrawPlan::add(const Draw& draw, const Reference& reference) {
  const auto key = [](const Draw& one) { return std::tie(one.batch, one.source, one.is_mirrored); };
  if (draws.empty() || key(draws.back()) != key(draw)) {
    draws.emplace_back(draw).first_reference = count_of(references);
  }
  ++draws.back().reference_count;
  references.push_back(reference);
}

std::uint32_t DrawPlan::add_object(const DAffine& matrix, const View& view, const Vec3& tint) {
  const Placed placed = place_in_view(matrix, view);
  objects.push_back({as_matrix(placed.view_from_local), placed.pivot, tint});
  return count_of(objects) - 1;
}

}  // namespace spinney::vulkan
