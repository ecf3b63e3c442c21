#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "geometry/deform.hpp"
#include "geometry/welded_geometry.hpp"

namespace spinney {

/// Poses the geometries of a draw list: each once, and only if some pass draws it.
class Deformer {
 public:
  void clear();

  /// Returns the pose's number. They count up from 0. Joints are copied, and weights are not.
  std::uint32_t add(const CookedGeometry& source, const Pose& pose);

  /// Where the posed geometry will be after `run`.
  [[nodiscard]] const CookedGeometry* reserve(std::uint32_t number);

  /// A source that `reserve` has posed may have other meshlets in its poses.
  [[nodiscard]] MeshletRange posed_meshlets(const CookedGeometry& source, MeshletRange range) const;

  void run();

 private:
  struct Entry {
    const CookedGeometry* source = nullptr;
    std::span<const float> weights{};
    std::size_t first_joint = 0;  ///< In `joints_`.
    std::size_t joint_count = 0;
    const CookedGeometry* posed = nullptr;
  };

  struct StandIn {
    std::weak_ptr<const void> source_owner;
    std::unique_ptr<const WeldedGeometry> welded;  ///< Null if the source does as well.
  };

  /// What is posed in the source's place: a welded copy, or the source itself.
  [[nodiscard]] const CookedGeometry* stand_in_for(const CookedGeometry* source);

  std::map<std::uint64_t, StandIn> stand_ins_;  ///< By their sources' versions.
  std::vector<Entry> entries_;
  std::vector<glm::mat4> joints_;
  std::vector<std::uint32_t> reserved_;
  /// In step with `reserved_`, and then those that earlier lists needed.
  std::vector<std::unique_ptr<DeformedGeometry>> results_;
};

}  // namespace spinney
