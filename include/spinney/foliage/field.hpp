#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "spinney/assets/instances.hpp"
#include "spinney/core/resources.hpp"
#include "spinney/foliage/plant_type.hpp"
#include "spinney/foliage/terrain.hpp"
#include "spinney/foliage/wind.hpp"

namespace spinney {

namespace detail {
struct FieldData;
}

struct FieldLayout {
  Length spacing = 1_m;    ///< Between terrain vertices. A cell is 32 of them a side.
  int region_size = 1024;  ///< Vertices along a side: a power of two from 32 to 4096.
};

struct Plant {
  std::size_t type = 0;
  Transform transform{};
  Color color{1, 1, 1};  ///< It multiplies the materials'. Each channel is kept from 0 to 4.
};

/// Names one plant until its cell is next changed or streamed out. After that it throws.
struct PlantId {
  glm::ivec2 cell{0};
  std::uint32_t index = 0;
  std::uint64_t version = 0;

  bool operator==(const PlantId&) const = default;
};

/// Which of the plants in an area are meant.
struct PlantFilter {
  std::optional<std::size_t> type{};
  double share = 1;  ///< Of those, at random.
  std::uint32_t seed = 0;
};

/// Which regions of a saved field are kept in memory: the nearest to the camera, within both of
/// these. One with unsaved edits always stays.
struct Streaming {
  std::uint64_t max_bytes = std::min(std::uint64_t{2} << 30, usable_memory() / 2);
  std::optional<Length> distance{};
};

struct FieldUsage {
  std::size_t regions = 0;
  std::size_t resident_regions = 0;
  std::size_t modified_cells = 0;  ///< Whose plants have changed since they were saved.
  std::uint64_t resident_bytes = 0;
};

/// A terrain and any number of plants, for `Scene::set_field`. Places are in the space of its
/// entity, within 2³⁰ vertices of the origin.
///
/// Every function throws for a value out of range, or if a region that it needs cannot be read, and
/// then changes nothing. Each loads the regions that it needs, whatever the budget, and `update`
/// lets go of those that have fallen out of use. Any number of threads may call the `const` ones.
class Field {
 public:
  explicit Field(const FieldLayout& layout = {});
  Field(Field&& other) noexcept;  ///< `other` can then only be assigned to or destroyed.
  Field& operator=(Field&& other) noexcept;
  ~Field();

  [[nodiscard]] const FieldLayout& layout() const;
  /// Stretches the ground and moves the plants with it. Heights and plants' sizes stay.
  void set_spacing(Length spacing);
  /// It loads every region, until the next save.
  void set_region_size(int vertices);

  /// In metres, for the vertices from `first` on, with rows along x. NaN is no ground.
  void set_heights(glm::ivec2 first, const Raster<float>& heights);
  /// Empty where there is no ground. The normal is smooth across triangles.
  [[nodiscard]] std::optional<double> height_at(const GroundPoint& place) const;
  [[nodiscard]] std::optional<Vec3> normal_at(const GroundPoint& place) const;
  [[nodiscard]] std::span<const TerrainLayer> layers() const;
  /// From 1 to 8. Paint goes by a layer's number, and is hidden while there is no such layer.
  void set_layers(std::vector<TerrainLayer> layers);

  /// Lays a layer over the ground that there is now. Paint is kept at every half of the spacing.
  void paint_ground(std::size_t layer, const BrushStroke& stroke);
  /// Sets the paint of the map's layers. Other paint gives way where the sum would pass 1.
  void paint_ground(const SplatMap& map);
  /// Gives the ground back to the layers' habitats. Without a stroke, everywhere.
  void unpaint_ground(const std::optional<BrushStroke>& stroke = {});
  /// The share of the ground there that is painted with the layer, from 0 to 1.
  [[nodiscard]] double paint_at(std::size_t layer, const GroundPoint& place) const;
  /// The paint of from 1 to 4 layers, over at least the area, which `paint_ground` can put back
  /// exactly. It has a pixel for every half of the spacing, and at most 16384 a side.
  [[nodiscard]] SplatMap copy_paint(const Rectangle& area, std::vector<std::size_t> layers) const;

  /// Returns its number. There can be 65,535.
  std::size_t add_type(PlantType type);
  /// Its plants and meadows stay where they are. It reads each region that has some, for its
  /// bounds.
  void replace_type(std::size_t number, PlantType type);
  [[nodiscard]] std::size_t type_count() const;
  [[nodiscard]] const PlantType& type(std::size_t number) const;

  /// Of all regions, in memory or not.
  [[nodiscard]] std::uint64_t plant_count() const;
  void add(std::span<const Plant> plants);
  /// With their colours. Throws for one that is sheared.
  void add(std::size_t type, const Instances& instances,
           const DAffine& field_from_instances = DAffine(1));
  /// These three return how many.
  std::size_t paint(std::size_t type, const Area& area, const Scatter& scatter);
  /// Without an area, everywhere.
  std::size_t erase(const std::optional<Area>& area, const PlantFilter& filter = {});
  /// Makes the stored plants that `erase` would take into plants of another type.
  std::size_t change_type(const std::optional<Area>& area, const PlantFilter& filter,
                          std::size_t type);
  /// Puts the plants that have ground under or over them at this height above it.
  void reseat(const std::optional<Area>& area = {}, Length lift = {});

  [[nodiscard]] std::vector<PlantId> find(const std::optional<Area>& area = {}) const;
  /// False once the id is stale.
  [[nodiscard]] bool contains(const PlantId& id) const;
  [[nodiscard]] Plant plant(const PlantId& id) const;
  /// By its id in `Surfaces`, less the field's first. Empty for the terrain and for meadows.
  [[nodiscard]] std::optional<PlantId> plant_numbered(std::uint64_t number) const;
  /// A change makes its cell's other ids stale, so remove many in one call.
  void remove(std::span<const PlantId> ids);
  void remove(const PlantId& id) { remove({&id, 1}); }
  void move(const PlantId& id, const Transform& transform);

  /// Plants that are never stored, but grown the same way each time the camera comes near. The type
  /// must have a visibility. Rays and bodies pass through them. Returns its number.
  std::size_t add_meadow(std::size_t type, Scatter scatter);
  [[nodiscard]] std::size_t meadow_count() const;
  /// As `erase`, for the meadows that there are now.
  void erase_meadows(const Area& area, const PlantFilter& filter = {});
  /// The numbers of later ones fall by one.
  void remove_meadow(std::size_t number);

  /// Calm by default. Bodies and `raycast` meet plants as they stand in a calm.
  [[nodiscard]] const Wind& wind() const;
  void set_wind(const Wind& wind);
  /// The moment of the wind that pictures show. `Engine::process` advances it.
  [[nodiscard]] Duration time() const;
  void set_time(Duration time);

  void set_streaming(const Streaming& streaming);
  /// Loads, evicts and grows for a camera at `eye`. Without waiting, regions load on a thread of
  /// their own and show at a later call. `Engine::render` calls it and waits; `process` does not
  /// wait.
  void update(const DVec3& eye, bool wait = true);
  /// Until the next `update`, whatever the budget. Without an area, everything.
  void load(const std::optional<Area>& area = {});
  [[nodiscard]] FieldUsage usage() const;

 private:
  friend struct detail::FieldData;
  std::unique_ptr<detail::FieldData> data_;
};

}  // namespace spinney
