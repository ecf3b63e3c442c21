#include "spinney/engine/ground.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "engine/contact_shadow.hpp"
#include "engine/engine_state.hpp"
#include "engine/ground_shadows.hpp"
#include "scene/reach.hpp"
#include "scene/scene_data.hpp"
#include "spinney/geometry/shapes.hpp"
#include "spinney/scene/create.hpp"

namespace spinney {
namespace {

/// The shadow is soft, so few texels do.
constexpr int texels = 192;
/// Texels are measured at this many points each way, so that thin legs are found.
constexpr int fineness = 3;

/// The square of ground that the contact shadow lies in.
struct Patch {
  DVec3 center;
  double side;
  double reach;   ///< Of the shadow, past what casts it.
  double height;  ///< Of the scene.
};

Patch patch_under(const Box& box) {
  const DVec3 size = box.size();
  const double footprint = std::max({size.x, size.z, 0.2 * size.y});
  // A framed picture has little room round its subject.
  const double reach = 0.22 * std::min(footprint, 2 * std::max(size.y, 0.1 * footprint));
  return {
      {box.center().x, box.min.y, box.center().z}, 1.06 * (footprint + 2 * reach), reach, size.y};
}

Raster<Slab> measure_slabs(EngineState& engine, const Scene& scene, const Assets& assets,
                           const Patch& patch, Layers layers) {
  constexpr Size size = {fineness * texels, fineness * texels};
  std::vector<float> depths(size.area());
  Raster<Slab> slabs{{texels, texels}, std::vector<Slab>(Size{texels, texels}.area())};
  for (const bool is_from_below : {false, true}) {
    const double eye = is_from_below ? -patch.side : patch.height + patch.side;
    engine.draw(scene, assets,
                {.viewpoint = {look_at(patch.center + DVec3(0, eye, 0), patch.center),
                               {Orthographic{meters(patch.side)}}},
                 .target = {.kind = Target::Kind::surfaces,
                            .size = size,
                            .row_length = size.width,
                            .surfaces = {.depth = depths}},
                 .layers = layers,
                 .draws_both_sides = true});
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        const double depth = depths[size.index(x, y)];
        if (depth == 0) continue;
        const auto height = static_cast<float>(
            std::max(is_from_below ? eye + depth : eye - depth, 0.0) / patch.side * texels);
        // From below, +z is up in the picture.
        Slab& slab = slabs.at(x / fineness, (is_from_below ? size.height - 1 - y : y) / fineness);
        slab = slab.empty() ? Slab{height, height}
                            : Slab{std::min(slab.low, height), std::max(slab.high, height)};
      }
    }
  }
  return slabs;
}

Texture to_occlusion_map(const Raster<float>& shadow) {
  Image image{shadow.size, std::vector<Pixel>(shadow.size.area())};
  std::ranges::transform(shadow.pixels, image.pixels.begin(), [](float hidden) {
    const auto level =
        static_cast<std::uint8_t>(std::lround(255 * std::clamp(1 - hidden, 0.0f, 1.0f)));
    return Pixel{level, level, level, 255};
  });
  return Texture(image, ColorSpace::linear);
}

}  // namespace

Entity add_ground(Engine& engine, Scene& scene, Assets& assets, const GroundOptions& options) {
  if (!(options.darkness >= 0 && options.darkness <= 1)) {
    fail("add_ground: darkness is {}, but must be from 0 to 1", options.darkness);
  }
  EngineState& state = EngineState::of(engine);
  Entity ground;
  const auto work = [&] {
    scene.update();
    Box box = box_around(scene, assets, {Vertices::that_show, options.layers});
    if (box.empty() || box.size() == DVec3(0)) return;
    if (options.height) box.min.y = std::min(box.min.y, options.height->in_meters());
    const Patch patch = patch_under(box);
    if (!std::isfinite(static_cast<float>(100 * (patch.side + patch.height)))) {
      fail("the scene is too large to compute with");
    }
    const Raster<float> shadow =
        contact_shadow(measure_slabs(state, scene, assets, patch, options.layers),
                       static_cast<float>(patch.reach / patch.side * texels));

    // Wide enough for the suns that there are, and for any that comes later 6 degrees high.
    const double side =
        patch.side + 2 * std::max(10.0, longest_shadow_slope(scene, options.layers)) * patch.height;
    const auto scale = static_cast<float>(side / patch.side);
    const Material material = {
        .name = "ground",
        .shading = Shading::shadow_catcher,
        .base_color = {0, 0, 0},
        .opacity = options.darkness,
        .occlusion_map = {
            .texture = assets.textures.add(to_occlusion_map(shadow)),
            .sampler = {.wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp, .mips = MipFilter::none},
            .offset = Vec2((1 - scale) / 2),
            .scale = Vec2(scale)}};
    // A hair lower, so that it does not darken what lies flat on it.
    const Transform place = {patch.center - DVec3(0, 1e-3 * patch.side, 0),
                             rotation_about({1, 0, 0}, -90_deg)};
    const OwnAssets own = {{assets.geometries.add(make_plane({meters(side), meters(side)}))},
                           {assets.materials.add(material)},
                           {material.occlusion_map.texture}};
    ground = create_mesh(scene, own.geometries[0], own.materials[0], {"ground", place},
                         {.receive_shadow = true});
    SceneData::of(scene).own_assets.set(ground.index(), own);
    SceneData::of(scene).grounds.set(ground.index(), meters(side));
    scene.set_layers(ground, options.layers);
  };
  with_place("add_ground", [&] { state.workers.run(work); });
  return ground;
}

}  // namespace spinney
