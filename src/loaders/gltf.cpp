#include "loaders/gltf.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/ext/vector_float1.hpp>

#include "loaders/gltf_accessor.hpp"
#include "loaders/gltf_container.hpp"
#include "loaders/gltf_parts.hpp"

namespace spinney::gltf {
namespace {

constexpr std::array<std::string_view, 7> supported_extensions = {
    "EXT_mesh_gpu_instancing", "EXT_texture_webp",
    "KHR_lights_punctual",     "KHR_materials_emissive_strength",
    "KHR_materials_unlit",     "KHR_mesh_quantization",
    "KHR_texture_transform"};

void check_version(const Json& root) {
  if (!root["asset"]) fail("this is JSON, but not a glTF model: it has no \"asset\"");
  const Json& given = root["asset"]["version"];
  const std::string version =
      given.is_number() ? fmt::format("{}", given.number()) : std::string(given.text_or("2"));
  if (version != "2" && !version.starts_with("2.")) {
    fail("this is glTF version {}, and only 2.0 is read", version);
  }
  if (const std::string_view least = root["asset"]["minVersion"].text_or("2.0"); least > "2.0") {
    fail("it needs glTF version {}, and only 2.0 is read", least);
  }
}

/// Separated by commas.
std::string unsupported_of(const Json& extensions) {
  std::string names;
  for (const Json& name : extensions.items()) {
    if (std::ranges::find(supported_extensions, name.text()) != supported_extensions.end()) {
      continue;
    }
    names += fmt::format("{}{}", names.empty() ? "" : ", ", name.text());
  }
  return names;
}

void check_extensions(const Json& root, Warnings& warnings) {
  if (const std::string names = unsupported_of(root["extensionsRequired"]); !names.empty()) {
    fail("it requires an extension that is not supported: {}", names);
  }
  if (const std::string names = unsupported_of(root["extensionsUsed"]); !names.empty()) {
    warnings.push_back("optional extensions that are not supported are ignored: " + names);
  }
}

void warn_of_deformation(const Json& root, Warnings& warnings) {
  const auto has_weights = [](const Json& owner) {
    return std::ranges::any_of(owner["weights"].items(),
                               [](const Json& weight) { return weight.number() != 0; });
  };
  if (!root["skins"].items().empty()) {
    warnings.emplace_back("skins are not supported, so skinned meshes are drawn unposed");
  }
  if (std::ranges::any_of(root["meshes"].items(), has_weights) ||
      std::ranges::any_of(root["nodes"].items(), has_weights)) {
    warnings.emplace_back("morph targets are not supported, so their default weights are ignored");
  }
}

ClipInfo read_clip(const File& file, const Json& animation) {
  ClipInfo clip{animation.name()};
  for (const Json& sampler : animation["samplers"].items()) {
    const Accessor times(file, sampler.required("input"), 1, 1);
    if (times.count() == 0) continue;
    const std::array last = {static_cast<std::uint32_t>(times.count() - 1)};
    const double end = times.vectors<glm::vec1>(last)[0].x;
    if (!std::isfinite(end)) sampler.fail("its last key time is not finite");
    clip.seconds = std::max(clip.seconds, end);
  }
  return clip;
}

}  // namespace

ModelData read_model(Bytes bytes, const UriReader& uris) {
  std::string converted_text;
  const Container container = open_container(bytes, converted_text);
  const JsonDocument document(container.json);
  const Json& root = document.root();
  ModelData model;
  check_version(root);
  check_extensions(root, model.warnings);
  warn_of_deformation(root, model.warnings);

  const File file(root, container.binary, uris, model.warnings);
  read_cameras_and_lights(file, model);
  read_nodes(file, model);
  read_textures(file, read_materials(file, model), model);
  read_meshes(file, model);
  for (const Json& animation : root["animations"].items()) {
    model.clips.push_back(read_clip(file, animation));
  }
  model.side_files = uris.files_read();
  return model;
}

}  // namespace spinney::gltf
