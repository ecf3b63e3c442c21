#pragma once

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "render/trace/bvh.hpp"
#include "render/trace/traced_material.hpp"
#include "render/trace/triangle.hpp"

namespace spinney::trace {

/// The triangles of a range of meshlets, in the geometry's own space.
struct Shape {
  std::vector<glm::uvec3> corners;
  Aabb box;
  std::unique_ptr<Bvh> bvh;  ///< Only once something needs it.
  bool is_posed = false;
  std::uint64_t key = 0;
  std::uint64_t last_use = 0;
};

/// A shape with a material: a batch of the list.
struct Part {
  const CookedGeometry* geometry = nullptr;
  const Shape* shape = nullptr;
  const TracedMaterial* material = nullptr;
  Side side = Side::front;
  bool keeps_normals = false;  ///< As in `Batch`.
};

/// A tree over a large block of instances, or over the plants of a region, in their own space.
struct Crowd {
  std::unique_ptr<Bvh> bvh{};
  Aabb box{};
  std::vector<Affine> inverses{};  ///< Of instances.
  /// For each member: the number of its instance in x, or its run and its place in that.
  std::vector<glm::uvec2> members{};
  std::uint64_t key = 0;
  std::uint64_t last_use = 0;
};

/// One thing at the top of the world: a part in one place, or a crowd.
struct Item {
  Affine world_from_own{1};
  Affine own_from_world{1};
  Vec3 tint{1};
  const Part* part = nullptr;  ///< Null for plants.
  const Crowd* crowd = nullptr;
  const InstanceBlock* block = nullptr;
  const PlantBlock* plants = nullptr;
};

/// Which copy of which part.
struct Instance {
  const Item* item = nullptr;
  const Part* part = nullptr;
  std::uint32_t member = 0;  ///< Of the item's crowd.
  Vec2 lean{0};              ///< Of a plant, in the wind.

  [[nodiscard]] const PackedPlant& plant() const {
    const glm::uvec2 place = item->crowd->members[member];
    return item->plants->runs[place.x].plants[place.y];
  }
  [[nodiscard]] Affine matrix() const {
    return item->crowd == nullptr ? item->world_from_own : member_matrix();
  }
  [[nodiscard]] Vec3 tint() const { return item->crowd == nullptr ? item->tint : member_tint(); }
  [[nodiscard]] Affine member_matrix() const;
  [[nodiscard]] Vec3 member_tint() const;
};

/// What a plant's level is to a ray.
struct TracedLevel {
  float end = 0;  ///< As in `PlantLevelDraw`.
  std::span<const Part* const> parts{};
  /// It is drawn as an impostor, which has no shape from other sides, so these are the parts of the
  /// level before.
  bool stands_in = false;
};

/// A scene as rays see it. It has two levels, or three with crowds, and keeps each tree for as long
/// as what is in it stays the same. The trees depend on nothing but the list, so a picture does not
/// depend on those before it.
class World {
 public:
  /// The numbers of the top tree's geometries. Small parts are merged into the first two, since a
  /// ray then has no instance to enter.
  enum TopGeometry : std::uint8_t { merged_solid, merged_filtered, item_boxes };

  struct MergedTriangle {
    std::uint32_t item;
    std::uint32_t triangle;
    Triangle placed;
  };

  /// To be made on the workers, and updated there too.
  explicit World(const Workers& workers) : device_(workers.count()) {}

  /// `all` is `ListBuilder::world`. Everything here is good for as long as that is.
  void update(const Pass& all, const Look& look);

  /// In the world's space, which has its origin near the eye so that floats suffice.
  [[nodiscard]] Vec3 eye() const { return eye_; }
  [[nodiscard]] std::span<const Item> items() const { return items_; }
  [[nodiscard]] std::span<const TracedMaterial> materials() const { return materials_; }
  [[nodiscard]] bool has_plants() const { return !levels_.empty(); }
  /// Of all trees that were built since the last call: their triangles and boxes.
  std::size_t take_built_count() { return std::exchange(built_count_, 0); }

  // For queries.
  [[nodiscard]] const Bvh& top() const { return *top_; }
  [[nodiscard]] const Item& boxed_item(std::size_t box) const {
    return items_[boxed_items_[std::min(box, boxed_items_.size() - 1)]];
  }
  [[nodiscard]] const MergedTriangle& merged(std::size_t geometry, std::size_t triangle) const {
    return merged_[geometry][triangle];
  }
  [[nodiscard]] const PlantTypeDraw& plant_type(std::size_t number) const {
    return all_->plant_types[number];
  }
  [[nodiscard]] std::span<const TracedLevel> levels_of(const PlantTypeDraw& type) const {
    return std::span(levels_).subspan(type.first_level, type.level_count);
  }

 private:
  void list_parts();
  void list_plant_levels();
  void list_items();
  void add_block(const Part& part, const Placement& placement, std::size_t& unpacked);
  void add_plants(const PlantBlock& plants);
  Item* add_item(const DAffine& from_eye, const Part* part);
  void build_shapes();
  void build_crowds();
  void build_top();

  Device device_;
  const Pass* all_ = nullptr;
  Vec3 eye_{0};
  DVec3 exact_eye_{0};
  std::uint64_t update_count_ = 0;
  std::size_t built_count_ = 0;

  std::vector<TracedMaterial> materials_;
  std::vector<Part> parts_;
  std::vector<const Part*> part_of_placement_;
  std::vector<TracedLevel> levels_;
  std::vector<Item> items_;
  std::vector<std::uint32_t> boxed_items_;
  std::vector<std::uint32_t> merged_items_;

  std::map<std::uint64_t, Shape> shapes_;
  std::map<std::uint64_t, Crowd> crowds_;
  std::unique_ptr<Bvh> top_;
  std::uint64_t top_key_ = 0;
  std::array<std::vector<MergedTriangle>, item_boxes> merged_;
};

}  // namespace spinney::trace
