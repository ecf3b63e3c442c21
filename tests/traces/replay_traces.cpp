// Replays the LOD walks of a file of traces that three.js recorded, and compares each step.

#include <cstdio>
#include <spinney/spinney.hpp>

#include "core/mapped_file.hpp"
#include "loaders/json.hpp"

namespace spinney {
namespace {

/// Returns the number of steps, and throws at the first that differs.
std::size_t replay_lod(const Json& walk) {
  Scene scene;
  Lod lod;
  for (const Json& level : walk["levels"].items()) {
    lod.add_level(
        {scene.create(), metres(level["distance"].number()), level["hysteresis"].number()});
  }
  const Entity node = scene.create();
  scene.set_lod(node, lod);
  for (const Json& step : walk["steps"].items()) {
    const glm::dvec2 recorded = step.vector_or(glm::dvec2(0));
    scene.update_lods({0, 0, recorded[0]});
    for (std::size_t i = 0; i < lod.levels().size(); ++i) {
      if (scene.is_shown(lod.levels()[i].node) != (static_cast<double>(i) == recorded[1])) {
        step.fail("level {} is wrong", i);
      }
    }
  }
  return walk["steps"].items().size();
}

void replay(const char* path) {
  const JsonDocument traces(as_text(map_file(path).bytes));
  std::size_t steps = 0;
  for (const Json& walk : traces.root()["lod"].items()) steps += replay_lod(walk);
  if (steps == 0) fail("there are no LOD walks");
  std::printf("%zu LOD steps agree with three.js\n", steps);
}

}  // namespace
}  // namespace spinney

int main(int count, char** arguments) {
  try {
    if (count != 2) spinney::fail("usage: replay_traces TRACES.json");
    spinney::with_place(arguments[1], [&] { spinney::replay(arguments[1]); });
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
