#pragma once

#include "render/cpu/counters.hpp"
#include "support/testing.hpp"

namespace spinney {
class ListBuilder;
struct DrawList;
}  // namespace spinney

namespace spinney::test {

/// A scene to draw, with no light but its own and no tone mapping. The camera starts 4 m out on +z,
/// and is orthographic with a view 2 m high.
struct Shot {
  Assets assets;
  Scene scene;
  RenderOptions options = {.size = {64, 64},
                           .samples = 1,
                           .camera = Viewpoint{{.translation = {0, 0, 4}}, {Orthographic{2_m}}},
                           .environment = Environment::none(),
                           .tone_map = ToneMap::none};

  Entity add(const Geometry& geometry, const Material& material, const Transform& transform = {});
  Entity add(const Geometry& geometry, const Material& material, std::vector<Affine> instances);

  /// A plane that just fills the first view.
  Entity add_wall(const Material& material, double z = 0);
  Entity add_light(const Light& light, const Transform& transform = {});
  TextureMap add_map(const Image& image, ColorSpace space = ColorSpace::srgb,
                     const Sampler& sampler = {});
  void look(const DVec3& eye, const DVec3& target, const Camera& camera = {});

  [[nodiscard]] Image picture(int threads = 1) {
    return Engine({threads}).render(scene, assets, options);
  }
  [[nodiscard]] Surfaces surfaces(int threads = 1) {
    return Engine({threads}).render_surfaces(scene, assets, options);
  }
  [[nodiscard]] Rendering outputs(const std::vector<Output>& wanted, int threads = 1) {
    return Engine({threads}).render_outputs(scene, assets, options, wanted);
  }
  [[nodiscard]] Snapshot snapshot() { return Engine({1}).snapshot(scene, assets, options); }
  [[nodiscard]] Pixel center() {
    return picture().at(options.size.width / 2, options.size.height / 2);
  }

  /// What is at a place in the first view, in metres from its middle.
  [[nodiscard]] Pixel pixel_at(double x, double y);
  [[nodiscard]] std::vector<RayHit> hits_at(double x, double y) const {
    return raycast(scene, assets, {{x, y, 4}, {0, 0, -1}});
  }

  struct Drawn {
    Image picture;
    cpu::Counters counters;
  };
  [[nodiscard]] Drawn draw_counting(bool culls);

  [[nodiscard]] DrawList list_with(ListBuilder& builder, std::span<Pixel> pixels) const;
  /// How many the camera's pass is left with, after culling.
  [[nodiscard]] std::size_t placement_count() const;
};

[[nodiscard]] inline Material unlit(const Color& color = {1, 1, 1}, float opacity = 1) {
  return {.shading = Shading::unlit,
          .base_color = color,
          .opacity = opacity,
          .alpha_mode = opacity < 1 ? AlphaMode::blend : AlphaMode::opaque};
}

/// Has something for every route through the renderer: a clipped ground, a field of mirrored and
/// sheared instances, masks, blending, coplanar surfaces, lines, points, morphs, a batch, all
/// maps and all lights. Some seeds have shadows, some fog, and some glass.
[[nodiscard]] Shot make_busy_shot(unsigned seed);

/// Calls `work` with the kernels held to each instruction set that this processor has, best first.
void for_each_instruction_set(FunctionRef<void()> work);

}  // namespace spinney::test
