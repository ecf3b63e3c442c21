#pragma once

#include "foliage/field_data.hpp"
#include "render/build/frustum.hpp"
#include "render/build/material_table.hpp"

namespace spinney {

/// Collects the plants of a scene's fields, and puts them into passes. It never looks at a plant.
class PlantLister {
 public:
  void clear();

  /// `placement` has the field's matrix, relative to the eye, and its rank and first id. With an
  /// override, every part shows in that material.
  void add(const FieldData& field, const Placement& placement,
           std::optional<std::uint32_t> override, MaterialTable& materials);

  /// Around the plants, relative to the eye.
  [[nodiscard]] std::span<const Volume> volumes() const { return volumes_; }

  /// `eye` is the pass's, relative to the camera's.
  void fill(Pass& pass, const DVec3& eye, const Frustum& frustum, bool draws_both_sides) const;

 private:
  struct ListedField {
    const FieldData* field;
    Placement placement;
    std::uint32_t first_material;  ///< Each part of each level of each type has one, in order.
    std::optional<std::uint32_t> override;
  };

  void add_block(const DAffine& field_matrix, const DVec3& origin,
                 std::span<const PlantGroup> groups, std::span<const PlantRun> runs,
                 std::uint64_t first_number);
  static void add_type(const CookedType& type, const ListedField& listed, std::uint32_t& material,
                       bool draws_both_sides, Pass& pass);

  std::vector<ListedField> fields_;
  std::vector<PlantBlock> blocks_;
  std::vector<Volume> volumes_;  ///< In step with `blocks_`.
  std::uint32_t type_count_ = 0;
};

}  // namespace spinney
