#pragma once

#include "physics/pieces.hpp"

namespace spinney::physics {

/// A crown that is widest near the ground, as a spruce's is, would hold a felled tree's foot in the
/// air if it were rigid. Real twigs bend, so this takes out the leaves and twigs of such a tree. A
/// tree is a slender solid that is nearly as long as the whole, among dozens of thin pieces.
void remove_yielding_leaves(std::vector<Piece>& pieces, const DVec3& center_of_mass);

}  // namespace spinney::physics
