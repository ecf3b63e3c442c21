#pragma once

#include "formats/common/budget.hpp"
#include "formats/threemf/properties.hpp"

namespace spinney::threemf {

/// An object's mesh. `settings` is what PrusaSlicer says of the object, if anything: its modifiers
/// and support blockers are runs of the same triangles, and are left out.
[[nodiscard]] PolygonMesh read_mesh(const Document& document, Xml object, Xml settings,
                                    PropertyGroups& groups, Budget& budget);

}  // namespace spinney::threemf
