#include "render/build/drawable.hpp"

namespace spinney {

Volume Drawable::volume_of(const TreeBox& group) const {
  return Volume::of(placement.matrix, group.center, group.half_size_with(bounds.reach()));
}

Volume Drawable::volume_of(std::uint32_t instance) const {
  return Volume::of(matrix_of(instance), bounds.center, bounds.half_size);
}

Volume Drawable::volume() const {
  if (placement.block == nullptr) {
    return Volume::of(placement.matrix, bounds.center, bounds.half_size);
  }
  return placement.instance == Placement::whole_block ? volume_of(placement.block->tree.root())
                                                      : volume_of(placement.instance);
}

void Drawable::list_volumes(const Frustum& frustum, std::vector<Volume>& volumes) const {
  constexpr std::size_t most = 512;
  const auto add = [&](const Volume& volume) {
    if (frustum.may_hold(volume, stroke_margin)) volumes.push_back(volume);
  };
  if (placement.instance != Placement::whole_block) {
    add(volume());
  } else if (const BoundsTree& tree = placement.block->tree; tree.order().size() <= most) {
    for (const std::uint32_t instance : tree.order()) add(volume_of(instance));
  } else {
    std::size_t level = 0;
    while (tree.levels()[level].size() > most) ++level;
    for (const TreeBox& group : tree.levels()[level]) add(volume_of(group));
  }
}

void Drawable::for_each_instance_in(const Frustum& frustum,
                                    FunctionRef<void(std::uint32_t)> visit) const {
  placement.block->tree.search(
      [&](const TreeBox& group) { return frustum.may_hold(volume_of(group), stroke_margin); },
      [&](std::uint32_t instance) {
        if (frustum.may_hold(volume_of(instance), stroke_margin)) visit(instance);
      });
}

bool Drawable::has_instance_in(const Frustum& frustum) const {
  bool is_found = false;
  placement.block->tree.search(
      [&](const TreeBox& group) {
        return !is_found && frustum.may_hold(volume_of(group), stroke_margin);
      },
      [&](std::uint32_t instance) {
        is_found |= frustum.may_hold(volume_of(instance), stroke_margin);
      });
  return is_found;
}

}  // namespace spinney
