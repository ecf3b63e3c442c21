#include "loaders/budget.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/limits.hpp"

namespace spinney {

void Budget::spend_vertices(double count) {
  vertices_ += count;
  if (!(vertices_ <= static_cast<double>(limits_.vertices))) {
    fail("a count of {:.0f} vertices is past the limit of {} (--max-vertices)", vertices_,
         limits_.vertices);
  }
}

void Budget::spend_geometry(std::size_t vertices, std::size_t indices, std::size_t morph_targets) {
  constexpr double indices_a_vertex = 6;  // As in a closed surface.
  spend_vertices(std::max(static_cast<double>(vertices) * static_cast<double>(1 + morph_targets),
                          static_cast<double>(indices) / indices_a_vertex));
}

void Budget::spend_instances(std::size_t count) {
  instances_ += static_cast<double>(count);
  if (instances_ > static_cast<double>(limits_.instances)) {
    fail("a count of {:.0f} instances is past the limit of {} (--max-instances)", instances_,
         limits_.instances);
  }
}

void Budget::spend_all(const ModelData& model) {
  for (const Geometry& geometry : model.geometries) {
    spend_geometry(geometry.positions().size(), geometry.indices().size(),
                   geometry.morph_target_count());
  }
  for (const ModelData::Node& node : model.nodes) {
    if (node.instances) spend_instances(node.instances->count());
    if (node.batch) spend_instances(model.batches[*node.batch].slots.size());
  }
  TexelBudget texels(limits_);
  for (const Texture& texture : model.textures) {
    texels.spend(texture);
    limits::checked_picture_size(texture.size().width, texture.size().height, limits_.picture_side);
  }
}

void TexelBudget::spend(const std::optional<Texture>& texture) {
  if (!texture) return;
  const std::uint64_t spent = spent_ += texture->size().area();
  if (spent > limit_) fail("its textures are past the limit of {} texels (--max-texels)", limit_);
}

void check_limits(const LoadLimits& given) {
  const auto check = [](std::string_view name, int value, int most) {
    if (value < 1 || value > most) {
      fail("load_model: limits.{} is {}, but must be from 1 to {}", name, value, most);
    }
  };
  check("picture_side", given.picture_side, limits::picture_side);
  check("nesting", given.nesting, limits::nesting);
}

}  // namespace spinney
