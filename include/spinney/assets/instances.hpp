#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "spinney/core/math.hpp"

namespace spinney {

struct InstanceBlock;

/// Many places for one mesh, each relative to the mesh's node. Copies share their memory, so the
/// parts of a model can use one set.
class Instances {
 public:
  /// Shear and mirroring are fine. Throws for a matrix that is not finite.
  explicit Instances(std::vector<Affine> matrices);

  [[nodiscard]] std::span<const Affine> matrices() const;
  [[nodiscard]] std::size_t count() const { return matrices().size(); }

 private:
  friend struct InstanceBlock;
  std::shared_ptr<const InstanceBlock> block_;
};

}  // namespace spinney
