#include "spinney/formats/load_effect.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include "core/choose.hpp"
#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "formats/common/budget.hpp"
#include "formats/common/warning_lines.hpp"
#include "formats/effekseer/reader.hpp"
#include "formats/effekseer/tree.hpp"

namespace spinney {
namespace {

using efk::Element;

/// Such as 1.53 for "1.53c". The first versions do not say.
double version_of(Element project) {
  const std::string_view text = project["ToolVersion"].text();
  double version = 0;
  std::from_chars(text.data(), text.data() + text.size(), version);
  return version;
}

/// Adds them to `emitters` with only their parents and children set, and returns their elements.
std::vector<Element> find_emitters(Element root, std::vector<particles::Emitter>& emitters) {
  std::vector<Element> nodes;
  std::vector<std::pair<Element, std::uint32_t>> waiting = {{root, 0}};
  while (!waiting.empty()) {
    const auto [node, parent] = waiting.back();
    waiting.pop_back();
    const auto number = static_cast<std::uint32_t>(nodes.size());
    if (number > EffectData::max_emitters) {
      fail(ErrorKind::limit, "it has more emitters than the limit of {}", EffectData::max_emitters);
    }
    nodes.push_back(node);
    emitters.emplace_back().parent = parent;
    if (number > 0) emitters[parent].children.push_back(number);
    const std::ptrdiff_t first = std::ssize(waiting);
    for (const pugi::xml_node child : node["Children"].node().children("Node")) {
      waiting.emplace_back(Element(child), number);
    }
    std::reverse(waiting.begin() + first, waiting.end());
  }
  return nodes;
}

/// One line for each thing, however many emitters use it.
std::vector<std::string> warnings_of_unplayed(std::span<const Element> nodes, double version) {
  std::map<std::string_view, std::vector<Element>> users;
  for (const Element node : nodes) {
    for (const std::string_view thing : efk::unplayed_in(node, version)) {
      users[thing].push_back(node);
    }
  }
  std::vector<std::string> warnings;
  warnings.reserve(users.size());
  for (const auto& [thing, all] : users) {
    const std::string_view name = all[0]["Name"].text();
    warnings.push_back(
        fmt::format("{}{}{}: {}", all[0].place(), name.empty() ? "" : fmt::format(" \"{}\"", name),
                    all.size() > 1 ? fmt::format(" and {} more", all.size() - 1) : "", thing));
  }
  return warnings;
}

EffectData read_effect(const ModelBytes& file, const LoadOptions& options) {
  check_file_size(file.bytes.size(), options.limits.file_bytes);
  const pugi::xml_document tree = efk::read_tree(file.bytes, options.limits.nesting);
  const Element project(tree.child("EffekseerProject"));
  if (!project["Root"]) fail("this is not an effect: it has no EffekseerProject with a Root");
  if (options.scene) choose(*options.scene, {}, "scene");
  if (options.variant) choose(*options.variant, {}, "variant");
  const double version = version_of(project);
  EffectData effect;
  effect.length =
      frames(project["EndFrame"].whole(120, 1, static_cast<int>(limits::effect_time.in_frames())));
  effect.target = efk::read_numbers(project["Behavior/TargetLocation"], efk::triple);

  const std::vector<Element> nodes = find_emitters(project["Root"], effect.emitters);
  std::vector<efk::Dependencies> needs(nodes.size());
  for (std::size_t i = 1; i < nodes.size(); ++i) {
    effect.emitters[i].schedule = efk::read_schedule(nodes[i]);
    effect.emitters[i].motion = efk::read_motion(nodes[i], version);
    effect.emitters[i].appearance = efk::read_appearance(nodes[i], version, needs[i]);
  }
  effect.warnings = warnings_of_unplayed(std::span(nodes).subspan(1), version);
  if (nodes.size() == 1) effect.warnings.emplace_back("there is nothing to draw");
  efk::read_side_files(needs, UriReader(file, options), options.limits, effect);
  effect.warnings = warning_lines(effect.warnings, file.name);
  return effect;
}

}  // namespace

EffectModel load_effect(const ModelBytes& file, const LoadOptions& options) {
  EffectData effect;
  run_load(file.name, options, [&] { effect = read_effect(file, options); });
  return EffectData::seal(std::move(effect));
}

EffectModel load_effect(const std::filesystem::path& path, const LoadOptions& options) {
  EffectData effect;
  run_load(path.string(), options, [&] {
    const SharedBytes content = read_file(path, options.limits.file_bytes);
    effect = read_effect({content.bytes, path.string(), folder_of_model(path)}, options);
  });
  return EffectData::seal(std::move(effect));
}

bool looks_like_effect(const std::filesystem::path& path) {
  const std::string extension = to_lower(path.extension().string());
  return extension == ".efkefc" || extension == ".efkproj" || extension == ".efk";
}

}  // namespace spinney
