// `Engine::process`: the stages of a frame, and its passes.

#include <cmath>

#include "assets/lenses.hpp"
#include "core/fail.hpp"
#include "engine/engine_state.hpp"
#include "engine/viewpoint.hpp"
#include "render/list/target_data.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

/// A pass, and where it is in its frame. The order is that of drawing.
struct PassPlace {
  std::size_t expression = 0;
  std::size_t pass = 0;

  auto operator<=>(const PassPlace&) const = default;
};

void for_each_pass(const Frame& frame, FunctionRef<void(PassPlace, const RenderPass&)> visit) {
  for (std::size_t i = 0; i < frame.expressions.size(); ++i) {
    const std::vector<RenderPass>& passes = frame.expressions[i].passes;
    for (std::size_t j = 0; j < passes.size(); ++j) visit({i, j}, passes[j]);
  }
}

/// Puts the pass's place in front of any error that `work` throws.
template <class Work>
auto naming_pass(const Frame& frame, PassPlace place, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    const std::string& name = frame.expressions[place.expression].name;
    rethrow_at(
        fmt::format("process: expression {}, pass {}",
                    name.empty() ? std::to_string(place.expression) : '"' + name + '"', place.pass),
        error);
  }
}

Viewport viewport_of(const RenderPass& pass) {
  return pass.viewport.value_or(Viewport{.size = pass.target.size()});
}

Background background_of(const RenderPass& pass) {
  return pass.clear.color ? pass.background : Background();
}

void check_pass(const RenderPass& pass) {
  check_look(background_of(pass), pass.exposure);
  const Size whole = pass.target.size();
  const auto [x, y, size] = viewport_of(pass);
  if (x < 0 || y < 0 || size.width < 1 || size.height < 1 || size.width > whole.width - x ||
      size.height > whole.height - y) {
    fail("a viewport of {}x{} at ({}, {}) is empty or does not lie inside the target's {}x{}",
         size.width, size.height, x, y, whole.width, whole.height);
  }
  if (!pass.resolve_target) return;
  if (pass.target.samples() == 1) {
    fail("it has a resolve target, but its target is not multisampled");
  }
  if (pass.resolve_target->samples() != 1 || pass.resolve_target->size() != whole) {
    fail("the resolve target must have one sample, and the target's size of {}x{}", whole.width,
         whole.height);
  }
}

/// All but the target and the look. The viewpoint is the caller's to set.
PassRequest request_of(const Scene& scene, const RenderPass& pass) {
  PassRequest request{.layers = pass.layers,
                      .material_override = pass.material_override,
                      .shadows = pass.shadows,
                      .effects = pass.effects};
  if (!pass.entities) return request;
  for (const Entity entity : *pass.entities) SceneData::of(scene).index_of(entity, "entities");
  request.roots = *pass.entities;
  if (request.roots.empty()) request.layers = 0;
  return request;
}

Viewpoint viewpoint_of(const Scene& scene, const Assets& assets, const RenderPass& pass) {
  const PassRequest request = request_of(scene, pass);
  return find_viewpoint(scene, assets, pass.camera, viewport_of(pass).size, request.layers,
                        pass.shadows, request.roots);
}

std::optional<DVec3> lod_eye_of(const Scene& scene, const Assets& assets, const Frame& frame) {
  if (frame.lod_eye || !SceneData::of(scene).follows_the_eye()) return frame.lod_eye;
  const RenderPass* last = nullptr;
  for_each_pass(frame, [&](PassPlace, const RenderPass& pass) { last = &pass; });
  std::optional<DVec3> eye;
  for_each_pass(frame, [&](PassPlace place, const RenderPass& pass) {
    if (eye || pass.target != last->target) return;
    eye = naming_pass(frame, place, [&] {
            return viewpoint_of(scene, assets, pass);
          }).pose.translation;
  });
  return eye;
}

bool is_drawn_over_later(const Frame& frame, PassPlace place, const RenderTarget& target) {
  bool is_found = false;
  for_each_pass(frame, [&](PassPlace other, const RenderPass& pass) {
    is_found |= other > place && pass.target == target && !(pass.clear.color && pass.clear.depth);
  });
  return is_found;
}

Target open_target(const RenderPass& pass, bool stores_samples) {
  TargetData& data = TargetData::of(pass.target);
  data.wait_for_picture();
  const Size whole = data.picture.size;
  const Viewport viewport = viewport_of(pass);
  const std::size_t first = whole.index(viewport.x, viewport.y);
  Target target = {.size = viewport.size,
                   .samples = data.samples,
                   .row_length = static_cast<std::size_t>(whole.width),
                   .color = std::span(data.picture.pixels).subspan(first)};
  const bool loads_samples = !pass.clear.color || !pass.clear.depth;
  if (loads_samples || stores_samples) {
    data.make_room_for_samples();
    const bool are_new = !data.has_samples && (loads_samples || viewport.size != whole);
    if (are_new) data.fill_samples_from_picture();
    target.kept = {.colors = std::span(data.colors).subspan(first),
                   .distances = std::span(data.distances).subspan(first),
                   .plane_length = whole.area(),
                   .first = first,
                   .are_new = are_new,
                   .loads_color = !pass.clear.color,
                   .loads_depth = !pass.clear.depth,
                   .stores = stores_samples};
  }
  data.has_samples = stores_samples;
  return target;
}

void close_target(const RenderPass& pass) {
  TargetData::of(pass.target).update_texture();
  if (!pass.resolve_target) return;
  TargetData& resolved = TargetData::of(*pass.resolve_target);
  resolved.wait_for_picture();
  resolved.picture = pass.target.picture();
  resolved.has_samples = false;
  resolved.update_texture();
}

}  // namespace

void Engine::process(Scene& scene, Assets& assets, const Frame& frame) {
  if (!std::isfinite(frame.elapsed.in_seconds()) || frame.elapsed < Duration()) {
    fail("process: elapsed is {} s, but must be finite and not negative",
         frame.elapsed.in_seconds());
  }
  for_each_pass(frame, [&](PassPlace place, const RenderPass& pass) {
    naming_pass(frame, place, [&] { check_pass(pass); });
  });

  StageContext context{scene, assets, frame.elapsed};
  const auto draw_pass = [&](PassPlace place, const RenderPass& pass) {
    const Viewpoint viewpoint =
        naming_pass(frame, place, [&] { return viewpoint_of(scene, assets, pass); });
    context.expression = place.expression;
    context.pass = place.pass;
    context.camera = viewpoint.pose;
    run_stage(Stage::render, context);
    scene.update();
    naming_pass(frame, place, [&] {
      PassRequest request = request_of(scene, pass);
      if (!is_rectilinear(viewpoint.camera)) {
        fail(
            "a pass needs a pinhole or an orthographic camera; `Engine::render` draws through any");
      }
      request.viewpoint = viewpoint;
      request.look = look_of(pass.environment, background_of(pass), pass.tone_map, pass.exposure,
                             scene, request.layers);
      request.target = open_target(pass, is_drawn_over_later(frame, place, pass.target));
      TargetData::of(pass.target).fence =
          state_->renderer->draw(state_->build(scene, assets, request));
    });
    close_target(pass);
  };
  state_->workers.run([&] {
    SceneData::of(scene).advance_fields(frame.elapsed);
    for (const Stage stage : {Stage::create, Stage::load, Stage::logic}) run_stage(stage, context);
    scene.update();
    run_stage(Stage::pre_render, context);
    scene.update();
    if (const std::optional<DVec3> eye = lod_eye_of(scene, assets, frame)) {
      scene.update_lods(*eye);
      SceneData::of(scene).update_fields(*eye, false);
    }
    scene.update();
    // A frame that threw may have left samples behind.
    for_each_pass(frame, [](PassPlace, const RenderPass& pass) {
      TargetData::of(pass.target).has_samples = false;
    });
    for_each_pass(frame, draw_pass);
  });
}

}  // namespace spinney
