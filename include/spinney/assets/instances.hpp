#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "spinney/core/color.hpp"
#include "spinney/core/math.hpp"

namespace spinney {

namespace detail {
struct InstanceData;
}

/// A parameter that takes a `Transform`, or any of GLM's matrices of four columns and three or four
/// rows. Whatever takes one throws unless it is finite and affine. Shear and mirroring are fine.
struct InstanceMatrix {
  template <glm::length_t Rows, class Number>
    requires(Rows >= 3)
  InstanceMatrix(const glm::mat<4, Rows, Number>& matrix) : value(glm::mat<4, 4, Number>(matrix)) {}
  InstanceMatrix(const Transform& transform) : value(glm::dmat4(to_matrix(transform))) {}

  glm::mat4 value;
};

/// Many places for one mesh, each relative to the mesh's node. Copies share their memory until one
/// is changed. Every function throws for an index or a value out of range, and then changes
/// nothing. Views live until the next change.
class Instances {
 public:
  /// Each is the identity.
  explicit Instances(std::size_t count);
  explicit Instances(std::vector<Affine> matrices);

  [[nodiscard]] std::size_t count() const { return matrices().size(); }

  [[nodiscard]] Affine matrix(std::size_t index) const;
  [[nodiscard]] std::span<const Affine> matrices() const;
  void set_matrix(std::size_t index, const InstanceMatrix& matrix);
  void set_matrices(std::size_t first, std::span<const Affine> matrices);
  void set_matrices(std::size_t first, std::span<const glm::mat4> matrices);

  /// A colour multiplies the material's and the vertices', and leaves alpha alone. There are none
  /// until the first is set; an instance without one is white.
  [[nodiscard]] Color color(std::size_t index) const;
  [[nodiscard]] std::span<const Color> colors() const;
  void set_color(std::size_t index, const Color& color) { set_colors(index, {&color, 1}); }
  void set_colors(std::size_t first, std::span<const Color> colors);

  /// A weight for each of the geometry's morph targets, in place of the mesh's own. There are none
  /// until the first are set. That fixes how many each instance has, and the rest get zeros.
  [[nodiscard]] std::span<const float> morph_weights(std::size_t index) const;
  /// Those of all instances, one instance after another.
  [[nodiscard]] std::span<const float> morph_weights() const;
  void set_morph_weights(std::size_t index, std::span<const float> weights) {
    set_morph_weights(index, 1, weights);
  }
  /// Of `count` instances from `first`, one instance after another.
  void set_morph_weights(std::size_t first, std::size_t count, std::span<const float> weights);

 private:
  friend struct detail::InstanceData;
  std::shared_ptr<detail::InstanceData> data_;
};

/// A stable sort, in which colours and weights move along. `comes_before` is given the indices that
/// two instances have now.
void sort_instances(Instances& instances,
                    const std::function<bool(std::size_t, std::size_t)>& comes_before);

}  // namespace spinney
