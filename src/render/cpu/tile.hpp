#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/lap_clock.hpp"
#include "render/cpu/counters.hpp"
#include "render/cpu/raster/bins.hpp"
#include "render/cpu/setup.hpp"

namespace spinney::cpu {

/// Arrays that kernels fill a vector at a time have this much room after their last element.
inline constexpr std::size_t max_lanes = 16;

// A tile's pixels are numbered block by block, and row by row within a block of 8 × 8:
//
//     11 10 9 | 8 7 6   | 5 4 3 | 2 1 0
//     y / 8   | x / 8   | y % 8 | x % 8
//
// Each sample has a plane of its own, so a vector holds neighbouring pixels of one row, or two
// whole rows of a block.
inline constexpr int block_side = 8;
inline constexpr std::size_t block_pixels = 64;
inline constexpr std::size_t tile_blocks = 64;
inline constexpr std::size_t tile_pixels = tile_blocks * block_pixels;

/// Planes that were a power of two apart would compete for the same cache sets.
inline constexpr std::size_t plane_stride = tile_pixels + 208;

[[nodiscard]] constexpr std::size_t block_at(int column, int row) {
  return static_cast<std::size_t>(row) * 8 + static_cast<std::size_t>(column);
}
[[nodiscard]] constexpr std::size_t pixel_at(int x, int y) {
  return static_cast<std::size_t>((y & 56) << 6 | (x & 56) << 3 | (y & 7) << 3 | (x & 7));
}

// What shows at a sample is a triangle id: slot × 256 + back × 128 + triangle, where the triangle
// is counted from the slot's first. Slot 0 is the background. Slots are the tile's own, so a scene
// may have any number of triangles.
inline constexpr int slot_shift = 8;
inline constexpr std::uint32_t back_bit = 128;
inline constexpr std::uint32_t triangle_mask = 127;

[[nodiscard]] inline std::uint32_t with_side(std::uint32_t id, const ScreenTriangle& triangle) {
  return id | (triangle.is_back ? back_bit : 0);
}

/// An object that has slots in the tile.
struct TileObject : Object {
  Vec4 tint{1};
};

/// One meshlet of one object.
struct Slot {
  const MeshletTriangle* triangles = nullptr;
  const std::uint32_t* vertices = nullptr;
  std::uint32_t object = 0;          ///< Into `Tile::objects`.
  std::uint32_t bucket = 0;          ///< Its program's number within the tile.
  std::uint32_t first_triangle = 0;  ///< Into the geometry's `meshlet_triangles`.
  /// Whether it is so nearly flat, and shaded so smoothly, that a triangle can stand for its
  /// neighbours within a pixel.
  bool is_smooth = false;
};

// A fragment is a triangle at a pixel: its id, and a place, which is the pixel's number with one
// more bit above it for each sample that it covers.
inline constexpr int coverage_shift = 12;
inline constexpr std::uint32_t pixel_mask = tile_pixels - 1;

/// Fragments of one program. Whole vectors of valid ids and places can be read from them.
struct Fragments {
  const std::uint32_t* ids = nullptr;
  const std::uint32_t* places = nullptr;
  std::size_t count = 0;

  [[nodiscard]] Fragments part(std::size_t first, std::size_t most) const {
    return {ids + first, places + first, std::min(most, count - first)};
  }
};

/// Fragments go through each step of shading this many at a time, which fits the first-level cache.
inline constexpr std::size_t shading_run = 64;

/// Masked or blended fragments that have passed the depth test and wait to fill packets.
struct FragmentQueue {
  /// It is emptied once it holds a run, and one more triangle can cover the tile.
  static constexpr std::size_t capacity = shading_run + tile_pixels + max_lanes;

  std::array<std::uint32_t, capacity> ids;
  std::array<std::uint32_t, capacity> places;
  std::array<std::array<float, capacity>, max_samples> depths;
  std::size_t count = 0;
  const Program* program = nullptr;
  bool dissolves = false;  ///< Whether any of them may.

  /// Repeats the last fragment to the end of its vector. There must be one.
  [[nodiscard]] Fragments padded() {
    std::fill_n(&ids[count], max_lanes, ids[count - 1]);
    std::fill_n(&places[count], max_lanes, places[count - 1]);
    return {ids.data(), places.data(), count};
  }
};

/// Visible fragments of one program that wait to fill a run.
struct Bucket {
  std::uint32_t program = 0;
  std::size_t count = 0;
  std::array<std::uint32_t, shading_run + 2 * max_lanes> ids{};
  std::array<std::uint32_t, shading_run + 2 * max_lanes> places{};
};

/// Opaque triangles of several meshlets that wait to fill a vector.
struct TriangleQueue {
  template <class Value>
  using Column = std::array<Value, 2 * max_lanes>;

  std::array<Column<std::uint32_t>, 3> x{};
  std::array<Column<std::uint32_t>, 3> y{};
  std::array<Column<float>, 3> depth{};
  Column<std::uint32_t> ids{};
  std::size_t count = 0;
};

/// An item in the tile's order of work.
struct Entry {
  float order = 0;
  std::uint32_t meshlet = 0;  ///< For a triangle, into `Tile::binned_meshlet_ids`.
  const Item* item = nullptr;
  const Bins* bins = nullptr;
};

struct BlendedTriangle {
  ScreenTriangle on_screen;
  std::uint32_t id = 0;
  std::uint32_t source = 0;  ///< Its place in the author's order.
};

/// One worker's memory. A tile is rasterized, shaded, blended and resolved here, while it is in
/// cache.
struct alignas(64) Tile {
  alignas(64) std::array<float, max_samples * plane_stride> depths;
  alignas(64) std::array<std::uint32_t, max_samples * plane_stride> ids;
  /// Finished pixels, which one opaque fragment covers. The others are 0.
  alignas(64) std::array<std::uint32_t, tile_pixels> whole_pixels;
  /// The others' colour so far: tone mapped and premultiplied. It is stale unless it `has_sums`.
  alignas(64) std::array<Vec4, tile_pixels> sums;
  /// Each sample's premultiplied radiance. Only a tile that `blends` fills it: one with something
  /// to blend, or whose target keeps its samples or wants radiance, or in a pass with transmission.
  alignas(64) std::array<Vec4, max_samples * plane_stride> radiances;
  /// In a pass with fog, the part of each sample's alpha that is fog and has no radiance.
  alignas(64) std::array<float, max_samples * plane_stride> fog_shares;
  /// In a pass that adds light, how bright each sample's added light is. Where nothing solid is
  /// behind it, tone mapping takes this for its coverage.
  alignas(64) std::array<float, max_samples * plane_stride> glows;
  bool blends = false;
  bool has_sums = false;
  bool has_smooth_slots = false;

  /// No sample of a block is farther than this. It may lag behind in the blocks of `stale_blocks`.
  std::array<float, tile_blocks> farthest;
  std::uint64_t stale_blocks = 0;

  const Setup* setup = nullptr;
  Rect rect;  ///< The part of the picture that it covers.
  std::array<std::vector<Entry>, phase_count> entries;
  std::vector<TileObject> objects;
  std::vector<Slot> slots;
  std::vector<std::uint32_t> slot_ids;  ///< What they show in the picture of ids.
  /// For each meshlet that was binned by triangle, its slot's first id, or 0 until it has a slot.
  std::vector<std::uint32_t> binned_meshlet_ids;
  std::vector<Bucket> buckets;   ///< The first is the background's.
  std::size_t bucket_count = 0;  ///< Those past it keep their memory for later tiles.
  std::vector<std::uint32_t> program_buckets;
  std::vector<const ViewLight*> lights;
  std::vector<BlendedTriangle> blended_triangles;
  ScreenMeshlet vertices;  ///< Of the meshlet that is open.
  TriangleQueue tiny_triangles;
  TriangleQueue small_triangles;
  std::size_t waiting_meshlets = 0;  ///< Those opened since both were last empty.
  FragmentQueue queue;
  /// In a pass with traced light, of the run that is being shaded: as in `Receivers`.
  std::array<std::uint32_t, shading_run> run_pixels;
  std::size_t run_count = 0;
  bool is_run_translucent = false;
  Costs costs;
  LapClock clock;
  std::unique_ptr<Tile> shadow_tile;  ///< For the shadow maps that shading finds undrawn.

  /// Makes one if there is none yet.
  [[nodiscard]] static Tile& made(std::unique_ptr<Tile>& tile);

  void end_stage(Stage stage) { costs.milliseconds[stage] += clock.lap(); }

  /// Takes up a tile and puts its items in order. Returns whether it has any.
  bool begin(const Setup& pass_setup, std::size_t index, std::span<const Bins> all_bins);

  /// Counted from the picture's corner.
  [[nodiscard]] Rect pixels() const { return rect.pixels(one_sample[0]); }

  /// Of a fragment's place, likewise. Whole rows of blocks are rasterized, so it may lie outside.
  [[nodiscard]] glm::ivec2 pixel_of(std::uint32_t place) const {
    return {rect.left / subpixels + static_cast<int>((place >> 3 & 56) | (place & 7)),
            rect.top / subpixels + static_cast<int>((place >> 6 & 56) | (place >> 3 & 7))};
  }

  /// Returns the id of the slot's first triangle, seen from the front.
  std::uint32_t add_slot(const Object& object, std::uint32_t meshlet);

  [[nodiscard]] const TileObject& object_of(std::uint32_t id) const {
    return objects[slots[id >> slot_shift].object];
  }

  /// The object of an item that is one instance, or a meshlet or a triangle of one.
  [[nodiscard]] Object object_of(const Item& item) const {
    return item.plants != nullptr ? *static_cast<const Object*>(item.plants)
                                  : setup->object(item.draw, item.instance);
  }

  /// The id of a binned triangle. Those of one meshlet share a slot, as they would if it were
  /// whole.
  std::uint32_t id_of(const Entry& entry);

  /// Its number in the author's order.
  [[nodiscard]] std::uint32_t source_triangle(std::uint32_t id) const {
    return setup->program_of(object_of(id).draw)
        .geometry->source_triangles[slots[id >> slot_shift].first_triangle + (id & triangle_mask)];
  }

  /// The rule of `Placement::rank`: whether triangle `id` shows where `other` is just as near.
  [[nodiscard]] bool wins_tie(std::uint32_t id, std::uint32_t other) const;

  /// The depth test for one sample, with no branch to mispredict. The caller marks the block stale.
  void write_sample(std::size_t address, float depth, std::uint32_t id) {
    const float old_depth = depths[address];
    const std::uint32_t old_id = ids[address];
    bool wins = depth > old_depth;
    if (depth == old_depth) [[unlikely]] {
      wins = wins_tie(id, old_id);
    }
    depths[address] = std::max(old_depth, depth);
    ids[address] = old_id ^ ((old_id ^ id) & (0u - std::uint32_t{wins}));
  }

 private:
  void collect_entries(std::size_t index, std::span<const Bins> all_bins);
  void add_object(const Object& object);
  std::uint32_t bucket_of(std::uint32_t program);
};

}  // namespace spinney::cpu
