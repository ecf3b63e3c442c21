#include "render/build/plant_lister.hpp"

#include <algorithm>
#include <utility>

namespace spinney {

void PlantLister::clear() {
  fields_.clear();
  blocks_.clear();
  volumes_.clear();
  origins_.clear();
  type_count_ = 0;
}

void PlantLister::add_block(const FieldData& field, const DAffine& field_matrix,
                            const DVec3& origin, std::span<const PlantGroup> groups,
                            std::span<const PlantRun> runs, std::uint64_t first_number) {
  if (groups.empty()) return;
  const PlantGroup& root = groups.back();
  DAffine matrix = field_matrix;
  matrix[3] = transform_point(matrix, origin);
  const Vec3 viewer = inverse_transform_point(matrix, DVec3(0));
  if (glm::length(glm::max(glm::abs(viewer - root.center) - root.half_size, 0.0f)) > root.seen_to) {
    return;
  }
  const BlockWind wind = wind_over(origin, field.wind, field.time);
  blocks_.push_back(
      {matrix, &root, runs, viewer, static_cast<std::uint32_t>(first_number), type_count_, wind});
  volumes_.push_back(Volume::of(matrix, root.center, root.half_size + root.sway() * wind.pressure));
  origins_.push_back(origin);
}

std::uint64_t PlantLister::meadow_plant_count(const FieldData& field) {
  std::uint64_t count = 0;
  for (const Meadow& meadow : field.meadows) {
    for (const auto& [square, bed] : meadow.tiles) count += bed.plants.size();
  }
  return count;
}

void PlantLister::add(const FieldData& field, const Placement& placement,
                      std::optional<std::uint32_t> override, MaterialTable& materials) {
  std::uint64_t number = 0;
  const std::size_t first_block = blocks_.size();
  for (const auto& [square, slot] : field.regions) {
    if (slot.region) {
      add_block(field, placement.matrix, field.origin_of(square), slot.region->groups,
                slot.region->runs, number);
    }
    number += slot.summary.plant_count();
  }
  ++number;  // The ground's.
  for (const Meadow& meadow : field.meadows) {
    for (const auto& [square, bed] : meadow.tiles) {
      add_block(field, placement.matrix, DVec3(square.x, 0, square.z) * Meadow::tile_side,
                bed.groups, {&bed.run, 1}, number);
      number += bed.plants.size();
    }
  }
  ListedField& listed = fields_.emplace_back(
      ListedField{&field, placement, static_cast<std::uint32_t>(materials.all().size()), override,
                  first_block, blocks_.size() - first_block});
  listed.placement.instance = Placement::of_plants;
  for (const CookedType& type : field.types) {
    for (const CookedLevel& level : type.levels) {
      for (const PlantPart& part : level.parts) {
        materials.add({.material = &part.look.material,
                       .textures = part.look.textures,
                       .alpha_cutoff = part.look.material.alpha_cutoff,
                       .is_leaves = part.look.is_leaves});
      }
    }
  }
  type_count_ += static_cast<std::uint32_t>(field.types.size());
}

void PlantLister::add_type(const CookedType& type, const ListedField& listed,
                           std::uint32_t& material, bool draws_both_sides, Pass& pass) {
  const bool is_shadow = pass.target.kind == Target::Kind::shadow_map;
  const float end = is_shadow ? type.reach.casts_to : type.reach.seen_to;
  // A dissolve would scatter two surfaces through depth and ids.
  PlantTypeDraw drawn = {
      swaying_bounds(type, listed.field->wind),
      end,
      pass.target.kind == Target::Kind::surfaces ? 0 : static_cast<float>(type.given.fade),
      static_cast<std::uint32_t>(pass.plant_levels.size()),
      0,
      sway_of(type, listed.field->time)};
  for (std::size_t i = 0; i < type.levels.size(); ++i) {
    const CookedLevel& level = type.levels[i];
    const std::uint32_t first_material =
        std::exchange(material, material + static_cast<std::uint32_t>(level.parts.size()));
    if ((is_shadow && i < type.given.shadow_level) ||
        (drawn.level_count > 0 ? pass.plant_levels.back().end : 0) >= end) {
      continue;
    }
    const float next = i + 1 < type.levels.size()
                           ? static_cast<float>(type.given.levels[i + 1].distance.in_meters())
                           : end;
    pass.plant_levels.push_back(
        {std::min(next, end), static_cast<std::uint32_t>(pass.placements.size()),
         static_cast<std::uint32_t>(level.parts.size()), level.views, level.axis});
    ++drawn.level_count;
    for (std::uint32_t part = 0; part < level.parts.size(); ++part) {
      const std::uint32_t worn =
          is_shadow ? first_material + part : listed.override.value_or(first_material + part);
      const Material& look = *pass.materials[worn].material;
      pass.batches[look.alpha_mode == AlphaMode::opaque ? opaque_phase : masked_phase].push_back(
          {.geometry = level.parts[part].geometry,
           .meshlets = level.parts[part].meshlets,
           .material = worn,
           .side = draws_both_sides ? Side::both : look.side,
           .is_tinted = true,
           .receives_shadow = true,
           .keeps_normals = type.given.has_crown_normals,
           .first_placement = static_cast<std::uint32_t>(pass.placements.size()),
           .placement_count = 1});
      pass.placements.push_back(listed.placement);
      // So that no two parts or levels of one plant tie.
      pass.placements.back().rank +=
          static_cast<std::int64_t>(first_material - listed.first_material + part);
    }
  }
  pass.plant_types.push_back(drawn);
}

std::optional<PlantLister::FoundPlant> PlantLister::find(std::uint32_t id) const {
  const auto listed = std::ranges::find_if(fields_, [&](const ListedField& one) {
    return id - one.placement.first_id <= one.placement.last_numbered;
  });
  if (listed == fields_.end()) return std::nullopt;
  std::uint32_t number = id - listed->placement.first_id;
  const std::span blocks = std::span(blocks_).subspan(listed->first_block, listed->block_count);
  const auto after = std::ranges::upper_bound(blocks, number, {}, &PlantBlock::first_number);
  if (after == blocks.begin()) return std::nullopt;
  const PlantBlock& block = *std::prev(after);
  number -= block.first_number;
  const PlantRun& run =
      *std::prev(std::ranges::upper_bound(block.runs, number, {}, &PlantRun::first_number));
  if (number - run.first_number >= run.plants.size()) return std::nullopt;
  const PackedPlant& plant = run.plants[number - run.first_number];
  const CookedType& type = listed->field->types[plant.type];
  return FoundPlant{&plant,
                    &type,
                    static_cast<std::size_t>(listed - fields_.begin()),
                    &block,
                    origins_[static_cast<std::size_t>(&block - blocks_.data())],
                    lean_of(plant, block.wind, sway_of(type, listed->field->time))};
}

void PlantLister::fill_one(Pass& pass, const FoundPlant& found, LonePlant& storage) const {
  const ListedField& listed = fields_[found.field];
  std::uint32_t material = listed.first_material;
  for (std::size_t type = 0; type < found.plant->type; ++type) {
    for (const CookedLevel& level : listed.field->types[type].levels) {
      material += static_cast<std::uint32_t>(level.parts.size());
    }
  }
  add_type(*found.type, listed, material, false, pass);
  storage = {*found.plant, {.first_child = &storage.plant, .child_count = 1, .holds_plants = true}};
  storage.plant.type = 0;
  pass.plant_blocks.push_back(
      {found.block->matrix, &storage.group, {}, found.block->viewer, 0, 0, found.block->wind});
}

void PlantLister::fill(Pass& pass, const DVec3& eye, const Frustum& frustum,
                       bool draws_both_sides) const {
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    const bool is_idle =
        pass.target.kind == Target::Kind::shadow_map && blocks_[i].root->casts_to == 0;
    if (!is_idle && frustum.may_hold(volumes_[i])) {
      pass.plant_blocks.emplace_back(blocks_[i]).matrix[3] -= eye;
    }
  }
  if (pass.plant_blocks.empty()) return;
  for (const ListedField& listed : fields_) {
    std::uint32_t material = listed.first_material;
    for (const CookedType& type : listed.field->types) {
      add_type(type, listed, material, draws_both_sides, pass);
    }
  }
}

}  // namespace spinney
