// The time, the hour, the wind and the ground of one world on a `Stage`.

#include "stage.hpp"

namespace spinney::python {
namespace {

/// As x and z in the field's space.
using Place = std::array<double, 2>;

GroundPoint to_point(const Place& place) { return {place[0], place[1]}; }

/// The stage's lock guards all of it.
class WorldOnStage {
 public:
  WorldOnStage(Stage& stage, Entity node, World world)
      : stage_(stage),
        instance_(stage.attach_world(node, std::move(world.field), world.setting)),
        setting_(std::move(world.setting)) {}

  [[nodiscard]] Entity root() const { return instance_.root; }

  /// For a call that is over at once.
  template <class Work>
  auto with_field(const Work& work) {
    return stage_.with_scene([&](Scene& scene) { return work(field_in(scene)); });
  }
  /// For one that may have to read regions.
  template <class Work>
  void with_field_released(const Work& work) {
    stage_.with_scene_released([&](Scene& scene) { work(field_in(scene)); });
  }

  /// It makes no sky, so it is quick enough for each moment of a motion blur.
  void set_time(double time) {
    stage_.with_scene([&](Scene& scene) {
      static_cast<void>(field_in(scene));
      static_cast<void>(hour_of(seconds(time)));  // That throws before anything has changed.
      pose_world(scene, instance_, setting_, seconds(time));
    });
  }

  [[nodiscard]] std::optional<double> hour() {
    return with_field([&](const Field& field) { return hour_of(field.time()); });
  }

  /// Of the present time, where the library's is of time 0.
  void set_present_hour(double hour) {
    stage_.with_scene([&](Scene& scene) {
      const Duration time = field_in(scene).time();
      set_hour(setting_, hour);
      const double passed = hour_of(time).value_or(hour) - hour;
      set_hour(setting_, std::fmod(hour - passed + 48, 24));
      if (!instance_.sun) add_sun(scene);
      pose_world(scene, instance_, setting_, time);
    });
  }

  void set_wind(double direction, double strength, double gusts) {
    with_field([&](Field& field) {
      field.set_wind({degrees(direction), strength, gusts});
      setting_.wind = field.wind();
    });
  }

  [[nodiscard]] bool has_sky() {
    return stage_.with_scene([&](Scene&) { return setting_.sky.has_value(); });
  }

  /// It is kept until the sun moves.
  [[nodiscard]] Environment sky(int threads) {
    Environment made = Environment::none();
    with_field_released([&](const Field& field) {
      made = make_environment(instance_, setting_, field.time(), threads);
    });
    return made;
  }

  /// Stops colouring the scene's fog, and returns whether it did.
  bool leave_fog() {
    return stage_.with_scene([&](Scene&) { return std::exchange(instance_.owns_fog, false); });
  }

  void save(const std::string& folder) {
    with_field_released([&](Field& field) { save_world(folder, field, setting_); });
  }

 private:
  [[nodiscard]] Field& field_in(Scene& scene) const {
    Field* field = scene.contains(root()) ? scene.field(root()) : nullptr;
    if (field == nullptr) throw Error("the node has been removed");
    return *field;
  }

  [[nodiscard]] std::optional<double> hour_of(Duration time) const {
    return setting_.day ? std::optional(hour_at(*setting_.day, time)) : std::nullopt;
  }

  /// Only `instantiate` makes a world's sun, so this takes that of an empty world.
  void add_sun(Scene& scene) {
    const WorldInstance empty = instantiate(scene, Field(), {.sun = setting_.sun});
    scene.set_parent(empty.sun, root());
    scene.destroy(empty.root);
    instance_.sun = empty.sun;
  }

  Stage& stage_;
  WorldInstance instance_;
  Setting setting_;
};

std::unique_ptr<WorldOnStage> load_onto(Stage& stage, Entity node, const std::string& folder) {
  const auto load = [&](Progress& progress) { return load_world(folder, {.progress = &progress}); };
  return std::make_unique<WorldOnStage>(stage, node, result_of_released(load));
}

double time_of(WorldOnStage& world) {
  return world.with_field([](const Field& field) { return field.time().in_seconds(); });
}

Triple wind_of(WorldOnStage& world) {
  const Wind wind = world.with_field([](const Field& field) { return field.wind(); });
  return {wind.direction.in_degrees(), wind.strength, wind.gusts};
}

py::list layer_names(WorldOnStage& world) {
  std::vector<std::string> names;
  world.with_field([&](const Field& field) {
    for (const TerrainLayer& layer : field.layers()) names.push_back(layer.name);
  });
  return to_texts(names);
}

py::list type_names(WorldOnStage& world) {
  std::vector<std::string> names;
  world.with_field([&](const Field& field) {
    for (std::size_t i = 0; i < field.type_count(); ++i) names.push_back(field.type(i).name);
  });
  return to_texts(names);
}

/// The paint of a layer at each place, or without a layer the height.
py::bytearray measure(WorldOnStage& world, std::optional<std::size_t> layer,
                      const py::handle& places) {
  const std::vector<GroundPoint> all = ArrayView<const GroundPoint>(places).copy();
  std::vector<double> values(all.size());
  world.with_field_released([&](const Field& field) {
    std::ranges::transform(all, values.begin(), [&](const GroundPoint& place) {
      return layer ? field.paint_at(*layer, place) : field.height_at(place).value_or(NAN);
    });
  });
  return to_buffer(values);
}

/// Without a layer, it takes paint off.
void draw_stroke(WorldOnStage& world, std::optional<std::size_t> layer, const py::handle& points,
                 double radius, double softness, double strength) {
  const BrushStroke stroke = {ArrayView<const GroundPoint>(points).copy(), meters(radius), softness,
                              strength};
  world.with_field_released([&](Field& field) {
    if (layer) return field.paint_ground(*layer, stroke);
    field.unpaint_ground(stroke);
  });
}

void paint_map(WorldOnStage& world, std::vector<std::size_t> layers, const py::handle& pixels,
               const std::array<int, 2>& sides, const Place& min, const Place& max) {
  const SplatMap map = {
      to_raster<Pixel>(pixels, sides), {to_point(min), to_point(max)}, std::move(layers)};
  world.with_field_released([&](Field& field) { field.paint_ground(map); });
}

void unpaint_all(WorldOnStage& world) {
  world.with_field_released([](Field& field) { field.unpaint_ground(); });
}

std::size_t erase_disc(WorldOnStage& world, const Place& center, double radius,
                       std::optional<std::size_t> type, double share, std::uint32_t seed,
                       bool meadows) {
  const Disc disc = {to_point(center), meters(radius)};
  const PlantFilter filter = {type, share, seed};
  std::size_t count = 0;
  world.with_field_released([&](Field& field) {
    count = field.erase(disc, filter);
    if (meadows) field.erase_meadows(disc, filter);
  });
  return count;
}

}  // namespace

void bind_worlds(py::module_& module) {
  py::class_<WorldOnStage>(module, "World")
      .def(py::init(&load_onto), py::keep_alive<1, 2>())
      .def("root", &WorldOnStage::root)
      .def("time", time_of)
      .def("set_time", &WorldOnStage::set_time)
      .def("hour", &WorldOnStage::hour)
      .def("set_hour", &WorldOnStage::set_present_hour)
      .def("wind", wind_of)
      .def("set_wind", &WorldOnStage::set_wind)
      .def("has_sky", &WorldOnStage::has_sky)
      .def("sky", &WorldOnStage::sky)
      .def("leave_fog", &WorldOnStage::leave_fog)
      .def("save", &WorldOnStage::save)
      .def("layers", layer_names)
      .def("types", type_names)
      .def("measure", measure)
      .def("stroke", draw_stroke)
      .def("paint_map", paint_map)
      .def("unpaint_all", unpaint_all)
      .def("erase", erase_disc);
}

}  // namespace spinney::python
