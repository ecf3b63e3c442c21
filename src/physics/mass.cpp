#include "physics/mass.hpp"

#include <LinearMath/btMatrix3x3.h>

#include <algorithm>

namespace spinney::physics {
namespace {

/// The integrals of 1, of x and of x xᵀ, about an origin near the body.
struct MassIntegrals {
  DVec3 origin;
  double mass = 0;
  DVec3 first{0};
  glm::dmat3 second{0};

  template <std::size_t Count>
  void add_simplex(const std::array<DVec3, Count>& corners, double its_mass) {
    DVec3 sum(0);
    glm::dmat3 squares(0);
    for (const DVec3& corner : corners) {
      sum += corner - origin;
      squares += glm::outerProduct(corner - origin, corner - origin);
    }
    mass += its_mass;
    first += sum * (its_mass / Count);
    second += (squares + glm::outerProduct(sum, sum)) * (its_mass / (Count * (Count + 1)));
  }

  void add_solid(const Piece& piece, double sign) {
    const DVec3 apex = piece.box.center();
    for (const std::vector<Face>* faces : {&piece.faces, &piece.caps}) {
      for (const Face& face : *faces) {
        add_simplex(std::array{face[0], face[1], face[2], apex}, sign * volume_under(face, apex));
      }
    }
  }
};

/// That of a leaf: a millimetre to the metre.
double shell_thickness(const Piece& piece) { return 1e-3 * glm::length(piece.box.size()); }

bool is_cavity_of(const Piece& piece, const Piece& outer) {
  return piece.volume * outer.volume < 0 && piece.caps.empty() && outer.caps.empty() &&
         glm::all(glm::greaterThan(piece.box.min, outer.box.min)) &&
         glm::all(glm::lessThan(piece.box.max, outer.box.max));
}

MassProperties along_principal_axes(const DVec3& center, const glm::dmat3& covariance) {
  const double trace = covariance[0][0] + covariance[1][1] + covariance[2][2];
  btMatrix3x3 tensor;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      // Rounding alone would turn the axes of a symmetric body anywhere.
      const double entry = std::abs(covariance[i][j]) > 1e-6 * trace ? covariance[i][j] : 0;
      tensor[i][j] = (i == j ? trace : 0) - entry;
    }
  }
  btMatrix3x3 rotation;
  tensor.diagonalize(rotation, 1e-12, 50);
  MassProperties properties = {center};
  for (int i = 0; i < 3; ++i) {
    properties.axes[i] = {rotation[0][i], rotation[1][i], rotation[2][i]};
    properties.moments[i] = tensor[i][i];
  }
  return properties;
}

}  // namespace

// A box without its lid passes, and half a sphere does not. Nor does a card with two faces.
bool is_solid(const Piece& piece) {
  return piece.cap_area <= 0.21 * piece.area &&
         std::abs(piece.volume) > piece.area * shell_thickness(piece) / 20;
}

MassProperties mass_properties_of(std::span<const Piece> pieces) {
  const Piece& largest =
      *std::ranges::max_element(pieces, {}, [](const Piece& one) { return std::abs(one.volume); });
  double left_to_hollow = is_solid(largest) ? std::abs(largest.volume) : 0;
  MassIntegrals sums = {largest.box.center()};
  for (const Piece& piece : pieces) {
    if (!is_solid(piece)) {
      const double thickness = shell_thickness(piece);
      for (const Face& face : piece.faces) {
        sums.add_simplex(face, thickness * glm::length(area_vector(face)));
      }
      continue;
    }
    const bool is_cavity = is_cavity_of(piece, largest) && std::abs(piece.volume) < left_to_hollow;
    if (is_cavity) left_to_hollow -= std::abs(piece.volume);
    sums.add_solid(piece, (piece.volume < 0) == is_cavity ? 1 : -1);
  }
  const DVec3 mean = sums.first / sums.mass;
  return along_principal_axes(sums.origin + mean,
                              sums.second / sums.mass - glm::outerProduct(mean, mean));
}

}  // namespace spinney::physics
