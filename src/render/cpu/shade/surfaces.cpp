// Writes what lies at the centre of each pixel of a tile. Most of it is read straight from the
// visibility buffer.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/shade/surfaces.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/shade/shade-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// `write` takes the number of a pixel of the tile, and where a vector of values from there goes.
template <class Value, class Write>
HWY_INLINE void write_rows(const Tile& tile, std::span<Value> picture, const Write& write) {
  if (picture.empty()) return;
  const Rect pixels = tile.pixels();
  const int width = pixels.right - pixels.left + 1;
  const bool is_whole_vectors = width % int{lanes} == 0;
  std::array<Value, tile_side> spare;
  for (int y = pixels.top; y <= pixels.bottom; ++y) {
    Value* row = &picture[tile.setup->pass->target.index(pixels.left, y)];
    Value* values = is_whole_vectors ? row : spare.data();
    for (int x = 0; x < width; x += int{lanes}) write(pixel_at(x, y), values + x);
    if (!is_whole_vectors) std::copy_n(values, width, row);
  }
}

void write_depths(const Tile& tile, std::span<float> depths) {
  const bool is_orthographic = tile.setup->projection.is_orthographic;
  write_rows(tile, depths, [&](std::size_t pixel, float* values) HWY_ATTR {
    const Float depth = load_along_row(&tile.depths[pixel]);
    store(hn::IfThenZeroElse(for_floats(load_along_row(&tile.ids[pixel]) == splat(0)),
                             is_orthographic ? hn::Neg(depth) : splat(1.0f) / depth),
          values);
  });
}

void write_ids(Tile& tile, std::span<std::uint32_t> ids) {
  if (ids.empty()) return;
  tile.slot_ids.assign(1, 0);
  for (const Slot& slot : std::span(tile.slots).subspan(1)) {
    const Object& object = tile.objects[slot.object];
    tile.slot_ids.push_back(tile.setup->draws[object.draw].placement->id_of(object.instance));
  }
  const std::uint32_t* of_slot = tile.slot_ids.data();
  write_rows(tile, ids, [&](std::size_t pixel, std::uint32_t* values) HWY_ATTR {
    const std::uint32_t* triangles = &tile.ids[pixel];
    if (is_uniform(hn::ShiftRight<slot_shift>(load_along_row(triangles)))) {
      store(splat(of_slot[triangles[0] >> slot_shift]), values);
      return;
    }
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      values[lane] = of_slot[triangles[along_row(lane)] >> slot_shift];
    }
  });
}

void write_triangles(const Tile& tile, std::span<std::uint32_t> triangles) {
  std::uint32_t last_id = 0;
  std::uint32_t number = 0;
  write_rows(tile, triangles, [&](std::size_t pixel, std::uint32_t* values) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const std::uint32_t id = tile.ids[pixel + along_row(lane)];
      if (std::exchange(last_id, id) != id) number = id == 0 ? 0 : 1 + tile.source_triangle(id);
      values[lane] = number;
    }
  });
}

void write_coverage(const Tile& tile, std::span<std::uint8_t> coverage) {
  write_rows(tile, coverage, [&](std::size_t pixel, std::uint8_t* values) HWY_ATTR {
    const hn::Rebind<std::uint8_t, IntTag> bytes;
    const Int covered =
        hn::IfThenZeroElse(load_along_row(&tile.ids[pixel]) == splat(0), splat(255));
    hn::StoreU(hn::DemoteTo(bytes, covered), bytes, values);
  });
}

}  // namespace

void write_visibility(Tile& tile) {
  const Target::SurfaceViews& views = tile.setup->pass->target.surfaces;
  write_depths(tile, views.depth);
  write_ids(tile, views.ids);
  write_triangles(tile, views.triangles);
  write_coverage(tile, views.coverage);
  fill(tile, views.normals, Vec3(0));
  fill(tile, views.base_color, Vec3(0));
  fill(tile, views.points, ShadingPoint());
}

void write_no_surfaces(const Tile& tile) {
  const Target::SurfaceViews& views = tile.setup->pass->target.surfaces;
  fill(tile, views.depth, 0.0f);
  fill(tile, views.ids, 0u);
  fill(tile, views.triangles, 0u);
  fill(tile, views.coverage, std::uint8_t{0});
  fill(tile, views.normals, Vec3(0));
  fill(tile, views.base_color, Vec3(0));
  fill(tile, views.points, ShadingPoint());
}

void write_normals_and_colors(Tile& tile, const Fragments& fragments, Run run) {
  const Setup& setup = *tile.setup;
  const Target& target = setup.pass->target;
  std::array<Vec4, shading_run> normals;
  std::array<Vec4, shading_run> colors;
  for (std::size_t i = 0; i < run.size(); ++i) {
    store_rows({setup.world_from_view * run[i].normal, splat(0.0f)}, &normals[i * lanes]);
    store_rows({run[i].base_color, splat(0.0f)}, &colors[i * lanes]);
  }

  const Rect pixels = tile.pixels();
  for (std::size_t i = 0; i < fragments.count; ++i) {
    const glm::ivec2 pixel = tile.pixel_of(fragments.places[i]);
    if (pixel.x > pixels.right || pixel.y > pixels.bottom) continue;
    const std::size_t index = target.index(pixel.x, pixel.y);
    if (!target.surfaces.normals.empty()) target.surfaces.normals[index] = normals[i];
    if (!target.surfaces.base_color.empty()) target.surfaces.base_color[index] = colors[i];
  }
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
