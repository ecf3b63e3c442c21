#pragma once

#include <map>

#include "scene/free_indices.hpp"
#include "spinney/scene/batched_mesh.hpp"

namespace spinney {

/// A batch's bookkeeping of vertices and indices. What throws changes nothing.
class GeometryRanges {
 public:
  GeometryRange add(GeometryId id, const Geometry& geometry, const Reservation& reservation,
                    const BatchLimits& limits);
  void replace(GeometryId old_id, GeometryId id, const Geometry& geometry);
  void erase(GeometryId id);
  void close_gaps();
  /// Throws if a range lies past these limits.
  void fit_into(const BatchLimits& limits);

  [[nodiscard]] std::optional<GeometryRange> find(GeometryId id) const;
  [[nodiscard]] std::vector<GeometryRange> all() const;
  [[nodiscard]] std::size_t next_vertex() const { return next_vertex_; }
  [[nodiscard]] std::size_t next_index() const { return next_index_; }

 private:
  void check_newcomer(GeometryId id, const Geometry& geometry) const;

  std::map<GeometryId, GeometryRange> ranges_;
  FreeIndices free_slots_;
  bool is_indexed_ = false;
  std::size_t next_vertex_ = 0;
  std::size_t next_index_ = 0;
};

}  // namespace spinney
