#pragma once

#include <map>

#include "formats/common/read_request.hpp"
#include "formats/urdf/links.hpp"

namespace spinney::urdf {

/// For each `visual` element that has a material, its surface.
using VisualSurfaces = std::map<Xml, std::size_t>;

/// Adds the materials that visuals wear, with their textures, to a model that has none yet.
[[nodiscard]] VisualSurfaces add_materials(const Document& document, std::span<const Placed> links,
                                           const ReadRequest& request, ModelData& model);

}  // namespace spinney::urdf
