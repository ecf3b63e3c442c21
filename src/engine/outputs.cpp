#include "spinney/engine/outputs.hpp"

#include <algorithm>
#include <array>

#include "core/limits.hpp"
#include "core/system/huge_pages.hpp"

namespace spinney {
namespace {

constexpr auto output_names = std::to_array<std::string_view>(
    {"color", "radiance", "depth", "normals", "ids", "labels", "triangles", "barycentrics",
     "coordinates", "base_color", "flow", "occlusion", "objects"});

}  // namespace

std::string_view name_of(Output output) {
  return output_names.at(static_cast<std::size_t>(output));
}

std::optional<Output> output_named(std::string_view name) {
  const auto* found = std::ranges::find(output_names, name);
  if (found == output_names.end()) return std::nullopt;
  return static_cast<Output>(found - output_names.begin());
}

RenderBuffers Rendering::buffers_for(Size size, const std::vector<Output>& outputs) {
  limits::checked_picture_size(size.width, size.height);
  const auto is_wanted = [&](Output output) { return std::ranges::count(outputs, output) > 0; };
  RenderBuffers buffers = {.objects = is_wanted(Output::objects) ? &objects : nullptr};
  const auto resize = [&](Output output, auto& raster, auto& view) {
    raster.size = is_wanted(output) ? size : Size();
    view = resized(raster.pixels, raster.size.area());
  };
  for_each_output(resize, *this, buffers);
  objects.clear();
  return buffers;
}

}  // namespace spinney
