#pragma once

#include <span>

#include "spinney/assets/camera.hpp"

namespace spinney {

/// Null unless it is one of OpenCV's cameras.
[[nodiscard]] inline const Intrinsics* intrinsics_of(const Camera& camera) {
  if (const auto* lens = std::get_if<RadialTangential>(&camera.lens)) return &lens->intrinsics;
  if (const auto* lens = std::get_if<Fisheye>(&camera.lens)) return &lens->intrinsics;
  return std::get_if<Intrinsics>(&camera.lens);
}

/// Its terms in OpenCV's order, or none.
[[nodiscard]] inline std::span<const double> distortion_of(const Camera& camera) {
  if (const auto* lens = std::get_if<RadialTangential>(&camera.lens)) return lens->distortion;
  if (const auto* lens = std::get_if<Fisheye>(&camera.lens)) return lens->distortion;
  return {};
}

/// Whether straight lines stay straight, so that a rasterizer can draw through it.
[[nodiscard]] inline bool is_rectilinear(const Camera& camera) {
  if (const auto* lens = std::get_if<RadialTangential>(&camera.lens)) {
    return lens->distortion == RadialTangential().distortion;
  }
  return !std::holds_alternative<Fisheye>(camera.lens) &&
         !std::holds_alternative<Panorama>(camera.lens);
}

}  // namespace spinney
