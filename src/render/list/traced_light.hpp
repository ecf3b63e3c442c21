#pragma once

#include <cstdint>
#include <span>

#include "spinney/core/math.hpp"

// What the ray tracer and the CPU rasterizer hand each other. Vectors are in the world's axes, and
// positions are relative to the eye.

namespace spinney {

/// What shows at a pixel's centre, as a ray that starts there needs it. Its normals are zero where
/// nothing does.
struct ShadingPoint {
  Vec3 position{0};
  float roughness = 1;  ///< Of its sharpest reflection, or 1 if it has none.
  Vec3 normal{0};
  bool is_foliage = false;  ///< A plant or a cut-out, whose detail hides noise.
  bool is_catcher = false;  ///< It shows only the light that it loses.
  Vec3 face_normal{0};
  Vec3 bulge{0};  ///< From there to the curved surface that the normals describe.
};

/// Fragments that are being shaded. The vectors' `w` means nothing.
struct Receivers {
  std::span<const std::uint32_t> pixels;  ///< Row by row.
  std::span<const Vec4> positions;
  std::span<const Vec4> normals;
  std::span<const Vec4> face_normals;
  std::span<const Vec4> bulges;
  bool are_translucent = false;  ///< If not, they take no light from behind.
};

/// Each `Vec4` turns the environment, prefiltered for a lobe, into the light that does arrive: that
/// is the environment times `w`, plus the rest.
struct Corrections {
  Vec4 diffuse{0, 0, 0, 1};
  Vec4 glossy{0, 0, 0, 1};
};

/// Stands in for shadow maps, and corrects the environment. Any number of threads may call it.
class TracedLight {
 public:
  virtual ~TracedLight() = default;

  virtual void look_up(const Receivers& receivers, std::span<Corrections> found) const = 0;
  /// The share of one of the pass's lights that reaches each, ambient ones too.
  virtual void find_shadows(std::size_t light, const Receivers& receivers,
                            std::span<float> unshadowed) const = 0;
};

/// A pixel that a path tracer has finished, in the terms of a tile's samples.
struct TracedPixel {
  Vec4 radiance{0};
  float fog_share = 0;
};

}  // namespace spinney
