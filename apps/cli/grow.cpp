#include <fmt/core.h>

#include "commands.hpp"
#include "core/fail.hpp"
#include "grown_world.hpp"
#include "text.hpp"

namespace spinney::cli {

void run_grow(const Request& request) {
  check_holds_no_edits(request);
  World world = grow_world(request.model, request.loading);
  save_grown_world(request, world);
  print(fmt::format("{} plants of {} types are in {}\n", world.field.plant_count(),
                    world.field.type_count(), one_line(request.saved_world.string())));
  for (const std::string& warning : world.warnings) complain("warning: " + warning);
}

}  // namespace spinney::cli
