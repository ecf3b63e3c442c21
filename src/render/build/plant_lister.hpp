#pragma once

#include "core/affine.hpp"
#include "foliage/field_data.hpp"
#include "foliage/sway.hpp"
#include "render/build/frustum.hpp"
#include "render/build/material_table.hpp"

namespace spinney {

/// Collects the plants of a scene's fields, and puts them into passes. It looks at a plant only
/// when asked for that one.
class PlantLister {
 public:
  void clear();

  /// `placement` has the field's matrix, relative to the eye, and its rank and first id. With an
  /// override, every part shows in that material.
  void add(const FieldData& field, const Placement& placement,
           std::optional<std::uint32_t> override, MaterialTable& materials);

  /// Stored plants are numbered first, then the ground, and then the plants of meadows.
  [[nodiscard]] static std::uint64_t meadow_plant_count(const FieldData& field);

  /// Around the plants, relative to the eye.
  [[nodiscard]] std::span<const Volume> volumes() const { return volumes_; }

  /// `eye` is the pass's, relative to the camera's.
  void fill(Pass& pass, const DVec3& eye, const Frustum& frustum, bool draws_both_sides) const;

  struct FoundPlant {
    const PackedPlant* plant;
    const CookedType* type;
    std::size_t field;
    const PlantBlock* block;
    DVec3 origin;  ///< The block's, in the field's space.
    Vec2 lean;

    /// Relative to the eye.
    [[nodiscard]] DAffine matrix() const {
      return compose(block->matrix, DAffine(bent_matrix(*plant, lean)));
    }
    /// Likewise, as another wind would bend it.
    [[nodiscard]] DAffine matrix_in(const Wind& wind, Duration time) const {
      const Vec2 other = lean_of(*plant, wind_over(origin, wind, time), sway_of(*type, time));
      return compose(block->matrix, DAffine(bent_matrix(*plant, other)));
    }
  };

  /// What a pass of one plant points to.
  struct LonePlant {
    PackedPlant plant;
    PlantGroup group;
  };

  /// The plant that shows this id. Empty for the ground, and for meadows unless they are numbered.
  [[nodiscard]] std::optional<FoundPlant> find(std::uint32_t id) const;
  /// For a pass from the camera's eye that has no other plants.
  void fill_one(Pass& pass, const FoundPlant& found, LonePlant& storage) const;

 private:
  struct ListedField {
    const FieldData* field;
    Placement placement;
    std::uint32_t first_material;  ///< Each part of each level of each type has one, in order.
    std::optional<std::uint32_t> override;
    std::size_t first_block;
    std::size_t block_count;
  };

  void add_block(const FieldData& field, const DAffine& field_matrix, const DVec3& origin,
                 std::span<const PlantGroup> groups, std::span<const PlantRun> runs,
                 std::uint64_t first_number);
  static void add_type(const CookedType& type, const ListedField& listed, std::uint32_t& material,
                       bool draws_both_sides, Pass& pass);

  std::vector<ListedField> fields_;
  std::vector<PlantBlock> blocks_;
  std::vector<Volume> volumes_;  ///< In step with `blocks_`.
  std::vector<DVec3> origins_;   ///< Likewise.
  std::uint32_t type_count_ = 0;
};

}  // namespace spinney
