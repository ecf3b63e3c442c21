#include "assets/instance_block.hpp"

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "core/ids.hpp"
#include "core/srgb.hpp"

namespace spinney {

void InstanceBlock::refit(BoundsTree::Places& places) {
  tree.refit(
      [&](std::uint32_t instance) {
        const Affine& matrix = matrices[instance];
        return TreeBox{.center = matrix[3],
                       .stretch = static_cast<float>(largest_stretch(glm::mat3(matrix)))};
      },
      places);
  version = unique_number();
}

Affine checked_matrix(const InstanceMatrix& matrix, std::size_t instance,
                      std::string_view function) {
  const Affine affine(matrix.value);
  if (!is_finite(affine)) fail("{}: the matrix of instance {} is not finite", function, instance);
  // Inverting an affine matrix leaves this much rounding in its last row.
  constexpr float tolerance = 1e-6f;
  const Vec4 last_row = glm::transpose(matrix.value)[3];
  if (!glm::all(glm::lessThanEqual(glm::abs(last_row - Vec4(0, 0, 0, 1)), Vec4(tolerance)))) {
    fail("{}: the matrix of instance {} is not affine: its last row must be 0, 0, 0, 1", function,
         instance);
  }
  return affine;
}

void check_color(const Color& color, std::size_t instance, std::string_view function) {
  if (!is_valid(color)) {
    fail("{}: the colour of instance {} is negative or not finite", function, instance);
  }
}

}  // namespace spinney
