#include "spinney/physics/drop.hpp"

#include <set>

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "physics/fall.hpp"

namespace spinney {
namespace {

void check_drop_options(const DropOptions& options) {
  if (direction_or_zero(options.up) == DVec3(0)) fail("drop: `up` must be finite and not zero");
  if (!(glm::length(options.center) < 1e12)) fail("drop: `center` must be finite");
  if (options.floor && !(std::abs(options.floor->in_meters()) < 1e12)) {
    fail("drop: `floor` is {} m, but must be finite", options.floor->in_meters());
  }
  if (options.spread && !(*options.spread >= 0_m && *options.spread < 1e12_m)) {
    fail("drop: `spread` is {} m, but must be finite and not negative",
         options.spread->in_meters());
  }
  if (!(options.friction >= 0 && options.friction <= 10)) {
    fail("drop: `friction` is {}, but must be from 0 to 10", options.friction);
  }
  if (!(options.max_time >= 0_s && options.max_time <= 3600_s)) {
    fail("drop: `max_time` is {} s, but must be from 0 to 3600", options.max_time.in_seconds());
  }
}

std::string describe_dropped(const Scene& scene, Entity entity) {
  return fmt::format("entity {} (\"{}\")", entity.index(), scene.name(entity));
}

void check_dropped(const Scene& scene, std::span<const Entity> objects) {
  std::set<Entity> all;
  for (const Entity object : objects) {
    SceneData::of(scene).index_of(object, "drop");
    if (!all.insert(object).second) {
      fail("drop: {} is given twice", describe_dropped(scene, object));
    }
  }
  for (const Entity object : objects) {
    for (Entity above = scene.parent(object); above; above = scene.parent(above)) {
      if (!all.contains(above)) continue;
      fail("drop: {} is inside {}, which is dropped too", describe_dropped(scene, object),
           describe_dropped(scene, above));
    }
  }
}

void report_drop(Progress* progress, double share) {
  if (progress == nullptr) return;
  if (progress->is_cancelled()) fail(ErrorKind::cancelled, "drop: it was cancelled");
  progress->advance_to(share);
}

std::vector<physics::DroppedObject> shape_dropped(const Scene& scene, const Assets& assets,
                                                  std::span<const Entity> entities,
                                                  const DropOptions& options) {
  ShapeStore own;  // Even in one call, copies of a model share a form.
  ShapeStore* given = options.shapes != nullptr ? ShapeStore::of(*options.shapes) : nullptr;
  std::vector<physics::DroppedObject> objects;
  for (const Entity entity : entities) {
    with_place("drop: " + describe_dropped(scene, entity), [&] {
      objects.emplace_back(scene, assets, entity, options.shape, given != nullptr ? *given : own);
    });
    report_drop(options.progress,
                0.5 * static_cast<double>(objects.size()) / static_cast<double>(entities.size()));
  }
  return objects;
}

}  // namespace

DropResult drop(Scene& scene, const Assets& assets, std::span<const Entity> objects,
                const DropOptions& options) {
  check_drop_options(options);
  check_dropped(scene, objects);
  if (options.progress != nullptr) options.progress->start();
  report_drop(options.progress, 0);
  DropResult result = {.has_settled = true};
  std::vector<Transform> transforms;
  if (!objects.empty()) {
    const std::vector<physics::DroppedObject> shaped =
        shape_dropped(scene, assets, objects, options);
    physics::Fall fall(scene, assets, objects, shaped, options);
    Duration left = options.max_time;
    while (fall.is_moving() && left > 1e-9_s) {
      left -= fall.step(left);
      report_drop(options.progress, 1 - 0.5 * (left / options.max_time));
    }
    result = {!fall.is_moving() && !fall.has_lost_any(), options.max_time - left};
    for (std::size_t i = 0; i < objects.size(); ++i) {
      check_transform(transforms.emplace_back(shaped[i].transform_for(fall.pose_of(i))));
    }
  }
  report_drop(options.progress, 1);
  for (std::size_t i = 0; i < objects.size(); ++i) scene.set_transform(objects[i], transforms[i]);
  return result;
}

}  // namespace spinney
