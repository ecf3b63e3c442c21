#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "core/function_ref.hpp"
#include "spinney/assets/environment.hpp"

namespace spinney {

/// Makes environments quickly enough for each frame to have its own. Their light must be smooth,
/// since it is prefiltered small. One that has been let go is written over, which spares new pages,
/// and lets a renderer that knows it by its address replace its copy and not keep another.
class EnvironmentPool {
 public:
  /// Fills the panorama with RGB9E5, and returns a small one of the light that it sheds.
  using Painter = FunctionRef<Raster<Vec3>(std::span<std::uint32_t> panorama)>;

  explicit EnvironmentPool(Size panorama_size);

  /// The result may outlive the pool.
  [[nodiscard]] Environment make(Painter paint);

 private:
  struct Slot;
  struct Spares;

  [[nodiscard]] std::shared_ptr<Slot> take_slot();

  Size panorama_size_;
  std::shared_ptr<Spares> spares_;
};

}  // namespace spinney
