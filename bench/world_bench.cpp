// Worlds of a million plants and of ten million, in turn, and one of twenty million on disk.

#include <benchmark/benchmark.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <fstream>
#include <spinney/spinney.hpp>

namespace spinney {
namespace {

constexpr int type_count = 64;
constexpr double density = 0.1;  ///< Of all types together.
constexpr Length spacing = 2_m;
constexpr int region_size = 256;

/// Half are trees, which have no limit of distance. Each has 2 to 4 levels.
const std::vector<PlantType>& plant_types() {
  static const std::vector<PlantType> types = [] {
    constexpr std::array species = {Species::conifer,   Species::bush,    Species::broadleaf,
                                    Species::rock,      Species::conifer, Species::flower,
                                    Species::broadleaf, Species::grass};
    std::vector<PlantType> made;
    for (std::uint32_t i = 0; i < type_count; ++i) {
      PlantType& type = made.emplace_back(make_plant_type({species[i % species.size()], i}));
      if (type.levels.size() > 4) {
        type.levels = {type.levels[1], type.levels[2], type.levels[4], type.levels[5]};
        type.shadow_level = 1;
      }
    }
    return made;
  }();
  return types;
}

Field make_bare_field() {
  Field field({spacing, region_size});
  for (const PlantType& type : plant_types()) field.add_type(type);
  return field;
}

void plant(Field& field, glm::ivec2 first, Size size) {
  field.set_heights(first, make_hills({.height = 120_m, .feature_size = 900_m}, first,
                                      {size.width + 1, size.height + 1}, spacing));
  const Rectangle area = {
      GroundPoint(first) * spacing.in_meters(),
      GroundPoint(first + glm::ivec2(size.width, size.height)) * spacing.in_meters()};
  for (std::size_t type = 0; type < type_count; ++type) {
    field.paint(type, area, {.density = density / type_count, .scale = {0.5, 1.1}});
  }
}

/// It is seen from a glade in its middle.
struct Forest {
  Scene scene;
  Field* field = nullptr;
  DVec3 eye{0};

  explicit Forest(double plants) {
    const int half =
        static_cast<int>(std::ceil(std::sqrt(1.02 * plants / density) / spacing.in_meters() / 2));
    Field made = make_bare_field();
    plant(made, {-half, -half}, {2 * half, 2 * half});
    made.erase(Disc{{0, 0}, 60_m});
    eye.y = made.height_at({0, 0}).value_or(0);
    field = scene.field(instantiate(scene, std::move(made), {.sun = Sunlight()}).root);
  }
};

std::array<Forest, 2>& forests() {
  static std::array both = {Forest(1e6), Forest(1e7)};
  return both;
}

template <class Work>
double milliseconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

double median_of(std::vector<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

/// `work` is given the forest's number, and the round's.
template <class Work>
void compare(benchmark::State& state, const Work& work) {
  std::array<std::vector<double>, 2> times;
  for (std::size_t size = 0; size < 2; ++size) work(size, 0);
  for (int round = 1; state.KeepRunning(); ++round) {
    for (std::size_t size = 0; size < 2; ++size) {
      times[size].push_back(milliseconds_of([&] { work(size, round); }));
    }
  }
  state.counters["1M_ms"] = median_of(times[0]);
  state.counters["10M_ms"] = median_of(times[1]);
  state.counters["ratio"] = median_of(times[1]) / median_of(times[0]);
}

/// The argument is the eye's height above the ground. From 40 m it looks over the trees.
void world_frame(benchmark::State& state) {
  std::array<Engine, 2> engines;
  Image picture;
  compare(state, [&](std::size_t size, int round) {
    Forest& forest = forests()[size];
    const DVec3 eye = forest.eye + DVec3(0, state.range(0), 0);
    engines[size].render(
        forest.scene, {},
        {.size = {1920, 1080},
         .camera = Viewpoint{look_at(eye, eye + direction_at(45_deg * round, 0_deg))}},
        picture);
  });
}

void world_brush(benchmark::State& state) {
  compare(state, [&](std::size_t size, int round) {
    const Disc brush = {{round % 20 * 30 + 100, round / 20 * 30}, 10_m};
    forests()[size].field->paint(1, brush, {.density = 0.5});
    forests()[size].field->erase(brush, {.type = 1});
  });
}

double resident_megabytes() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<double>(::getpagesize()) / 1e6;
}

/// It is grown a strip at a time, and so is never in memory whole.
void grow_on_disk(const std::filesystem::path& folder, int regions) {
  Field field = make_bare_field();
  field.set_streaming({0});
  for (int row = 0; row < regions; ++row) {
    plant(field, {0, row * region_size}, {regions * region_size, region_size});
    save_world(folder, field);
    field.update(DVec3(0));
  }
}

void world_crossing(benchmark::State& state) {
  constexpr int regions = 28;
  constexpr int steps = 1400;
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / ("spinney-world-" + std::to_string(::getpid()));
  grow_on_disk(folder, regions);
  World world = load_world(folder);
  world.field.set_streaming({static_cast<std::uint64_t>(state.range(0)) * 1'000'000});
  ::malloc_trim(0);
  const double before = resident_megabytes();
  double max_counted = 0;
  double max_grown = 0;
  double bare_steps = 0;
  std::vector<double> times;
  world.field.update(DVec3(0));
  while (state.KeepRunning()) {
    for (int step = 0; step < steps; ++step) {
      const double way = regions * region_size * spacing.in_meters() * step / steps;
      times.push_back(milliseconds_of([&] { world.field.update({way, 0, way}, false); }));
      bare_steps += world.field.height_at({way, way}) ? 0 : 1;
      max_counted =
          std::max(max_counted, static_cast<double>(world.field.usage().resident_bytes) / 1e6);
      max_grown = std::max(max_grown, resident_megabytes() - before);
      ::usleep(16'000);
    }
  }
  state.counters = {{"plants", static_cast<double>(world.field.plant_count())},
                    {"regions_MB", max_counted},
                    {"process_growth_MB", max_grown},
                    {"update_ms", median_of(times)},
                    {"worst_update_ms", std::ranges::max(times)},
                    {"steps_without_ground", bare_steps}};
  std::filesystem::remove_all(folder);
}

BENCHMARK(world_crossing)->Arg(256)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK(world_frame)
    ->Arg(2)
    ->Arg(40)
    ->Iterations(8)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);
BENCHMARK(world_brush)->Iterations(200)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace spinney
