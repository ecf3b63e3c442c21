#pragma once

#include "formats/urdf/links.hpp"

namespace spinney::urdf {

/// Gives the model those that can move, and puts their nodes at rest.
void add_joints(const Document& document, std::span<const Placed> joints, ModelData& model);

}  // namespace spinney::urdf
