#include "spinney/formats/save_model.hpp"

#include "assets/checks.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "formats/export_files.hpp"
#include "formats/format_table.hpp"
#include "formats/spny/spny.hpp"

namespace spinney {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> save(const fs::path& path, const Model& model) {
  const ModelData& data = ModelData::of(model);
  if (is_among_files(path, model.side_files())) {
    fail("{}: this file is one of the inputs; choose another name", path.string());
  }
  const Format& format = format_for_output(path);
  with_place(path.string(), [&] { check_model(data); });  // Or it could not be read again.
  std::set<std::string> warnings =
      write_export(path, model.side_files(), [&](Export& output) { format.write(model, output); });
  if (data.scenes.size() > 1) warnings.insert("only the scene that was loaded is written");
  if (!data.variants.empty()) {
    warnings.insert("only the material variant that was loaded is written");
  }
  if (!data.joints.empty() && format.extensions != " .spny ") {
    warnings.insert("the robot's pose is written, but only .spny keeps its joints");
  }
  for (const std::string& thing : data.annotations.omissions) {
    warnings.insert("it is written without " + thing);
  }
  std::vector<std::string> lines;
  lines.reserve(warnings.size());
  for (const std::string& warning : warnings) {
    lines.push_back(one_line(fmt::format("{}: {}", path.string(), warning)));
  }
  return lines;
}

}  // namespace

std::vector<std::byte> encode_model(const Model& model) {
  std::vector<std::byte> file;
  spny::write_model(ModelData::of(model), {}, [&](std::span<const Bytes> pieces) {
    for (const Bytes piece : pieces) file.insert(file.end(), piece.begin(), piece.end());
  });
  return file;
}

std::vector<std::string> save_model(const fs::path& path, const Model& model,
                                    const SaveOptions& options) {
  std::vector<std::string> warnings;
  Workers(options.threads).run([&] { warnings = save(path, model); });
  return warnings;
}

}  // namespace spinney
