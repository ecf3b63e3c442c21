#pragma once

#include <optional>
#include <vector>

#include "assets/cooked_texture.hpp"
#include "render/list/renderer.hpp"
#include "spinney/core/math.hpp"
#include "spinney/render/render_target.hpp"

namespace spinney {

using detail::TargetData;

/// What a `RenderTarget` holds.
struct detail::TargetData {
  TargetData() = default;
  TargetData(const TargetData&) = delete;
  TargetData& operator=(const TargetData&) = delete;
  ~TargetData();

  Image picture;
  int samples = 1;
  std::optional<TextureCanvas> canvas;  ///< Only once its texture has been asked for.
  Image bled;                           ///< What the canvas is painted from.

  /// What one pass leaves for the next, as in `KeptSamples`. Only a target that is drawn over pays
  /// for them, and they mean nothing unless `has_samples` is set.
  std::vector<Vec4> colors;
  std::vector<float> distances;
  bool has_samples = false;

  /// While it is set, a device is still drawing the picture.
  std::shared_ptr<Fence> fence;

  /// To be called before `picture` is used.
  void wait_for_picture();
  void make_room_for_samples();
  /// Gives each sample its pixel's colour, and no depth.
  void fill_samples_from_picture();
  /// To be called whenever `picture` has changed.
  void update_texture();

  [[nodiscard]] static TargetData& of(const RenderTarget& target) { return *target.data_; }
};

/// Throws unless it is 1 or 4.
void check_sample_count(int samples);

}  // namespace spinney
