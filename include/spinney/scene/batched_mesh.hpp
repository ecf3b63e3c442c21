#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "spinney/assets/assets.hpp"
#include "spinney/assets/instances.hpp"

namespace spinney {

namespace detail {
struct BatchData;
}

/// What is not given is not limited.
struct BatchLimits {
  std::optional<std::size_t> instances{};
  std::optional<std::size_t> vertices{};
  std::optional<std::size_t> indices{};

  bool operator==(const BatchLimits&) const = default;
};

/// Room to keep for a geometry. What is not given is as much as it needs.
struct Reservation {
  std::optional<std::size_t> vertices{};
  std::optional<std::size_t> indices{};
};

/// Where three.js would keep a geometry in a batch's buffers.
struct GeometryRange {
  struct Run {
    std::size_t start = 0;
    std::size_t count = 0;
    std::size_t reserved = 0;

    bool operator==(const Run&) const = default;
  };

  GeometryId geometry{};
  std::size_t slot = 0;  ///< three.js's geometry id: the lowest that was free.
  Run vertices{};
  Run indices{};  ///< Zeros for a geometry that is not indexed.
};

struct BatchItem {
  std::uint32_t index = 0;
  double depth = 0;  ///< Of the instance's origin, in metres along the view axis.
};

/// Instances of many geometries, which `Scene::add_batch` draws with one material. Every function
/// but `contains` and `is_drawn` throws for an index that is deleted or out of range, and for what
/// does not fit, and then changes nothing.
class BatchedMesh {
 public:
  explicit BatchedMesh(const BatchLimits& limits = {});
  BatchedMesh(
      BatchedMesh&& other) noexcept;  ///< `other` can then only be assigned to or destroyed.
  BatchedMesh& operator=(BatchedMesh&& other) noexcept;
  ~BatchedMesh();

  /// Takes the lowest free index. The instance is visible, white and at the identity. Its geometry
  /// needs no range, and is looked up when the scene is drawn.
  std::uint32_t add_instance(GeometryId geometry);
  void delete_instance(std::size_t index);

  /// Every index is below this. Deleted instances count until a new limit drops the trailing ones.
  [[nodiscard]] std::size_t count() const;
  /// Those that are not deleted.
  [[nodiscard]] std::size_t instance_count() const;
  [[nodiscard]] bool contains(std::size_t index) const;
  /// Whether it exists and is visible.
  [[nodiscard]] bool is_drawn(std::size_t index) const;

  /// A hidden instance is not drawn or picked, but counts in the bounds.
  [[nodiscard]] bool is_visible(std::size_t index) const;
  void set_visible(std::size_t index, bool visible);
  [[nodiscard]] GeometryId geometry(std::size_t index) const;
  void set_geometry(std::size_t index, GeometryId geometry);
  /// These are as in `Instances`.
  [[nodiscard]] Affine matrix(std::size_t index) const;
  void set_matrix(std::size_t index, const InstanceMatrix& matrix);
  [[nodiscard]] Color color(std::size_t index) const;
  void set_color(std::size_t index, const Color& color);

  [[nodiscard]] const BatchLimits& limits() const;
  /// Throws for a limit below what is in use, after dropping trailing deleted instances.
  void set_limits(const BatchLimits& limits);

  // Ranges are three.js's bookkeeping, for programs and files that rely on it. No vertex is copied.

  /// Puts the range after the last one. Throws if the geometry has one already, or if it is indexed
  /// and the others are not, or the other way round.
  GeometryRange add_geometry(const Assets& assets, GeometryId geometry,
                             const Reservation& reservation = {});
  /// Gives the range and the instances of `old_geometry` to one that fits its reservation.
  void replace_geometry(const Assets& assets, GeometryId old_geometry, GeometryId new_geometry);
  /// Deletes its instances, and its range if it has one. The range's room is lost until `optimize`,
  /// or until no range is left.
  void delete_geometry(GeometryId geometry);
  [[nodiscard]] std::optional<GeometryRange> geometry_range(GeometryId geometry) const;
  /// By slot.
  [[nodiscard]] std::vector<GeometryRange> geometry_ranges() const;
  /// Closes the gaps between ranges.
  void optimize();
  /// The room after the last range, or nothing if there is no limit.
  [[nodiscard]] std::optional<std::size_t> unused_vertex_count() const;
  [[nodiscard]] std::optional<std::size_t> unused_index_count() const;

  /// Without it, the batch is culled only when every instance is out of view.
  bool per_object_frustum_culled = true;

  /// If set, it is given the instances that are drawn and not culled, by index, to reorder or
  /// drop. The batch then draws as one object, at its node's depth, in that order. Rendering throws
  /// for an item that names an instance that is not drawn. It must not change the scene.
  std::function<void(std::vector<BatchItem>&)> custom_sort;

 private:
  friend struct detail::BatchData;
  std::unique_ptr<detail::BatchData> data_;
};

}  // namespace spinney
