#pragma once

#include <string>
#include <vector>

#include "geometry/cooked_geometry.hpp"

namespace spinney {

/// A cooked geometry as a file has it: views that nobody has checked yet.
struct StoredGeometry {
  struct Target {
    std::string name;
    CookedMorphTarget arrays;
  };

  GeometryArrays arrays;  ///< Without its morph targets, joint boxes and version.
  std::vector<Target> targets;
};

/// Throws unless everything holds that renderers and rays rely on: lengths, indices, finite numbers
/// and bounds that bound. Arrays must be followed by what `readable_after_end` asks for.
void check_stored(const StoredGeometry& stored);

/// Uses the arrays in place, after `check_stored`. `owner` keeps them alive.
[[nodiscard]] Geometry adopt_geometry(StoredGeometry stored, std::shared_ptr<const void> owner);

}  // namespace spinney
