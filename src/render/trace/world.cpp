#include "render/trace/world.hpp"

#include <algorithm>

#include "core/digest.hpp"
#include "core/random.hpp"
#include "render/trace/queries.hpp"

namespace spinney::trace {
namespace {

// What moving any node costs is the top tree: these bound it to a few milliseconds.
constexpr std::size_t largest_merged_part = 1024;
constexpr std::size_t most_merged_triangles = 1 << 14;
constexpr std::size_t most_unpacked_instances = 1 << 13;

/// A picture through a lens is several lists, each with its own terrain.
constexpr std::uint64_t updates_kept = 8;

std::uint64_t joined_key(std::uint64_t key, std::uint64_t more) {
  return scrambled(key * 0x9e3779b97f4a7c15 + more + 1);
}

template <class Value>
std::uint64_t key_of_bytes(std::span<const Value> values) {
  return digest_of(std::as_bytes(values));
}

/// Each list poses a geometry anew, so a pose is known by its vertices.
std::uint64_t shape_key(const Batch& batch, bool is_filtered) {
  const CookedGeometry& geometry = *batch.geometry;
  const std::uint64_t key =
      geometry.rest_version ? joined_key(*geometry.rest_version, key_of_bytes(geometry.positions))
                            : geometry.version;
  return joined_key(joined_key(key, batch.meshlets.first),
                    std::uint64_t{batch.meshlets.count} << 1 | (is_filtered ? 1 : 0));
}

void list_triangles(const Batch& batch, Shape& shape) {
  const CookedGeometry& geometry = *batch.geometry;
  const std::span meshlets = geometry.meshlets.subspan(batch.meshlets.first, batch.meshlets.count);
  std::size_t count = 0;
  for (const Meshlet& meshlet : meshlets) count += meshlet.triangle_count;
  shape.corners.reserve(count);
  for (const Meshlet& meshlet : meshlets) {
    const std::span vertices =
        geometry.meshlet_vertices.subspan(meshlet.first_vertex, meshlet.vertex_count);
    for (const std::uint32_t vertex : vertices) shape.box.include(geometry.positions[vertex]);
    for (const MeshletTriangle& own :
         geometry.meshlet_triangles.subspan(meshlet.first_triangle, meshlet.triangle_count)) {
      shape.corners.emplace_back(vertices[own[0]], vertices[own[1]], vertices[own[2]]);
    }
  }
}

/// A flattened axis gets a hair of thickness, so that rays can be taken into the object's space.
DAffine inverse_of(DAffine matrix) {
  const glm::dmat3 cofactors = cofactors_of(glm::dmat3(matrix));
  const double hair = 1e-6 * largest_stretch(glm::dmat3(matrix));
  for (int axis = 0; axis < 3; ++axis) {
    if (glm::length(matrix[axis]) < hair) matrix[axis] = direction_or_zero(cofactors[axis]) * hair;
  }
  const glm::dmat3 linear = glm::inverse(glm::dmat3(matrix));
  return {linear[0], linear[1], linear[2], linear * -matrix[3]};
}

/// A point of a grid that is so coarse that a camera seldom leaves it, and yet fine enough for
/// floats to tell a hundredth of a pixel apart near the eye.
DVec3 origin_near(const View& view) {
  const double step = std::exp2(std::ceil(std::log2(std::clamp(4 * view.far, 1e-20, 512.0))));
  return glm::round(view.eye / step) * step;
}

Triangle merged_triangle(const Item& item, const glm::uvec3& vertices) {
  const CookedGeometry& geometry = *item.part->geometry;
  Triangle triangle(item.world_from_own, geometry.positions, vertices);
  const glm::mat3 normal_matrix = glm::transpose(glm::mat3(item.own_from_world));
  triangle.is_flat = !geometry.normals.empty() && !geometry.rest_version;
  for (int i = 0; i < 3 && triangle.is_flat; ++i) {
    const Vec3 aside = normalized(normal_matrix * geometry.normals[vertices[i]]) - triangle.normal;
    triangle.is_flat = glm::dot(aside, aside) < 1e-10f;
  }
  return triangle;
}

Aabb box_of(const LocalBounds& bounds) {
  return {bounds.center - bounds.half_size, bounds.center + bounds.half_size};
}

}  // namespace

Affine Instance::member_matrix() const {
  const Affine own = item->plants != nullptr
                         ? bent_matrix(plant(), lean)
                         : item->block->matrices[item->crowd->members[member].x];
  const glm::mat3 linear(item->world_from_own);
  return {linear * own[0], linear * own[1], linear * own[2],
          item->world_from_own * Vec4(own[3], 1)};
}

Vec3 Instance::member_tint() const {
  if (item->plants != nullptr) return plant().color();
  if (item->block->colors.empty()) return item->tint;
  return to_vector(item->block->colors[item->crowd->members[member].x]);
}

void World::update(const Pass& all, const Look& look) {
  all_ = &all;
  ++update_count_;
  exact_eye_ = all.view.eye - origin_near(all.view);
  eye_ = exact_eye_;
  materials_.clear();
  for (const DrawMaterial& material : all.materials) materials_.emplace_back(material, look);
  list_parts();
  list_plant_levels();
  list_items();

  // Poses never come back, and a crowd is large.
  std::erase_if(shapes_, [&](const auto& entry) {
    return entry.second.last_use + (entry.second.is_posed ? 0 : updates_kept) < update_count_;
  });
  std::erase_if(crowds_, [&](const auto& entry) { return entry.second.last_use < update_count_; });
  build_shapes();
  build_crowds();
  build_top();
}

void World::list_parts() {
  std::vector<const Batch*> batches;
  for (const std::vector<Batch>& phase : all_->batches) {
    for (const Batch& batch : phase) batches.push_back(&batch);
  }
  std::vector<std::uint64_t> keys(batches.size());
  parallel_for_in_chunks(batches.size(), 16, [&](std::size_t i) {
    keys[i] = shape_key(*batches[i], materials_[batches[i]->material].needs_filter());
  });

  parts_.clear();
  parts_.reserve(batches.size());
  part_of_placement_.assign(all_->placements.size(), nullptr);
  std::vector<std::pair<const Batch*, Shape*>> unlisted;
  for (std::size_t i = 0; i < batches.size(); ++i) {
    const Batch& batch = *batches[i];
    Shape& shape = shapes_[keys[i]];
    if (shape.corners.empty() && shape.last_use < update_count_) {
      unlisted.emplace_back(&batch, &shape);
    }
    shape.key = keys[i];
    shape.is_posed = batch.geometry->rest_version.has_value();
    shape.last_use = update_count_;
    parts_.push_back(
        {batch.geometry, &shape, &materials_[batch.material], batch.side, batch.keeps_normals});
    std::fill_n(part_of_placement_.begin() + batch.first_placement, batch.placement_count,
                &parts_.back());
  }
  parallel_for(unlisted.size(),
               [&](std::size_t i) { list_triangles(*unlisted[i].first, *unlisted[i].second); });
}

void World::list_plant_levels() {
  levels_.clear();
  for (const PlantTypeDraw& type : all_->plant_types) {
    for (std::uint32_t i = 0; i < type.level_count; ++i) {
      const PlantLevelDraw& level = all_->plant_levels[type.first_level + i];
      const bool stands_in = !level.views.empty() && i > 0;
      const std::span<const Part* const> own =
          std::span(part_of_placement_).subspan(level.first_placement, level.placement_count);
      levels_.push_back({level.end, stands_in ? levels_.back().parts : own, stands_in});
    }
  }
}

Item* World::add_item(const DAffine& from_eye, const Part* part) {
  DAffine matrix = from_eye;
  matrix[3] += exact_eye_;
  const Affine inverse(inverse_of(matrix));
  if (!is_finite(inverse)) return nullptr;
  return &items_.emplace_back(
      Item{.world_from_own = Affine(matrix), .own_from_world = inverse, .part = part});
}

void World::add_block(const Part& part, const Placement& placement, std::size_t& unpacked) {
  const InstanceBlock& block = *placement.block;
  const std::span<const std::uint32_t> instances = placement.instance == Placement::whole_block
                                                       ? block.tree.order()
                                                       : std::span(&placement.instance, 1);
  if (instances.size() == 1 || unpacked + instances.size() <= most_unpacked_instances) {
    unpacked += instances.size();
    for (const std::uint32_t instance : instances) {
      Item* item = add_item(compose(placement.matrix, DAffine(block.matrices[instance])), &part);
      if (item != nullptr && !block.colors.empty()) item->tint = to_vector(block.colors[instance]);
    }
  } else if (Item* item = add_item(placement.matrix, &part)) {
    const std::uint64_t key = joined_key(block.version, key_of_bytes<Aabb>({&part.shape->box, 1}));
    Crowd& crowd = crowds_[key];
    crowd.key = key;
    crowd.last_use = update_count_;
    item->crowd = &crowd;
    item->block = &block;
  }
}

void World::add_plants(const PlantBlock& plants) {
  Item* item = add_item(plants.matrix, nullptr);
  if (item == nullptr) return;
  // The root's box stands for the sizes of the types.
  std::uint64_t key = key_of_bytes<Vec3>({&plants.root->half_size, 1});
  for (const PlantRun& run : plants.runs) key = joined_key(key, run.version);
  for (const PlantTypeDraw& type : all_->plant_types) {
    key = joined_key(key, key_of_bytes<LocalBounds>({&type.bounds, 1}));
  }
  Crowd& crowd = crowds_[key];
  crowd.key = key;
  crowd.last_use = update_count_;
  item->crowd = &crowd;
  item->plants = &plants;
}

void World::list_items() {
  items_.clear();
  std::size_t unpacked = 0;
  for (std::size_t i = 0; i < all_->placements.size(); ++i) {
    const Placement& placement = all_->placements[i];
    const Part& part = *part_of_placement_[i];
    if (placement.instance == Placement::of_plants || part.shape->corners.empty()) continue;
    if (placement.block != nullptr) {
      add_block(part, placement, unpacked);
    } else {
      add_item(placement.matrix, &part);
    }
  }
  for (const PlantBlock& plants : all_->plant_blocks) add_plants(plants);

  boxed_items_.clear();
  merged_items_.clear();
  std::size_t merged = 0;
  for (std::uint32_t i = 0; i < items_.size(); ++i) {
    const std::size_t count =
        items_[i].crowd == nullptr ? items_[i].part->shape->corners.size() : SIZE_MAX;
    const bool is_merged = count <= std::min(largest_merged_part, most_merged_triangles - merged);
    (is_merged ? merged_items_ : boxed_items_).push_back(i);
    merged += is_merged ? count : 0;
  }
}

void World::build_shapes() {
  std::map<std::uint64_t, const Part*> unbuilt;
  const auto want = [&](const Part* part) {
    if (part != nullptr && !part->shape->bvh) unbuilt.emplace(part->shape->key, part);
  };
  for (const std::uint32_t item : boxed_items_) want(items_[item].part);
  for (const TracedLevel& level : levels_) std::ranges::for_each(level.parts, want);

  std::vector<std::pair<Shape*, const Part*>> jobs;
  for (const auto& [key, part] : unbuilt) {
    jobs.emplace_back(&shapes_.at(key), part);
    built_count_ += part->shape->corners.size();
  }
  parallel_for(jobs.size(), [&](std::size_t i) {
    const auto [shape, part] = jobs[i];
    const Bvh::Triangles triangles = {part->geometry->positions, shape->corners,
                                      part->material->needs_filter() ? filter_hit : nullptr};
    shape->bvh = std::make_unique<Bvh>(device_, std::span(&triangles, 1), Bvh::Boxes());
  });
}

void World::build_crowds() {
  std::map<std::uint64_t, const Item*> unbuilt;
  for (const Item& item : items_) {
    if (item.crowd != nullptr && !item.crowd->bvh) unbuilt.emplace(item.crowd->key, &item);
  }
  std::vector<std::pair<Crowd*, const Item*>> jobs;
  jobs.reserve(unbuilt.size());
  for (const auto& [key, item] : unbuilt) jobs.emplace_back(&crowds_.at(key), item);

  parallel_for(jobs.size(), [&](std::size_t job) {
    const Item& item = *jobs[job].second;
    Crowd crowd = {.key = item.crowd->key, .last_use = update_count_};
    std::vector<Aabb> boxes;
    const auto add = [&](glm::uvec2 member, const Aabb& box) {
      crowd.members.push_back(member);
      crowd.box.include(box.min);
      crowd.box.include(box.max);
      boxes.push_back(box);
    };
    for (std::size_t run = 0; item.plants != nullptr && run < item.plants->runs.size(); ++run) {
      const std::span plants = item.plants->runs[run].plants;
      for (std::size_t i = 0; i < plants.size(); ++i) {
        const PlantTypeDraw& type = plant_type(item.plants->first_type + plants[i].type);
        add({run, i}, box_of(type.bounds).placed(plants[i].matrix()));
      }
    }
    if (item.block != nullptr) {
      // The tree's order depends on how the block was edited.
      std::vector order(item.block->tree.order().begin(), item.block->tree.order().end());
      std::ranges::sort(order);
      for (const std::uint32_t instance : order) {
        const Affine& matrix = item.block->matrices[instance];
        const Affine inverse(inverse_of(DAffine(matrix)));
        if (!is_finite(inverse)) continue;
        add({instance, 0}, item.part->shape->box.placed(matrix));
        crowd.inverses.push_back(inverse);
      }
    }
    crowd.bvh = std::make_unique<Bvh>(device_, std::span<Bvh::Triangles>(),
                                      Bvh::Boxes{boxes, intersect_member, occlude_member});
    *jobs[job].first = std::move(crowd);
  });
  for (const auto& [crowd, item] : jobs) built_count_ += crowd->members.size();
}

void World::build_top() {
  std::uint64_t key = items_.size();
  for (const Item& item : items_) {
    key = joined_key(joined_key(key, key_of_bytes<Affine>({&item.world_from_own, 1})),
                     item.crowd != nullptr ? item.crowd->key : item.part->shape->key);
  }
  if (top_ && key == top_key_) return;
  top_.reset();

  std::vector<Vec3> positions;
  std::array<std::vector<glm::uvec3>, item_boxes> corners;
  for (std::vector<MergedTriangle>& triangles : merged_) triangles.clear();
  for (const std::uint32_t number : merged_items_) {
    const Item& item = items_[number];
    const TopGeometry geometry =
        item.part->material->needs_filter() ? merged_filtered : merged_solid;
    std::uint32_t triangle = 0;
    for (const glm::uvec3& own : item.part->shape->corners) {
      merged_[geometry].push_back({number, triangle++, merged_triangle(item, own)});
      corners[geometry].push_back(glm::uvec3(0, 1, 2) + static_cast<unsigned>(positions.size()));
      for (int i = 0; i < 3; ++i) {
        positions.push_back(item.world_from_own * Vec4(item.part->geometry->positions[own[i]], 1));
      }
    }
  }
  positions.emplace_back(0);

  std::vector<Aabb> boxes;
  for (const std::uint32_t number : boxed_items_) {
    const Item& item = items_[number];
    boxes.push_back((item.crowd != nullptr ? item.crowd->box : item.part->shape->box)
                        .placed(item.world_from_own));
  }
  built_count_ += positions.size() / 3 + boxes.size();
  // Every ray would enter a lone box, untested. With a point beside it, the tree has a node.
  if (boxes.size() == 1) boxes.push_back({boxes[0].min, boxes[0].min});
  const std::span vertices = std::span(positions).first(positions.size() - 1);
  const std::array<Bvh::Triangles, item_boxes> triangles = {
      {{vertices, corners[merged_solid]}, {vertices, corners[merged_filtered], filter_hit}}};
  top_ = std::make_unique<Bvh>(device_, triangles, Bvh::Boxes{boxes, intersect_item, occlude_item});
  top_key_ = key;
}

}  // namespace spinney::trace
