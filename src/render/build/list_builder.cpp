#include "render/build/list_builder.hpp"

#include <algorithm>
#include <cmath>

#include "core/limits.hpp"

namespace spinney {
namespace {

/// What the sides of all maps are multiplied by, so that they fit in memory. It goes by the lights
/// alone, so that it does not change as the camera moves.
double shadow_map_scale(std::span<const PlacedLight> lights) {
  constexpr int usual_cascades = 8;
  double texels = 0;
  for (const PlacedLight& placed : lights) {
    if (!placed.casts_shadow()) continue;
    const Light& light = *placed.light;
    const bool has_one_map = light.type == LightType::spot && light.outer_cone <= 45_deg;
    const int maps = light.type == LightType::directional ? usual_cascades : (has_one_map ? 1 : 6);
    texels += maps * std::pow(light.shadow.size, 2);
  }
  return std::min(1.0, std::sqrt(limits::shadow_texels / texels));
}

}  // namespace

DrawList ListBuilder::build(const Scene& scene, const Assets& assets, const PassRequest& request) {
  const Target& target = request.target;
  const bool is_color = target.kind == Target::Kind::color;
  pass_count_ = 0;
  deformer_.clear();
  placed_lights_.clear();
  if (is_color) {
    collect_lights(scene, request.viewpoint.pose.translation, request.layers, placed_lights_);
  }

  View view = Gatherer::open_view(request);
  gatherer_.gather(
      {.scene = scene,
       .assets = assets,
       .request = request,
       .view = view,
       .frustum = frustum_of(view, target.size, DVec3(0)),
       .wants_casters =
           request.is_traced() ||
           (request.shadows && std::ranges::any_of(placed_lights_, &PlacedLight::casts_shadow)),
       .deformer = deformer_});
  view = gatherer_.fitted_view(request);

  light_the_scene(view, target.size, request.shadows && !request.is_traced());
  bool has_transmission = false;
  bool has_far_walls = false;
  for (const Drawable& drawable : gatherer_.drawables()) {
    const Material& material = *gatherer_.materials()[drawable.material].material;
    if (!is_color || !drawable.is_seen || !is_transmissive(material)) continue;
    has_transmission = true;
    has_far_walls |= material.side == Side::both;
  }
  const auto add_pass = [&](const Target& into, Faces faces) {
    Pass& pass = fill_pass(into, view, view.eye, faces);
    pass.look = request.look;
    pass.fog = is_color ? scene.fog() : std::nullopt;
    pass.has_transmission = has_transmission;
    pass.adds_light = std::ranges::count(pass.materials, Blend::additive, &DrawMaterial::blend) > 0;
    pass.lights = lights_;
    pass.shadow_maps = shadow_maps_;
    ++pass_count_;
  };
  const Target radiance = {
      .kind = Target::Kind::radiance, .size = target.size, .samples = target.samples};
  if (has_transmission) add_pass(radiance, Faces::without_glass);
  if (has_far_walls) add_pass(radiance, Faces::with_back_of_glass);
  const Faces faces = request.draws_both_sides ? Faces::both : Faces::as_materials_say;
  add_pass(target, faces);
  // Plants dissolve from one level into the next, but only in colour.
  Pass& own = passes_[pass_count_ - 1];
  if (request.is_traced()) fill_world(own);
  if (is_color && !target.surfaces.empty() &&
      !(request.shares_visibility && target.samples == 1 && own.plant_blocks.empty())) {
    own.target.surfaces = {};
    fill_pass({.kind = Target::Kind::surfaces,
               .size = target.size,
               .row_length = target.row_length,
               .surfaces = target.surfaces},
              view, view.eye, faces);
    ++pass_count_;
  }
  deformer_.run();
  return {std::span(passes_).first(pass_count_), request.progress, request.share};
}

Frustum ListBuilder::frustum_of(const View& view, Size size, const DVec3& eye) const {
  return culls_ ? Frustum(view, size, eye) : Frustum();
}

Pass& ListBuilder::fill_pass(const Target& target, const View& view, const DVec3& camera_eye,
                             Faces faces) {
  if (pass_count_ == passes_.size()) passes_.emplace_back();
  Pass& pass = passes_[pass_count_];
  pass.start(target, view, gatherer_.materials());
  const DVec3 eye = view.eye - camera_eye;
  const Frustum frustum = frustum_of(view, target.size, eye);
  batcher_.fill({pass, eye, frustum, deformer_, faces}, gatherer_.drawables());
  gatherer_.plants().fill(pass, eye, frustum, faces == Faces::both);
  return pass;
}

void ListBuilder::fill_world(const Pass& color) {
  world_.start(color.target, color.view, color.materials);
  const Frustum everywhere;
  Batcher::fill_for_rays({world_, DVec3(0), everywhere, deformer_, Faces::as_materials_say},
                         gatherer_.drawables());
  gatherer_.plants().fill(world_, DVec3(0), everywhere, false);
}

void ListBuilder::light_the_scene(const View& camera, Size picture, bool wants_shadows) {
  casters_.clear();
  receivers_.clear();
  if (wants_shadows && std::ranges::any_of(placed_lights_, &PlacedLight::casts_shadow)) {
    const Frustum frustum(camera, picture, DVec3(0));
    for (const Drawable& drawable : gatherer_.drawables()) {
      if (drawable.casts_shadow) drawable.list_volumes(Frustum(), casters_);
      if (drawable.is_seen && drawable.receives_shadow) drawable.list_volumes(frustum, receivers_);
    }
    for (const Volume& volume : gatherer_.plants().volumes()) {
      casters_.push_back(volume);
      if (frustum.may_hold(volume)) receivers_.push_back(volume);
    }
  }

  lights_.clear();
  shadow_maps_.clear();
  const double scale = shadow_map_scale(placed_lights_);
  for (const PlacedLight& light : placed_lights_) {
    lights_.push_back(light.to_draw_light());
    if (!light.casts_shadow() || casters_.empty() || receivers_.empty()) continue;
    const double map_size = std::max(16.0, std::floor(light.light->shadow.size * scale));
    add_shadow_maps({camera, picture, casters_, receivers_, light, map_size}, lights_.back());
  }
}

void ListBuilder::add_shadow_maps(const ShadowJob& job, DrawLight& light) {
  shadow_views_.clear();
  (light.type == LightType::directional ? plan_cascades : plan_cube_faces)(job, shadow_views_);
  light.first_shadow_map = static_cast<std::uint32_t>(shadow_maps_.size());
  for (const ShadowView& shadow : shadow_views_) {
    const Target target = {.kind = Target::Kind::shadow_map, .size = shadow.size};
    // Light is stopped by either side of a surface.
    if (fill_pass(target, shadow.view, job.camera.eye, Faces::both).placements.empty()) continue;
    shadow_maps_.push_back(
        {pass_count_++, static_cast<float>(shadow.from), static_cast<float>(shadow.to)});
    ++light.shadow_map_count;
  }
}

}  // namespace spinney
