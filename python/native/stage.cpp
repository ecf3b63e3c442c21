// The calls of `Stage`, and the values that they take and give.

#include "stage.hpp"

#include <pybind11/operators.h>

namespace spinney::python {
namespace {

using OptionalLength = std::optional<double>;

Settings make_settings(int samples, const Environment& environment,
                       const std::variant<bool, Triple>& background, const py::handle& backplate,
                       const std::array<int, 2>& backplate_sides, int tone_map,
                       std::optional<float> exposure, bool shadows, bool shows_parts,
                       const std::optional<std::pair<double, double>>& lens, int blur_samples,
                       bool has_ground, const std::optional<Triple>& sun, int threads,
                       const std::optional<std::string>& device, int quality,
                       const Tracing& tracing) {
  RenderOptions options = {.samples = samples,
                           .environment = environment,
                           .tone_map = static_cast<ToneMap>(std::clamp(tone_map, 0, 2)),
                           .exposure = exposure,
                           .shadows = shadows,
                           .ids_of = shows_parts ? IdsOf::parts : IdsOf::objects,
                           .blur_samples = blur_samples,
                           .quality = static_cast<Quality>(std::clamp(quality, 0, 2)),
                           .tracing = tracing};
  if (const auto* color = std::get_if<Triple>(&background)) {
    options.background = to_color(*color);
  } else if (std::get<bool>(background)) {
    options.background = EnvironmentBackground();
  }
  if (!backplate.is_none()) {
    options.backplate = std::make_shared<Image>(to_raster<Pixel>(backplate, backplate_sides));
  }
  if (lens) options.depth_of_field = {meters(lens->first), meters(lens->second)};
  return {std::move(options), has_ground, sun, {threads, device}};
}

Tracing make_tracing(std::optional<int> paths, std::optional<int> bounces,
                     std::optional<double> time, int denoiser, std::uint32_t seed) {
  return {paths, bounces, time ? std::optional(seconds(*time)) : std::nullopt,
          static_cast<Denoiser>(std::clamp(denoiser, 0, 2)), seed};
}

Light make_light(int type, const Triple& color, float intensity, OptionalLength range,
                 const std::pair<double, double>& cones, bool casts_shadow, double radius,
                 double angular_diameter) {
  return {.type = static_cast<LightType>(std::clamp(type, 0, 3)),
          .color = to_color(color),
          .intensity = intensity,
          .range = range ? std::optional(meters(*range)) : std::nullopt,
          .inner_cone = degrees(cones.first),
          .outer_cone = degrees(cones.second),
          .cast_shadow = casts_shadow,
          .radius = meters(radius),
          .angular_diameter = degrees(angular_diameter)};
}

Light make_rectangle_light(const Triple& color, float nits, double width, double height,
                           bool casts_shadow) {
  return {.type = LightType::rectangle,
          .color = to_color(color),
          .intensity = nits,
          .cast_shadow = casts_shadow,
          .width = meters(width),
          .height = meters(height)};
}

Orbit make_orbit(double azimuth, double elevation, double fov, double fill,
                 const std::optional<Triple>& target, OptionalLength radius, bool is_orthographic) {
  return {degrees(azimuth),
          degrees(elevation),
          degrees(fov),
          fill,
          target ? std::optional(to_vector(*target)) : std::nullopt,
          radius ? std::optional(meters(*radius)) : std::nullopt,
          is_orthographic};
}

DropOptions make_drop(std::uint64_t seed, OptionalLength floor, bool scatters, const Triple& center,
                      OptionalLength spread, bool is_convex, double friction, double max_time) {
  return {.seed = seed,
          .floor = floor ? std::optional(meters(*floor)) : std::nullopt,
          .scatters = scatters,
          .center = to_vector(center),
          .spread = spread ? std::optional(meters(*spread)) : std::nullopt,
          .shape = is_convex ? BodyShape::convex_hull : BodyShape::compound,
          .friction = friction,
          .max_time = seconds(max_time)};
}

std::tuple<int, int, int, int> to_numbers(const PixelBox& box) {
  return {box.x, box.y, box.size.width, box.size.height};
}

void bind_values(py::module_& module) {
  py::class_<Entity>(module, "Entity")
      .def(py::self == py::self)
      .def(py::hash(py::self));  // NOLINT(misc-redundant-expression)
  py::class_<Tracing>(module, "Tracing").def(py::init(&make_tracing));
  py::class_<Settings>(module, "Settings").def(py::init(&make_settings));
  py::class_<Light>(module, "Light")
      .def(py::init(&make_light))
      .def_static("rectangle", &make_rectangle_light);
  py::class_<Orbit>(module, "Orbit").def(py::init(&make_orbit));
  py::class_<DropOptions>(module, "Drop").def(py::init(&make_drop));
  const py::class_<Snapshot> snapshot(module, "Snapshot",
                                      "A scene and a camera at one moment, from `Scene.snapshot`.");
  module.attr("DIRECTIONAL") = static_cast<int>(LightType::directional);
  module.attr("POINT") = static_cast<int>(LightType::point);
  module.attr("SPOT") = static_cast<int>(LightType::spot);
  using Object = const ObjectAnnotation&;
  py::class_<ObjectAnnotation>(module, "Annotation")
      .def_readonly("id", &ObjectAnnotation::id)
      .def_readonly("label", &ObjectAnnotation::label)
      .def_readonly("instance", &ObjectAnnotation::instance)
      .def_readonly("visible_pixels", &ObjectAnnotation::visible_pixels)
      .def_readonly("whole_pixels", &ObjectAnnotation::whole_pixels)
      .def("node", [](Object object) { return object.node; })
      .def("visible_box", [](Object object) { return to_numbers(object.visible_box); })
      .def("whole_box", [](Object object) { return to_numbers(object.whole_box); })
      .def("mask_box", [](Object object) { return to_numbers(object.mask_box); })
      .def("mask", [](Object object) { return to_buffer(object.mask.pixels); })
      .def("matrix", [](Object object) { return to_rows(object.world_from_object); })
      .def("box", [](Object object) {
        return std::pair(to_triple(object.box.min), to_triple(object.box.max));
      });
}

/// Makes a method of `Stage` from a function of its scene, a node and further arguments.
template <class Result, class... Arguments>
auto on_node(Result (*work)(Scene&, Entity, Arguments...)) {
  return [work](Stage& stage, Entity node, Arguments... arguments) {
    return stage.with_scene([&](Scene& scene) {
      if (!scene.contains(node)) throw Error("the node has been removed, or is another scene's");
      return work(scene, node, arguments...);
    });
  };
}

using Joint = std::tuple<std::string, double, OptionalLength, OptionalLength, bool>;

std::vector<Joint> joints_on(Scene& scene, Entity root) {
  std::vector<Joint> all;
  for (const JointState& joint : joints_of(scene, root)) {
    all.emplace_back(joint.name, joint.value, joint.lower, joint.upper, joint.is_mimic);
  }
  return all;
}

void set_joints_on(Scene& scene, Entity root,
                   const std::vector<std::pair<std::string, double>>& values) {
  std::vector<JointValue> all;
  all.reserve(values.size());
  for (const auto& [name, value] : values) all.push_back({name, value});
  set_joints(scene, root, all);
}

void pose(Stage& stage, Entity root, const std::variant<std::size_t, std::string>& clip,
          double time) {
  stage.with_scene_released([&](Scene& scene) {
    if (Effect* effect = scene.effect(root)) return effect->set_time(seconds(time));
    const NameOrIndex wanted = std::visit([](const auto& name) { return NameOrIndex(name); }, clip);
    set_animation_time(scene, root, seconds(time), sequence_of_clip(scene, root, wanted));
  });
}

std::optional<Entity> find_under(Scene& scene, Entity node, const std::string& name) {
  const Entity found = name.empty() ? Entity() : scene.find_child(node, name);
  return found ? std::optional(found) : std::nullopt;
}

void set_fog(Stage& stage, const std::optional<std::pair<Triple, double>>& fog) {
  stage.with_scene([&](Scene& scene) {
    scene.set_fog(fog ? std::optional(Fog{to_color(fog->first), ExponentialFog{fog->second}})
                      : std::nullopt);
  });
}

}  // namespace

void bind_stage(py::module_& module) {
  bind_values(module);
  py::class_<Stage>(module, "Stage")
      .def(py::init<bool>())
      .def("add_group", &Stage::add_group)
      .def("attach_mesh", &Stage::attach_mesh)
      .def("attach_model", &Stage::attach_model)
      .def("attach_effect", &Stage::attach_effect)
      .def("attach_light", &Stage::attach_light)
      .def("remove", &Stage::remove)
      .def("set_matrices", &Stage::set_matrices)
      .def("matrix", &Stage::matrix)
      .def("world_matrix", &Stage::world_matrix)
      .def("parent", &Stage::parent)
      .def("children", &Stage::children)
      .def("set_geometry", &Stage::set_geometry)
      .def("set_material", &Stage::set_material)
      .def("set_instances", &Stage::set_instances)
      .def("instance_ids",
           [](Stage& stage, Entity node) { return to_buffer(stage.instance_ids(node)); })
      .def("bounds", &Stage::bounds)
      .def("cameras", &Stage::cameras)
      .def("save", [](Stage& stage, const std::string& path,
                      bool states_up) { return to_texts(stage.save(path, states_up)); })
      .def("shape_hash", &Stage::shape_hash)
      .def("save_shape", &Stage::save_shape)
      .def("render", &Stage::render)
      .def("share_drawn", &Stage::share_drawn)
      .def("snapshot", &Stage::snapshot)
      .def("orbit", &Stage::orbit)
      .def("cast", &Stage::cast)
      .def("keypoints", &Stage::keypoints)
      .def("drop", &Stage::drop)
      .def("pose", pose)
      .def("set_fog", set_fog)
      .def("joints", on_node(joints_on))
      .def("set_joints", on_node(set_joints_on))
      .def("find", on_node(find_under))
      .def("contains",
           [](Stage& stage, Entity node) {
             return stage.with_scene([&](Scene& scene) { return scene.contains(node); });
           })
      .def("name",
           [](Stage& stage, Entity node) {
             return to_text(on_node(+[](Scene& scene, Entity own) {
               return std::string(scene.name(own));
             })(stage, node));
           })
      .def("id", on_node(+[](Scene& scene, Entity node) { return scene.id(node); }))
      .def("is_object",
           on_node(+[](Scene& scene, Entity node) { return scene.object_of(node) == node; }))
      .def("label", on_node(+[](Scene& scene, Entity node) { return scene.label(node); }))
      .def("set_label", on_node(+[](Scene& scene, Entity node, std::optional<std::uint32_t> label) {
             scene.set_label(node, label);
           }))
      .def("is_visible", on_node(+[](Scene& scene, Entity node) { return scene.is_visible(node); }))
      .def("set_visible", on_node(+[](Scene& scene, Entity node, bool visible) {
             scene.set_visible(node, visible);
           }));
}

}  // namespace spinney::python
