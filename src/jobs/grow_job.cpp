// A recipe can grow its world again, but not what was done to it afterwards. So the manifest of a
// world that is fresh from a recipe ends in a comment with its checksum, which any edit spoils.

#include "spinney/jobs/grow_job.hpp"

#include <array>
#include <cmath>

#include "core/digest.hpp"
#include "core/system/read_file.hpp"
#include "core/system/write_files.hpp"
#include "jobs/steps.hpp"
#include "spinney/world/grow.hpp"

namespace spinney {

/// The text of examples/valley.toml, which the build puts in.
extern const std::string_view demo_recipe;

namespace {

constexpr std::string_view grown_mark = "# As grown: ";

std::filesystem::path manifest_of(const GrowJob& job) { return job.folder / "manifest.toml"; }

SharedBytes read_manifest(const GrowJob& job) {
  return with_file(manifest_of(job).string(), [&] { return read_file(manifest_of(job)); });
}

std::string last_line_for(std::string_view manifest) {
  return fmt::format("{}{:016x}\n", grown_mark, digest_of(as_bytes(manifest)));
}

void check_holds_no_edits(const GrowJob& job) {
  if (job.folder.empty() || job.replace || !looks_like_world(job.folder)) return;
  const SharedBytes file = read_manifest(job);
  const std::string_view text = as_text(file.bytes);
  const std::size_t mark = text.rfind(grown_mark);
  if (mark != std::string_view::npos && text.substr(mark) == last_line_for(text.substr(0, mark))) {
    return;
  }
  fail("{}: this world may hold edits, which would be lost; `replace` grows over it",
       job.folder.string());
}

World grow_demo(double wanted, const LoadOptions& loading) {
  constexpr double usual_plants = 1e6;  // The recipe as it stands grows a little more.
  constexpr std::string_view key = "\nsize = ";
  if (!(wanted >= 1 && wanted <= 2e8)) {
    fail("`demo_plants` is {}, but must be from 1 to 2e8", wanted);
  }
  // Land differs in how much grows on it, so a first guess may fall short.
  for (double area_factor = std::max(wanted / usual_plants, 1.0);;) {
    std::string recipe(demo_recipe);
    const std::size_t start = recipe.find(key) + key.size();
    std::size_t length = 0;
    const double side = std::stoi(recipe.substr(start), &length) * std::sqrt(area_factor);
    recipe.replace(start, length, std::to_string(std::lround(side)));
    World world = grow_world_from_text(recipe, "demo", loading);
    const auto count = static_cast<double>(world.field.plant_count());
    if (count >= wanted) return world;
    area_factor *= 1.02 * wanted / count;
  }
}

}  // namespace

World run_job(const GrowJob& job, const JobContext& context) {
  check_holds_no_edits(job);
  Progress progress = start_job(context);
  LoadOptions loading = job.loading;
  if (context.progress != nullptr) loading.progress = &progress;
  World world =
      job.recipe.empty() ? grow_demo(job.demo_plants, loading) : grow_world(job.recipe, loading);
  if (progress.is_cancelled()) fail(ErrorKind::cancelled, "it was cancelled");
  if (!job.folder.empty()) {
    check_holds_no_edits(job);
    save_world(job.folder, world.field, world.setting);
    world.field.set_streaming({.max_bytes = UINT64_MAX});  // All of it is in memory already.
    const SharedBytes file = read_manifest(job);
    write_pieces(manifest_of(job),
                 std::array{file.bytes, as_bytes(last_line_for(as_text(file.bytes)))});
  }
  advance_job(context, 1);
  return world;
}

}  // namespace spinney
