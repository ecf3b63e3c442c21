#pragma once

#include <atomic>
#include <bit>
#include <deque>
#include <future>
#include <set>

#include "core/function_ref.hpp"
#include "core/refresh.hpp"
#include "foliage/cooked_layers.hpp"
#include "foliage/region_file.hpp"

namespace spinney {

/// A region that was read for a query, which may not change what a picture shows.
struct ConsultedRegion {
  Refresh reading;
  std::unique_ptr<Region> region;
  std::atomic<bool> is_in_use = false;  ///< Since the last update.

  std::unique_ptr<Region> take() {
    reading.invalidate();
    return std::move(region);
  }
};

/// A region that is in memory, in a file, or both.
struct RegionSlot {
  RegionSummary summary;
  std::optional<RegionFile> file;  ///< Empty while it has edits that are not saved.
  std::unique_ptr<Region> region;
  std::future<std::unique_ptr<Region>> arriving;
  std::unique_ptr<ConsultedRegion> consulted = std::make_unique<ConsultedRegion>();
  bool is_pinned = false;  ///< A body needs it, so the next update leaves it in memory.
};

/// Where a meadow has been erased.
struct MeadowClearing {
  Area area;
  double share = 1;
  std::uint32_t seed = 0;
};

struct Meadow {
  /// Tiles are small, so that few plants are grown in vain, and do not follow the spacing.
  static constexpr double tile_side = 16;

  std::size_t type = 0;
  Scatter scatter;
  std::vector<MeadowClearing> clearings{};
  std::map<Square, PlantCluster> tiles{};  ///< Each in a space of its own, from its corner.

  /// Notes it, within the range that a manifest holds, unless it changes nothing (meadows.cpp).
  void add_clearing(MeadowClearing clearing);
  void forget(const std::optional<Rectangle>& changed);
};

using detail::FieldData;

/// What a `Field` holds.
struct detail::FieldData {
  using Slots = std::map<Square, RegionSlot>;

  FieldLayout layout;
  std::deque<CookedType> types;
  std::vector<TypeReach> reaches;  ///< In step with `types`.
  CookedLayers layers{{TerrainLayer()}};
  std::vector<Meadow> meadows;
  Wind wind;
  Duration time;
  Streaming streaming;
  Slots regions;
  bool has_evicted = false;  ///< Since freed memory was last given back to the system.

  [[nodiscard]] double spacing() const { return layout.spacing.in_meters(); }
  [[nodiscard]] double cell_width() const { return cell_side * spacing(); }
  [[nodiscard]] double region_width() const { return layout.region_size * spacing(); }
  [[nodiscard]] Square region_of(Square cell) const {
    return cell.above(std::countr_zero(static_cast<unsigned>(layout.region_size / cell_side)));
  }
  [[nodiscard]] Square square_of(Square region, Square within) const {
    const int side = layout.region_size / cell_side;
    return {region.x * side + within.x, region.z * side + within.z};
  }
  [[nodiscard]] Square square_of(Square region, const Cell& cell) const {
    return square_of(region, cell.square);
  }
  [[nodiscard]] DVec3 origin_of(Square region) const {
    return DVec3(region.x, 0, region.z) * region_width();
  }
  /// Around a region's ground and plants, in the field's space.
  [[nodiscard]] Box box_of(Square region, const RegionSummary& summary) const;

  /// Null unless it is in memory.
  [[nodiscard]] const Region* find_region(Square region) const;
  /// Null only if there is none: it is read if need be. Any number of threads may call it
  /// (streaming.cpp).
  [[nodiscard]] const Region* consult_region(Square region) const;

  using RegionGetter = const Region* (FieldData::*)(Square) const;
  [[nodiscard]] std::optional<Heights::Sample> ground_at(
      const GroundPoint& place, RegionGetter get = &FieldData::find_region) const;

  /// As `Field::paint_at` (field_paint.cpp).
  [[nodiscard]] double paint_at(std::size_t layer, const GroundPoint& place,
                                RegionGetter get = &FieldData::find_region) const;
  /// These throw if there is none of that number.
  void check_layer(std::size_t layer) const;
  void check_type(std::size_t type) const;

  /// The cells with ground that an area touches. Their regions must be in memory.
  [[nodiscard]] std::vector<Square> ground_cells_in(const Area& area) const;
  [[nodiscard]] std::vector<Square> ground_cells_in(Square region, const Rectangle& area) const;

  /// Those that exist and may reach into the area, or without one all.
  [[nodiscard]] std::vector<Square> regions_in(const std::optional<Area>& area) const;
  /// Likewise; regions are consulted. It is given the square of the cell's region.
  void for_each_cell_in(const std::optional<Area>& area,
                        FunctionRef<void(Square, const Cell&)> visit) const;

  /// Those that exist (streaming.cpp).
  void load(std::span<const Square> squares);
  void stream(const DVec3& eye, bool wait);
  /// Before a change that a region which is on its way, or was consulted, would miss.
  void drop_arrivals();

  /// Grows the tiles near the eye, and forgets those that are far (meadows.cpp).
  void grow_meadows(const DVec3& eye);
  void forget_meadows(const std::optional<Rectangle>& changed);
  /// Those that keep off paint or stored plants.
  void forget_dependent_meadows(const Rectangle& changed);
  /// Moves their clearings to the ground's new width.
  void stretch_meadows(double factor);

  [[nodiscard]] static const FieldData& of(const Field& field) { return *field.data_; }
  [[nodiscard]] static FieldData& of(Field& field) { return *field.data_; }
};

/// Collects changes to cells of regions that are in memory, and rebuilds just those (edit.cpp).
class Edit {
 public:
  explicit Edit(FieldData& field) : field_(field) {}

  /// The cell's plants, to change. It and its region are made if need be.
  [[nodiscard]] std::vector<PackedPlant>& plants_of(Square cell);
  [[nodiscard]] Region& region(Square square);
  void put_paint(Square cell, PaintTile tile);
  void finish();

 private:
  void note_change(Square cell);

  FieldData& field_;
  std::map<Square, Cell*> cells_;
  std::set<Square> regions_;
  /// Around the cells whose plants or paint have changed.
  Rectangle changed_ = {GroundPoint(INFINITY), GroundPoint(-INFINITY)};
};

/// `origin` is that of the plant's region.
[[nodiscard]] PackedPlant pack(const Plant& plant, const DVec3& origin);
[[nodiscard]] Plant unpack(const PackedPlant& plant, const DVec3& origin);

/// Throws for an instance that is sheared (field_plants.cpp).
void append_plants(std::size_t type, const Instances& instances, const DAffine& matrix,
                   std::vector<Plant>& plants);

/// About how many plants `Field::paint` would add, from a thin sample. The area must be in memory.
[[nodiscard]] double estimate_plants(const FieldData& field, const Area& area,
                                     const Scatter& scatter);
/// Throws if a field of so many would take more than `max_bytes`.
void check_plants_fit(double plants, std::uint64_t max_bytes);

/// Throws for a number out of range (scatter.cpp).
void check_scatter(const Scatter& scatter);
/// Likewise, and for a layer or a type that the field lacks.
void check_scatter(const FieldData& field, const Scatter& scatter);
/// Throws unless a meadow can be of this type and scatter (meadows.cpp).
void check_meadow(const PlantType& type, const Scatter& scatter);
void check_filter(const FieldData& field, const PlantFilter& filter);
void check_area(const std::optional<Area>& area);

/// Whether a plant is among a random share. It goes by the place alone.
[[nodiscard]] bool is_in_share(const GroundPoint& place, double share, std::uint32_t seed);

/// The plants that a scatter puts where the area and the rectangle meet, relative to `origin`.
/// Their distances are left to min_distance.hpp. `window` leaves some out, and moves no other.
[[nodiscard]] std::vector<PackedPlant> scatter_plants(const FieldData& field, std::size_t type,
                                                      const Scatter& scatter, const Area& area,
                                                      const Rectangle& piece, const DVec3& origin,
                                                      const std::optional<Rectangle>& window = {});

}  // namespace spinney
