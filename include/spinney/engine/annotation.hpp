#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "spinney/core/image.hpp"
#include "spinney/core/math.hpp"
#include "spinney/scene/entity.hpp"

namespace spinney {

/// Whole pixels, from the picture's top left corner, as in COCO and BOP.
struct PixelBox {
  int x = 0;
  int y = 0;
  Size size{};  ///< Zero if it holds no pixel.

  bool operator==(const PixelBox&) const = default;
};

/// What a picture holds of one id.
struct ObjectAnnotation {
  std::uint32_t id = 0;
  std::uint32_t label = 0;
  Entity node{};
  std::optional<std::uint32_t> instance{};  ///< Or a plant's number, if the id is its own.

  /// Where the picture of ids shows it.
  std::size_t visible_pixels = 0;
  PixelBox visible_box{};
  /// Where it would show if it were alone, up to one picture's size past each edge.
  std::size_t whole_pixels = 0;
  PixelBox whole_box{};
  /// The whole (amodal) mask, 255 or 0, in the part of `whole_box` that lies inside the picture.
  Raster<std::uint8_t> mask{};
  PixelBox mask_box{};

  DAffine world_from_object{1};  ///< With its scale.
  Box box{};                     ///< Around its vertices as they are posed, in its own space.

  [[nodiscard]] double visible_share() const {
    return static_cast<double>(visible_pixels) / static_cast<double>(whole_pixels);
  }
};

/// Its whole mask as a picture of this size, which must be the one that it is from.
[[nodiscard]] Raster<std::uint8_t> whole_mask_of(const ObjectAnnotation& object, Size size);

}  // namespace spinney
