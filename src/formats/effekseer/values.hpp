#pragma once

#include <string>
#include <string_view>

#include "effects/quantity.hpp"
#include "formats/effekseer/element.hpp"

namespace spinney::efk {

/// The names of a value's numbers, a letter each, and what they are if the file does not say. With
/// no letters it is a single number.
struct Layout {
  std::string_view letters{};
  Vec4 usual{0};
};

inline constexpr Layout single{};
inline constexpr Layout pair = {"XY"};
inline constexpr Layout triple = {"XYZ"};
/// Colours are from 0 to 255 in the file and here, and from 0 to 1 once they are read.
inline constexpr Layout white = {"RGBA", Vec4(255)};

/// Each number is given as it is, or as its least and its most.
[[nodiscard]] particles::Range read_range(Element value, const Layout& layout);
[[nodiscard]] inline Vec4 read_numbers(Element value, const Layout& layout) {
  return read_range(value, layout).min;
}

[[nodiscard]] particles::Easing read_easing(Element easing);

[[nodiscard]] inline particles::Quantity read_steady(Element value, const Layout& layout) {
  return {.start = read_range(value, layout)};
}
/// `start` is the name of the element beside its velocity and acceleration.
[[nodiscard]] particles::Quantity read_accelerated(Element values, const std::string& start,
                                                   const Layout& layout);
[[nodiscard]] particles::Quantity read_eased(Element values, const Layout& layout);
/// `version` is the editor's, which changed what a curve's time means.
[[nodiscard]] particles::Quantity read_curved(Element curves, const Layout& layout, double version);

}  // namespace spinney::efk
