#pragma once

#include "spinney/engine/render.hpp"

namespace spinney {

struct Keypoint {
  Entity node{};      ///< Without one, the position is in world space.
  DVec3 position{0};  ///< In the node's space.
  /// A surface that is nearer to it than this does not hide it, as the skin round a joint should
  /// not.
  Length radius{};
};

/// With the numbers that COCO gives them.
enum class Visibility : std::uint8_t { outside, hidden, visible };

struct ProjectedKeypoint {
  /// The centre of the top left pixel is (0, 0). It may lie outside the picture, and is empty where
  /// the lens cannot project the point, such as behind it.
  std::optional<glm::dvec2> pixel{};
  Length depth{};  ///< As in the picture of depths.
  Visibility visibility = Visibility::outside;
  DVec3 world_position{0};
};

/// Projects each through the options' camera, and casts a ray to tell whether it is hidden.
[[nodiscard]] std::vector<ProjectedKeypoint> project_keypoints(const Scene& scene,
                                                               const Assets& assets,
                                                               const RenderOptions& options,
                                                               std::span<const Keypoint> keypoints);

}  // namespace spinney
