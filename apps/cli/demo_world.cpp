#include "demo_world.hpp"

#include <cmath>

#include "grown_world.hpp"

namespace spinney::cli {
namespace {

/// The recipe as it stands grows a little more.
constexpr double usual_plants = 1e6;

World grow_on(double area_factor, const LoadOptions& loading) {
  constexpr std::string_view key = "\nsize = ";
  std::string recipe(demo_recipe);
  const std::size_t start = recipe.find(key) + key.size();
  std::size_t length = 0;
  const double side = std::stoi(recipe.substr(start), &length) * std::sqrt(area_factor);
  recipe.replace(start, length, std::to_string(std::lround(side)));
  return grow_world_from_text(recipe, "demo", loading);
}

}  // namespace

World grow_demo_world(const Request& request) {
  check_holds_no_edits(request);
  const double wanted = request.demo_plants.value_or(usual_plants);
  // Land differs in how much grows on it, so a first guess may fall short.
  for (double factor = std::max(wanted / usual_plants, 1.0);;) {
    World world = grow_on(factor, request.loading);
    const auto count = static_cast<double>(world.field.plant_count());
    if (count < wanted) {
      factor *= 1.02 * wanted / count;
      continue;
    }
    if (!request.saved_world.empty()) {
      save_grown_world(request, world);
      world.field.set_streaming({.max_bytes = UINT64_MAX});
    }
    return world;
  }
}

}  // namespace spinney::cli
