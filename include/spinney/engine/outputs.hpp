#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "spinney/engine/annotation.hpp"

namespace spinney {

/// The members of `RenderBuffers`.
enum class Output : std::uint8_t {
  color,
  radiance,
  depth,
  normals,
  ids,
  labels,
  triangles,
  barycentrics,
  coordinates,
  base_color,
  flow,
  occlusion,
  objects,
};

inline constexpr auto all_outputs = [] {
  std::array<Output, static_cast<std::size_t>(Output::objects) + 1> all{};
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<Output>(i);
  return all;
}();

/// As it is spelled here.
[[nodiscard]] std::string_view name_of(Output output);
[[nodiscard]] std::optional<Output> output_named(std::string_view name);

/// The caller's memory for a picture's outputs. A view is either empty, or has a value for each
/// pixel, in rows from the top. All but the first two hold what lies at the pixel's centre, or
/// zeros where nothing does. There, a blended surface counts from an alpha of 0.5.
struct RenderBuffers {
  std::span<Pixel> color{};  ///< In sRGB, with straight alpha.
  /// Linear and premultiplied, before exposure and tone mapping, with fog and the background.
  std::span<Vec4> radiance{};
  std::span<float> depth{};   ///< Metres along the view axis; in a panorama, from the eye.
  std::span<Vec3> normals{};  ///< In world space, of the side that shows, with normal maps applied.
  std::span<std::uint32_t> ids{};        ///< See `RenderOptions::ids_of`.
  std::span<std::uint32_t> labels{};     ///< As `Scene::label`.
  std::span<std::uint32_t> triangles{};  ///< 1 + its number in its geometry.
  std::span<Vec3> barycentrics{};  ///< The weights of its corners. Zeros on a field or an effect.
  std::span<Vec3> coordinates{};   ///< In the space of what the pixel's id stands for.
  std::span<Vec3> base_color{};    ///< Linear, with maps and the colours of vertices and instances.
  /// Pixels, right and down, to where the point is in `RenderOptions::flow_to`. Zero if that camera
  /// cannot project it.
  std::span<Vec2> flow{};
  std::span<std::uint8_t>
      occlusion{};  ///< 255 if the point is hidden there, or out of the picture.
  /// Gets an entry for each id that is in the picture, or would be if nothing hid it, in order.
  std::vector<ObjectAnnotation>* objects = nullptr;
};

/// The same outputs, with memory of their own. Those that were not asked for are empty.
struct Rendering {
  Image color{};
  Raster<Vec4> radiance{};
  Raster<float> depth{};
  Raster<Vec3> normals{};
  Raster<std::uint32_t> ids{};
  Raster<std::uint32_t> labels{};
  Raster<std::uint32_t> triangles{};
  Raster<Vec3> barycentrics{};
  Raster<Vec3> coordinates{};
  Raster<Vec3> base_color{};
  Raster<Vec2> flow{};
  Raster<std::uint8_t> occlusion{};
  std::vector<ObjectAnnotation> objects{};

  /// Gives these outputs this size, empties the others, and returns views of them all.
  [[nodiscard]] RenderBuffers buffers_for(Size size, const std::vector<Output>& outputs);
};

/// Calls `visit` for each output that has a value for each pixel, with that member of each of
/// `all`, which may be `RenderBuffers` and `Rendering`s.
template <class Visit, class... All>
void for_each_output(const Visit& visit, All&... all) {
  visit(Output::color, all.color...);
  visit(Output::radiance, all.radiance...);
  visit(Output::depth, all.depth...);
  visit(Output::normals, all.normals...);
  visit(Output::ids, all.ids...);
  visit(Output::labels, all.labels...);
  visit(Output::triangles, all.triangles...);
  visit(Output::barycentrics, all.barycentrics...);
  visit(Output::coordinates, all.coordinates...);
  visit(Output::base_color, all.base_color...);
  visit(Output::flow, all.flow...);
  visit(Output::occlusion, all.occlusion...);
}

}  // namespace spinney
