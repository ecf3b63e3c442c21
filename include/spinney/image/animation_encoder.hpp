#pragma once

#include <cstddef>
#include <vector>

#include "spinney/core/image.hpp"
#include "spinney/image/image_files.hpp"

namespace spinney {

/// Makes an APNG or a lossless animated WebP that has alpha and loops for ever. Each frame is
/// compressed as it is added, and only that is kept.
class AnimationEncoder {
 public:
  /// Throws for JPEG, or unless the rate is from 0.02 to 1000. Each frame begins within half a
  /// millisecond of its time, however many there are.
  AnimationEncoder(ImageFormat format, double frames_per_second);

  /// Throws, and adds nothing, if the size is not that of the first frame.
  void add(const Image& frame);

  /// Returns the file, and leaves the encoder without frames. Throws if it has none.
  [[nodiscard]] std::vector<std::byte> finish();

 private:
  ImageFormat format_;
  double frames_per_second_;
  Size size_;
  std::vector<std::vector<std::byte>> frames_;
};

}  // namespace spinney
