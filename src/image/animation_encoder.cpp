#include "spinney/image/animation_encoder.hpp"

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "image/animation.hpp"

namespace spinney {

void check_frame_rate(double frames_per_second) {
  // A frame lasts whole milliseconds, which APNG stores in 16 bits.
  const bool is_storable = frames_per_second >= 0.02 && frames_per_second <= 1000;
  if (!is_storable) {
    fail("frames_per_second is {}, but must be from 0.02 to 1000", frames_per_second);
  }
}

void check_next_frame(const Image& frame, Size size, std::size_t number) {
  limits::check_picture(frame.size, frame.pixels.size());
  if (frame.size != size) {
    fail("frame {} is {}x{}, but the first is {}x{}", number, frame.size.width, frame.size.height,
         size.width, size.height);
  }
}

AnimationEncoder::AnimationEncoder(ImageFormat format, double frames_per_second)
    : format_(format), frames_per_second_(frames_per_second) {
  if (format == ImageFormat::jpeg) {
    fail("AnimationEncoder: JPEG cannot hold an animation; PNG and WebP can");
  }
  with_place("AnimationEncoder", [&] { check_frame_rate(frames_per_second); });
}

void AnimationEncoder::add(const Image& frame) {
  with_place("AnimationEncoder::add", [&] {
    check_next_frame(frame, frames_.empty() ? frame.size : size_, frames_.size());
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
