// Outputs in colours for people.

#include <algorithm>
#include <cmath>

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/srgb.hpp"
#include "spinney/engine/output_files.hpp"
#include "spinney/image/caption.hpp"

namespace spinney {
namespace {

constexpr Pixel preview_black = {0, 0, 0, 255};

/// From sRGB values between 0 and 1.
Pixel preview_pixel(const Vec3& color) {
  const glm::ivec3 levels = glm::round(glm::clamp(color, 0.0f, 1.0f) * 255.0f);
  return {static_cast<std::uint8_t>(levels.r), static_cast<std::uint8_t>(levels.g),
          static_cast<std::uint8_t>(levels.b), 255};
}

/// Round the wheel from red, in turns.
Vec3 hue_at(float turns) {
  return glm::clamp(glm::abs(glm::fract(turns + Vec3(0, 2, 1) / 3.0f) * 6.0f - 3.0f) - 1.0f, 0.0f,
                    1.0f);
}

/// Steps of the golden ratio keep neighbouring numbers far apart.
Vec3 color_of_number(std::uint32_t number) {
  const auto share = [&](std::uint32_t step) {
    return static_cast<float>(number * step) * 0x1p-32f;
  };
  return glm::mix(Vec3(1), hue_at(share(0x9e3779b9)), 0.55f + 0.4f * share(0xc13fa9a9)) *
         (1 - 0.35f * share(0x91e10da5));
}

template <class Value, class Paint>
Image painted(const Raster<Value>& raster, const Paint& paint) {
  Image image(raster.size);
  std::ranges::transform(raster.pixels, image.pixels.begin(), paint);
  return image;
}

/// Likewise, but black where there are only zeros.
template <class Value, class Paint>
Image painted_where_shown(const Raster<Value>& raster, const Paint& paint) {
  return painted(raster, [&](const Value& value) {
    return value == Value(0) ? preview_black : preview_pixel(paint(value));
  });
}

/// Over all values but zeros.
template <class Value>
Box range_of_values(const Raster<Value>& raster) {
  Box range;
  for (const Value& value : raster.pixels) {
    if (value != Value(0)) range.include(DVec3(value));
  }
  return range;
}

/// From red for the nearest to blue for the farthest, by ratios.
Image preview_depth(const Raster<float>& depths) {
  const Box range = range_of_values(depths);
  const double unit = range.min.x > 0 ? range.min.x : range.size().x / 10;
  const double whole = std::log1p(range.size().x / unit);
  return painted_where_shown(depths, [&](float depth) {
    const double share = whole > 0 ? std::log1p((depth - range.min.x) / unit) / whole : 0;
    return glm::mix(Vec3(1), hue_at(static_cast<float>(share) * 2 / 3), 0.85f);
  });
}

/// The hue is the direction, and the fastest is the purest, as in Middlebury's pictures.
Image preview_flow(const Raster<Vec2>& flow) {
  std::vector<float> speeds = {1e-3f};
  for (const Vec2& step : flow.pixels) {
    if (step != Vec2(0)) speeds.push_back(std::max(glm::length(step), speeds[0]));
  }
  // What passes close by the lens would leave all else white.
  const auto fast = speeds.begin() + std::ssize(speeds) * 9 / 10;
  std::ranges::nth_element(speeds, fast);
  return painted(flow, [&](const Vec2& step) {
    return preview_pixel(glm::mix(Vec3(1), hue_at(std::atan2(step.y, step.x) / (2 * pi_f)),
                                  std::min(glm::length(step) / *fast, 1.0f)));
  });
}

/// Reinhard's curve, about the mean of what shows.
Image preview_radiance(const Raster<Vec4>& radiance) {
  glm::dvec4 sum(0);
  for (const Vec4& value : radiance.pixels) sum += value;
  const auto white = static_cast<float>((sum.r + sum.g + sum.b) / std::max(sum.a, 1.0) + 1e-20);
  return painted(radiance, [&](const Vec4& value) {
    return straight_pixel({Vec3(value) / (Vec3(value) + white), 1});
  });
}

/// Whole masks, laid over each other, and the edges of their boxes.
Image preview_objects(const Rendering& rendering) {
  const Size size = rendering.ids.pixels.empty() ? rendering.color.size : rendering.ids.size;
  Raster<Vec3> canvas(size);
  for (const ObjectAnnotation& object : rendering.objects) {
    const PixelBox& box = object.mask_box;
    const PixelBox& whole = object.whole_box;
    for (int y = box.y; y < std::min(box.y + box.size.height, size.height); ++y) {
      for (int x = box.x; x < std::min(box.x + box.size.width, size.width); ++x) {
        const bool is_edge = x == whole.x || x == whole.x + whole.size.width - 1 || y == whole.y ||
                             y == whole.y + whole.size.height - 1;
        const float cover = object.mask.at(x - box.x, y - box.y) != 0 ? 0.5f : 0;
        canvas.at(x, y) =
            glm::mix(canvas.at(x, y), color_of_number(object.id), is_edge ? 1 : cover);
      }
    }
  }
  return painted(canvas, preview_pixel);
}

void add_caption(Image& panel, std::string_view text) {
  const Image caption = draw_caption(text, std::clamp(panel.size.width / 320 + 1, 1, 8));
  for (int y = 0; y < std::min(caption.size.height, panel.size.height); ++y) {
    for (int x = 0; x < std::min(caption.size.width, panel.size.width); ++x) {
      const Vec4 front = premultiplied(caption.at(x, y));
      panel.at(x, y) = straight_pixel(front + premultiplied(panel.at(x, y)) * (1 - front.a));
    }
  }
}

Image preview_or_nothing(const Rendering& rendering, Output output) {
  switch (output) {
    case Output::color: return rendering.color;
    case Output::radiance: return preview_radiance(rendering.radiance);
    case Output::depth: return preview_depth(rendering.depth);
    case Output::normals:
      return painted_where_shown(rendering.normals,
                                 [](const Vec3& normal) { return (normal + 1.0f) / 2.0f; });
    case Output::ids: return painted_where_shown(rendering.ids, color_of_number);
    case Output::labels: return painted_where_shown(rendering.labels, color_of_number);
    case Output::triangles: return painted_where_shown(rendering.triangles, color_of_number);
    case Output::barycentrics: return painted(rendering.barycentrics, preview_pixel);
    case Output::coordinates: {
      const Box range = range_of_values(rendering.coordinates);
      return painted_where_shown(rendering.coordinates, [&](const Vec3& place) {
        return Vec3((DVec3(place) - range.min) / (range.size() + 1e-30));
      });
    }
    case Output::base_color:
      return painted(rendering.base_color,
                     [](const Vec3& color) { return straight_pixel({color, 1}); });
    case Output::flow: return preview_flow(rendering.flow);
    case Output::occlusion:
      return painted(rendering.occlusion,
                     [](std::uint8_t level) { return Pixel{level, level, level, 255}; });
    case Output::objects: return preview_objects(rendering);
  }
  return {};
}

}  // namespace

Image preview_of(const Rendering& rendering, Output output) {
  Image preview = preview_or_nothing(rendering, output);
  if (preview.pixels.empty()) {
    fail("preview_of: {} was not drawn",
         output == Output::objects ? "colour or ids" : name_of(output));
  }
  return preview;
}

Image preview_of(const Rendering& rendering, const std::vector<Output>& outputs) {
  if (outputs.empty()) fail("preview_of: there are no outputs");
  if (outputs.size() == 1) return preview_of(rendering, outputs[0]);
  const auto count = static_cast<int>(outputs.size());
  const int rows = static_cast<int>(std::sqrt(count));
  const int columns = (count + rows - 1) / rows;
  Image sheet;
  for (int i = 0; i < count; ++i) {
    const Output output = outputs[static_cast<std::size_t>(i)];
    Image panel = preview_of(rendering, output);
    const auto [width, height] = panel.size;
    if (i == 0) {
      sheet = Image(with_place("preview_of", [&] {
        return limits::checked_picture_size(columns * width, rows * height);
      }));
    }
    if (sheet.size != Size{columns * width, rows * height}) fail("preview_of: the sizes differ");
    add_caption(panel, name_of(output));
    for (int y = 0; y < height; ++y) {
      std::copy_n(&panel.at(0, y), width, &sheet.at(i % columns * width, i / columns * height + y));
    }
  }
  return sheet;
}

}  // namespace spinney
