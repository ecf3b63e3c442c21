#include "core/limits.hpp"

#include "core/fail.hpp"

namespace spinney::limits {

Size checked_picture_size(std::int64_t width, std::int64_t height, int longest_side) {
  if (width < 1 || height < 1 || width > longest_side || height > longest_side) {
    fail("the size is {}x{}, but each side must be from 1 to {} pixels{}", width, height,
         longest_side, longest_side < picture_side ? " (--max-picture)" : "");
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

void check_picture(Size size, std::size_t pixel_count) {
  if (checked_picture_size(size.width, size.height).area() != pixel_count) {
    fail("a picture of {}x{} holds {} pixels", size.width, size.height, pixel_count);
  }
}

}  // namespace spinney::limits
