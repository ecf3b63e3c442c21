#pragma once

#include <vector>

#include "assets/model_data.hpp"
#include "formats/common/budget.hpp"
#include "formats/urdf/document.hpp"

namespace spinney::urdf {

/// An element of the file, and the node that it makes or moves.
struct Placed {
  Xml element;
  std::size_t node = 0;
};

/// Both are in the file's order.
struct LinkTree {
  std::vector<Placed> links;
  std::vector<Placed> joints;
};

/// Adds a node for each link, at its joint's origin. The root link goes under the first node.
[[nodiscard]] LinkTree add_links(const Document& document, Budget& budget, ModelData& model);

}  // namespace spinney::urdf
