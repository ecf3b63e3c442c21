#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "spinney/core/image.hpp"

namespace spinney {

/// Makes an MP4 film by running `ffmpeg`, which must be on the PATH. It has no alpha, so frames are
/// laid over white, and a side of odd length gains a pixel.
class VideoEncoder {
 public:
  /// Throws if `ffmpeg` cannot be run, or unless the rate is from 0.02 to 1000.
  VideoEncoder(Size size, double frames_per_second);
  VideoEncoder(VideoEncoder&& other) noexcept;
  VideoEncoder& operator=(VideoEncoder&& other) noexcept;
  ~VideoEncoder();

  /// Throws for a frame of another size, and with `ffmpeg`'s reason if that has failed.
  void add(const Image& frame);

  /// Returns the file. No frame can be added after it.
  [[nodiscard]] std::vector<std::byte> finish();

 private:
  struct Process;
  std::unique_ptr<Process> process_;
};

}  // namespace spinney
