#include "core/limits.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/load_guard.hpp"
#include "spinney/core/resources.hpp"

namespace spinney::limits {

std::uint64_t memory_for_loads() { return usable_memory() / 4 * 3; }

std::uint64_t default_load_memory() { return std::min(std::uint64_t{8} << 30, memory_for_loads()); }

Size checked_picture_size(std::int64_t width, std::int64_t height, int longest_side) {
  if (width < 1 || height < 1 || width > longest_side || height > longest_side) {
    const std::string cause =
        fmt::format("the size is {}x{}, but each side must be from 1 to {} pixels", width, height,
                    longest_side);
    if (width < 1 || height < 1) fail("{}", cause);
    fail(ErrorKind::limit, "{}", cause);
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

Size checked_decoded_size(std::int64_t width, std::int64_t height, int longest_side) {
  const Size size = checked_picture_size(width, height, longest_side);
  if (width * height > decoded_pixels) {
    refuse_load(fmt::format("a picture of {}x{} is past the limit of {} pixels that can be decoded",
                            width, height, decoded_pixels));
  }
  check_memory(static_cast<double>(size.area() * sizeof(Pixel)));
  return size;
}

void check_picture(Size size, std::size_t pixel_count) {
  if (checked_picture_size(size.width, size.height).area() != pixel_count) {
    fail("a picture of {}x{} holds {} pixels", size.width, size.height, pixel_count);
  }
}

}  // namespace spinney::limits
