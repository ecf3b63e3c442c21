#include "spinney/image/animation_encoder.hpp"

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "image/animation.hpp"

namespace spinney {

AnimationEncoder::AnimationEncoder(ImageFormat format, double frames_per_second)
    : format_(format), frames_per_second_(frames_per_second) {
  if (format == ImageFormat::jpeg) {
    fail("AnimationEncoder: JPEG cannot hold an animation; PNG and WebP can");
  }
  // A frame lasts whole milliseconds, which APNG stores in 16 bits.
  const bool is_storable = frames_per_second >= 0.02 && frames_per_second <= 1000;
  if (!is_storable) {
    fail("AnimationEncoder: frames_per_second is {}, but must be from 0.02 to 1000",
         frames_per_second);
  }
}

void AnimationEncoder::add(const Image& frame) {
  with_place("AnimationEncoder::add", [&] {
    limits::check_picture(frame.size, frame.pixels.size());
    if (!frames_.empty() && frame.size != size_) {
      fail("frame {} is {}x{}, but the first is {}x{}", frames_.size(), frame.size.width,
           frame.size.height, size_.width, size_.height);
    }
    frames_.push_back(format_ == ImageFormat::webp ? pack_webp_frame(frame)
                                                   : pack_png_frame(frame));
    size_ = frame.size;
  });
}

std::vector<std::byte> AnimationEncoder::finish() {
  return with_place("AnimationEncoder::finish", [&] {
    if (frames_.empty()) fail("there are no frames");
    const PackedAnimation animation{size_, frames_per_second_, frames_};
    std::vector<std::byte> file = format_ == ImageFormat::webp ? encode_animated_webp(animation)
                                                               : encode_animated_png(animation);
    frames_.clear();
    return file;
  });
}

}  // namespace spinney
