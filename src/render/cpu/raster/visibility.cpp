// Opens a tile's opaque and masked items, near to far, as long as they are not hidden.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/raster/visibility.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include "render/cpu/raster/plants.hpp"
#include "render/cpu/raster/raster-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

HWY_INLINE void prefetch_all(std::span<const std::byte> bytes) {
  for (std::size_t offset = 0; offset < bytes.size(); offset += 64) prefetch(&bytes[offset]);
}

/// Shading is the first to read these, and in a large mesh would wait for memory at every packet.
HWY_INLINE void prefetch_attributes(const Setup& setup, const Program& program,
                                    const Meshlet& meshlet) {
  constexpr std::size_t min_vertices = 1 << 15;  // Fewer stay in the cache.
  const CookedGeometry& geometry = *program.geometry;
  if (geometry.positions.size() < min_vertices || setup.pass->target.kind != Target::Kind::color) {
    return;
  }
  const auto prefetch_from = [&](bool is_wanted, auto array) {
    if (!is_wanted || array.empty()) return;
    for (const std::uint32_t vertex :
         geometry.meshlet_vertices.subspan(meshlet.first_vertex, meshlet.vertex_count)) {
      prefetch(&array[vertex]);
    }
  };
  prefetch_from(program.attributes.normal, geometry.normals);
  prefetch_from(program.attributes.uvs[0], geometry.uvs[0]);
  prefetch_from(program.attributes.color, geometry.colors);
  prefetch_from(program.attributes.tangent_map != nullptr, geometry.tangents);
}

/// Readies the queue for the object's fragments, and returns their phase.
Phase take_up(Tile& tile, const Object& object) {
  FragmentQueue& queue = tile.queue;
  const Phase phase = tile.setup->phase_of(object);
  const Program& program = tile.setup->program_of(object.draw);
  if (phase == opaque_phase) return phase;
  if (queue.program != &program) flush_masked(tile);
  queue.dissolves = object.dissolve.is_partial() || (queue.dissolves && queue.count > 0);
  queue.program = &program;
  return masked_phase;
}

void draw_meshlet(Tile& tile, const Object& object, std::uint32_t index) {
  const Phase phase = take_up(tile, object);
  const OpenMeshlet meshlet(tile, object, index);
  if (const Program& program = tile.setup->program_of(object.draw);
      phase == opaque_phase && has_small_points(program)) {
    rasterize_points(tile, meshlet.triangles, program.stroke_radius, meshlet.first_id);
    return;
  }
  rasterize_in_lanes(tile, meshlet.kept, meshlet.first_id, phase);
  for (const std::uint32_t word : meshlet.kept.large.all()) {
    meshlet.assemble(TriangleList::number_of(word),
                     [&](const ScreenTriangle& triangle, std::uint32_t id) {
                       rasterize_triangle(tile, triangle, id, phase);
                     });
  }
}

/// Survivors in the order of their depth.
class NearestFirst {
 public:
  /// It counts those that come before each, since a sort's branches would be mispredicted.
  HWY_INLINE explicit NearestFirst(const CullResults& survivors) : count_(survivors.count) {
    for (std::size_t i = 0; i < count_; ++i) {
      const Float own = splat(survivors.nearest[i]);
      unsigned nearer = 0;
      unsigned level = 0;
      for (std::size_t first = 0; first < cull_width; first += lanes) {
        nearer |= bits_of(for_ints(load(&survivors.nearest[first]) > own)) << first;
        level |= bits_of(for_ints(load(&survivors.nearest[first]) == own)) << first;
      }
      const unsigned before = (nearer & ((1u << count_) - 1)) | (level & ((1u << i) - 1));
      order_[hwy::PopCount(before)] = &survivors.items[i];
    }
  }

  [[nodiscard]] const CullResult* const* begin() const { return order_.data(); }
  [[nodiscard]] const CullResult* const* end() const { return order_.data() + count_; }

 private:
  std::array<const CullResult*, cull_width> order_;
  std::size_t count_;
};

void draw_object(Tile& tile, const Object& object, MeshletRange meshlets) {
  const MeshletCuller culler(*tile.setup, object);
  const std::uint32_t end = meshlets.first + meshlets.count;
  CullResults survivors;
  for (std::uint32_t first = meshlets.first; first < end; first += cull_width) {
    culler.cull(first, end, tile.rect, survivors);
    for (const CullResult* meshlet : NearestFirst(survivors)) {
      if (!is_hidden(tile, meshlet->bounds)) draw_meshlet(tile, object, meshlet->index);
    }
  }
}

void draw_instance(Tile& tile, std::uint32_t draw, std::uint32_t instance) {
  draw_object(tile, tile.setup->object(draw, instance), tile.setup->program_of(draw).meshlets);
}

void draw_plant(Tile& tile, std::uint32_t block, const PackedPlant& plant, std::uint32_t number) {
  for_each_plant_part(
      *tile.setup, block, plant, number, [&](const Object& object, MeshletRange meshlets) {
        if (meshlets.count == 1) {
          draw_meshlet(tile, object, meshlets.first);  // The plant's own bounds have just passed.
        } else {
          draw_object(tile, object, meshlets);
        }
      });
}

/// A world's plants are far too many for the cache.
void prefetch_children(const PlantGroup& group) {
  static_assert(sizeof(PlantGroup) == sizeof(PackedPlant));
  prefetch_all(
      {static_cast<const std::byte*>(group.first_child), group.child_count * sizeof(PlantGroup)});
}

void draw_plants(Tile& tile, std::uint32_t block, const PlantGroup& group, std::uint32_t number) {
  CullResults survivors;
  cull_children(*tile.setup, block, group, tile.rect, survivors);
  if (group.holds_plants) {
    tile.costs.counters[tested_instances] += cull_width;
  } else {
    for (const CullResult& child : survivors.all()) prefetch_children(group.groups()[child.index]);
  }
  for (const CullResult* child : NearestFirst(survivors)) {
    if (is_hidden(tile, child->bounds)) continue;
    if (group.holds_plants) {
      draw_plant(tile, block, group.plants()[child->index], number + child->index);
    } else {
      draw_plants(tile, block, group.groups()[child->index],
                  number + group.groups()[child->index].first_number);
    }
  }
}

void draw_group(Tile& tile, std::uint32_t draw, std::uint32_t level, std::uint32_t group) {
  CullResults survivors;
  cull_children(*tile.setup, draw, level, group, tile.rect, survivors);
  if (level == 0) tile.costs.counters[tested_instances] += cull_width;
  for (const CullResult* child : NearestFirst(survivors)) {
    if (is_hidden(tile, child->bounds)) continue;
    if (level == 0) {
      draw_instance(tile, draw, child->index);
    } else {
      draw_group(tile, draw, level - 1, child->index);
    }
  }
}

void draw_item(Tile& tile, const Entry& entry) {
  const Item& item = *entry.item;
  switch (item.kind) {
    case Item::Kind::group: draw_group(tile, item.draw, item.level, item.index); break;
    case Item::Kind::instance: draw_instance(tile, item.draw, item.instance); break;
    case Item::Kind::plant_group:
      draw_plants(tile, item.draw, *static_cast<const PlantGroup*>(item.plants), item.instance);
      break;
    case Item::Kind::plant:
      draw_plant(tile, item.draw, *static_cast<const PackedPlant*>(item.plants), item.instance);
      break;
    case Item::Kind::meshlet: draw_meshlet(tile, tile.object_of(item), item.index); break;
    case Item::Kind::triangle: {
      const std::uint32_t id = tile.id_of(entry);
      rasterize_triangle(tile, entry.bins->triangle(item.index).on_screen, id,
                         take_up(tile, tile.object_of(id)));
    }
  }
}

}  // namespace

OpenMeshlet::OpenMeshlet(Tile& tile, const Object& object, std::uint32_t index)
    : assembler(*tile.setup, object, tile.vertices.rows, nullptr) {
  const CookedGeometry& geometry = *tile.setup->program_of(object.draw).geometry;
  const Meshlet& meshlet = geometry.meshlets[index];
  triangles = geometry.meshlet_triangles.subspan(meshlet.first_triangle, meshlet.triangle_count);
  prefetch_all(std::as_bytes(triangles));
  transform_meshlet(tile.setup->projection, object, geometry, meshlet, tile.vertices, nullptr);
  ++tile.costs.counters[transformed_meshlets];
  if (tile.setup->program_of(object.draw).stroke_radius == 0) {
    cull_triangles(*tile.setup, triangles, tile.vertices, assembler.facing(), tile.rect, kept);
  } else {
    kept.tiny.count = kept.small.count = 0;
    kept.large.count = triangles.size();
    kept.hides_much = false;
    for (std::uint32_t number = 0; number < triangles.size(); ++number) {
      kept.large.words[number] = number << 24;
    }
  }
  if (kept.tiny.count + kept.small.count + kept.large.count > 0) {
    first_id = tile.add_slot(object, index);
    prefetch_attributes(*tile.setup, tile.setup->program_of(object.draw), meshlet);
  }
}

void rasterize_solid(Tile& tile, Phase phase) {
  for (const Entry& entry : tile.entries[phase]) {
    if (phase == blended_phase && !tile.setup->program_of(entry.item->draw).is_surface) continue;
    if (!is_hidden(tile, entry.item->bounds)) draw_item(tile, entry);
  }
  flush_triangles(tile);
  flush_masked(tile);
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
