// The part of `Stage` that draws, casts rays and drops things.

#include <deque>

#include "stage.hpp"

namespace spinney::python {
namespace {

/// The buffers of all cameras, one after another. `views` keeps them alive.
RenderBuffers buffers_in(const py::dict& arrays, std::size_t pixels,
                         std::deque<ArrayView<std::byte>>& views) {
  RenderBuffers buffers;
  const auto find = [&]<class Value>(Output output, std::span<Value>& buffer) {
    PyObject* array = PyDict_GetItemString(
        arrays.ptr(),
        name_of(output)
            .data());  // NOLINT(bugprone-suspicious-stringview-data-usage): it is of a literal.
    if (array == nullptr) return;
    std::byte* bytes = views.emplace_back(array).exactly(pixels * sizeof(Value)).data();
    if (reinterpret_cast<std::uintptr_t>(bytes) % alignof(Value) != 0) {
      throw py::value_error("the array is not aligned");
    }
    buffer = {reinterpret_cast<Value*>(bytes), pixels};
  };
  for_each_output(find, buffers);
  return buffers;
}

}  // namespace

/// The sun and the ground of some settings, which are in the scene while this lives.
class Stage::Extras {
 public:
  Extras(Stage& stage, const Settings& settings) : stage_(stage) {
    if (!settings.sun) return;
    const auto [azimuth, elevation, lux] = *settings.sun;
    sun_ = create_light(
        stage.scene_, {.intensity = static_cast<float>(lux), .cast_shadow = true},
        {.transform = look_at(DVec3(0), -direction_at(degrees(azimuth), degrees(elevation)))});
  }
  Extras(const Extras&) = delete;
  Extras& operator=(const Extras&) = delete;
  ~Extras() {  // NOLINT(bugprone-exception-escape): both are in the scene.
    for (const Entity extra : {sun_, ground_}) {
      if (extra) release(stage_.scene_, stage_.assets_, extra);
    }
  }

  void add_ground(Engine& engine) {
    ground_ = spinney::add_ground(engine, stage_.scene_, stage_.assets_);
  }

 private:
  Stage& stage_;
  Entity sun_;
  Entity ground_;
};

/// While it lives, `share_drawn` reads this progress.
class Stage::Watched {
 public:
  Watched(Stage& stage, const Progress& progress) : stage_(stage) { watch(&progress); }
  Watched(const Watched&) = delete;
  Watched& operator=(const Watched&) = delete;
  ~Watched() { watch(nullptr); }

 private:
  void watch(const Progress* progress) {
    const std::scoped_lock lock(stage_.watching_);
    stage_.watched_ = progress;
  }

  Stage& stage_;
};

double Stage::share_drawn() {
  const std::scoped_lock lock(watching_);
  return watched_ != nullptr ? watched_->share() : 0;
}

std::vector<std::vector<ObjectAnnotation>> Stage::render(
    const std::vector<PlacedCamera>& cameras, const py::dict& arrays, const Settings& settings,
    const std::vector<Snapshot>& flow_to, const py::object& shutter, bool wants_objects) {
  const std::size_t area = cameras.at(0).size.area();
  std::deque<ArrayView<std::byte>> views;
  const RenderBuffers all = buffers_in(arrays, area * cameras.size(), views);
  std::vector<std::vector<ObjectAnnotation>> objects(wants_objects ? cameras.size() : 0);
  std::vector<RenderRequest> requests(cameras.size(), {settings.options, all});
  for (std::size_t i = 0; i < requests.size(); ++i) {
    RenderOptions& options = requests[i].options;
    options.size = cameras[i].size;
    options.camera = cameras[i].viewpoint_in(space_from_world_);
    if (!flow_to.empty()) options.flow_to = flow_to.at(i);
    for_each_output(
        [&](Output, auto& view) { view = view.empty() ? view : view.subspan(i * area, area); },
        requests[i].buffers);
    if (wants_objects) requests[i].buffers.objects = &objects[i];
    if (shutter.is_none()) continue;
    options.shutter = [&](double moment) {
      std::optional<PlacedCamera> moved;
      call_back([&] { moved = shutter(moment).cast<std::optional<PlacedCamera>>(); }, lock_);
      return moved ? std::optional(moved->viewpoint_in(space_from_world_)) : std::nullopt;
    };
  }

  BorrowedEngine engine(settings.engine);
  const auto draw = [&](Progress& progress) {
    Extras extras(*this, settings);
    if (settings.has_ground) extras.add_ground(engine.get());
    std::deque<Progress> shares;
    const auto count = static_cast<double>(requests.size());
    for (RenderRequest& request : requests) {
      const auto done = static_cast<double>(shares.size());
      request.options.progress = &shares.emplace_back(&progress, done / count, (done + 1) / count);
    }
    const Watched watched(*this, progress);
    engine.get().render_into(scene_, assets_, requests);
    if (space_from_world_ == DAffine(1)) return;
    for (Vec3& normal : all.normals) normal = {normal.x, 0 - normal.z, normal.y};
  };
  run_released(draw, &lock_);
  for (std::vector<ObjectAnnotation>& seen : objects) {
    for (ObjectAnnotation& object : seen) {
      object.world_from_object = product(world_from_space_, object.world_from_object);
    }
  }
  return objects;
}

Snapshot Stage::snapshot(const PlacedCamera& camera) {
  BorrowedEngine engine;
  const auto take = [&](Progress& progress) {
    return engine.get().snapshot(scene_, assets_,
                                 {.size = camera.size,
                                  .camera = camera.viewpoint_in(space_from_world_),
                                  .progress = &progress});
  };
  return result_of_released(take, &lock_);
}

PlacedCamera Stage::orbit(const Orbit& orbit, const std::array<int, 2>& sides) {
  const Size size = to_size(sides);
  Orbit own = orbit;
  if (own.target) own.target = space_from_world_ * glm::dvec4(*own.target, 1);
  const auto frame = [&](Progress&) {
    scene_.update();
    return PlacedCamera::of(viewpoint_of(scene_, assets_, {.size = size, .camera = own}), size,
                            world_from_space_);
  };
  return result_of_released(frame, &lock_);
}

py::tuple Stage::cast(const py::handle& rays, std::optional<double> far) {
  constexpr std::size_t rays_between_looks = 1 << 15;
  std::vector<Ray> all = ArrayView<const Ray>(rays).copy();
  const glm::dmat3 into(space_from_world_);
  for (Ray& ray : all) ray = {into * ray.origin, into * ray.direction};
  RaycastOptions options = {.threshold = {}, .min_alpha = 0.5f};
  if (far) options.far = meters(*far);
  std::vector<double> distances(all.size(), INFINITY);
  std::vector<Vec3> normals(all.size(), Vec3(0));
  std::vector<std::array<std::uint32_t, 3>> numbers(all.size());
  const auto work = [&](Progress& progress) {
    scene_.update();
    std::unordered_map<Entity, std::uint32_t> first_instance_ids;
    for (const IdRange& range : id_ranges(scene_, IdsOf::objects)) {
      if (range.is_instanced) first_instance_ids.emplace(range.node, range.first_id);
    }
    for (std::size_t i = 0; i < all.size();) {
      if (progress.is_cancelled()) throw Error("it was cancelled", ErrorKind::cancelled);
      const std::span some =
          std::span(all).subspan(i, std::min(rays_between_looks, all.size() - i));
      for (const std::optional<RayHit>& hit : nearest_hits(scene_, assets_, some, options)) {
        if (hit) {
          distances[i] = hit->distance.in_meters();
          normals[i] = DVec3(hit->normal) * into;
          const auto first = first_instance_ids.find(hit->node);
          const bool has_own_id = hit->instance && first != first_instance_ids.end();
          numbers[i] = {
              has_own_id ? first->second + *hit->instance : scene_.id(scene_.object_of(hit->node)),
              scene_.label(hit->node), hit->triangle + 1};
        }
        ++i;
      }
    }
  };
  run_released(work, &lock_);
  return py::make_tuple(to_buffer(distances), to_buffer(normals), to_buffer(numbers));
}

// A row for each: its pixel, its depth and its visibility.
py::bytearray Stage::keypoints(const PlacedCamera& camera, std::optional<Entity> node,
                               const py::handle& points, double radius) {
  std::vector<Keypoint> all;
  for (const DVec3& point : ArrayView<const DVec3>(points).copy()) {
    all.push_back({node.value_or(space_), point, meters(radius)});
  }
  const auto project = [&](Progress&) {
    check(node.value_or(space_));
    scene_.update();
    return project_keypoints(
        scene_, assets_, {.size = camera.size, .camera = camera.viewpoint_in(space_from_world_)},
        all);
  };
  std::vector<glm::dvec4> rows;
  for (const ProjectedKeypoint& seen : result_of_released(project, &lock_)) {
    rows.emplace_back(seen.pixel.value_or(glm::dvec2(NAN)), seen.depth.in_meters(),
                      static_cast<int>(seen.visibility));
  }
  return to_buffer(rows);
}

bool Stage::drop(const std::vector<Entity>& nodes, DropOptions options) {
  // Scenes come and go, and the same models are dropped in each.
  static auto* const shapes = new ShapeCache();
  options.center = space_from_world_ * glm::dvec4(options.center, 1);
  options.shapes = shapes;
  const auto work = [&](Progress& progress) {
    for (const Entity node : nodes) check(node);
    options.progress = &progress;
    return spinney::drop(scene_, assets_, nodes, options);
  };
  return result_of_released(work, &lock_).has_settled;
}

}  // namespace spinney::python
