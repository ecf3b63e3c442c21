#include "physics/leaves.hpp"

#include <algorithm>

#include "physics/mass.hpp"

namespace spinney::physics {
namespace {

/// Of faces about an axis.
struct TrunkProfile {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();
  double radius = 0;
  double widest_at = 0;

  void include(const Piece& piece, const DVec3& origin, const DVec3& axis) {
    for (const Face& face : piece.faces) {
      for (const DVec3& corner : face) {
        const double height = glm::dot(corner - origin, axis);
        const double distance = glm::distance(corner, origin + axis * height);
        low = std::min(low, height);
        high = std::max(high, height);
        if (distance <= radius) continue;
        radius = distance;
        widest_at = height;
      }
    }
  }
};

}  // namespace

void remove_yielding_leaves(std::vector<Piece>& pieces, const DVec3& center_of_mass) {
  const auto is_leaf = [](const Piece& piece) { return !is_solid(piece); };
  if (std::ranges::count_if(pieces, is_leaf) < 32) return;
  const Piece& trunk = *std::ranges::max_element(
      pieces, {}, [](const Piece& piece) { return is_solid(piece) ? std::abs(piece.volume) : 0; });
  if (is_leaf(trunk)) return;

  const MassProperties mass = mass_properties_of({&trunk, 1});
  int longest = 0;
  for (int i = 1; i < 3; ++i) {
    if (mass.moments[i] < mass.moments[longest]) longest = i;
  }
  const DVec3 axis = mass.axes[longest];
  TrunkProfile wood;
  wood.include(trunk, mass.center, axis);
  TrunkProfile whole;
  for (const Piece& piece : pieces) whole.include(piece, mass.center, axis);
  const double length = wood.high - wood.low;
  const bool is_tree = length > 0.7 * (whole.high - whole.low) &&
                       std::abs(trunk.volume) < 0.005 * length * length * length &&
                       whole.radius > 2 * wood.radius;

  // A trunk tapers, so its centre of mass is nearer to its foot.
  const double upward = wood.high > -wood.low ? 1 : -1;
  const double crown_over_center =
      upward * (whole.widest_at - glm::dot(center_of_mass - mass.center, axis));
  if (!is_tree || crown_over_center > 0.1 * length) return;
  const double min_limb = std::abs(trunk.volume) / 4;
  std::erase_if(pieces, [&](const Piece& piece) {
    return is_leaf(piece) || std::abs(piece.volume) < min_limb;
  });
}

}  // namespace spinney::physics
