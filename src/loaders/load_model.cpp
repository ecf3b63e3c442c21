#include "spinney/loaders/load_model.hpp"

#include <set>

#include "core/fail.hpp"
#include "core/mapped_file.hpp"
#include "core/parallel.hpp"
#include "loaders/gltf.hpp"

namespace spinney {
namespace {

/// Each warning once, as a line that names the file.
std::vector<std::string> tidied(const std::vector<std::string>& warnings, std::string_view file) {
  constexpr std::size_t most_lines = 50;
  std::set<std::string_view> seen;
  std::vector<std::string> lines;
  for (const std::string& warning : warnings) {
    if (seen.insert(warning).second && lines.size() < most_lines) {
      lines.push_back(one_line(fmt::format("{}: {}", file, warning)));
    }
  }
  if (seen.size() > most_lines) {
    lines.push_back(
        one_line(fmt::format("{}: and {} more warnings", file, seen.size() - most_lines)));
  }
  return lines;
}

}  // namespace

Model load_model(const ModelBytes& file, const LoadOptions& options) {
  ModelData data;
  Workers workers(options.threads);
  workers.run([&] {
    data = with_place(
        file.name, [&] { return gltf::read_model(file.bytes, UriReader(file.folder), options); });
  });
  if (data.geometries.empty()) data.warnings.emplace_back("there is nothing to draw");
  data.name = std::filesystem::path(file.name).stem().string();
  data.warnings = tidied(data.warnings, file.name);
  Model model = ModelData::seal(std::move(data));
  if (options.left_handed) workers.run([&] { model = with_other_handedness(model); });
  return model;
}

Model load_model(const std::filesystem::path& path, const LoadOptions& options) {
  const SharedBytes content = with_place(path.string(), [&] { return map_file(path); });
  return load_model(ModelBytes{content.bytes, path.string(), path.parent_path()}, options);
}

}  // namespace spinney
