#include "formats/gltf/read.hpp"

#include <algorithm>
#include <array>

#include "core/choose.hpp"
#include "core/load_guard.hpp"
#include "core/parallel.hpp"
#include "formats/gltf/container.hpp"
#include "formats/gltf/reader.hpp"

namespace spinney::gltf {
namespace {

constexpr auto supported_extensions = std::to_array<std::string_view>({
    "EXT_mesh_gpu_instancing",    "EXT_meshopt_compression",
    "EXT_texture_avif",           "EXT_texture_webp",
    "KHR_draco_mesh_compression", "KHR_lights_punctual",
    "KHR_materials_clearcoat",    "KHR_materials_emissive_strength",
    "KHR_materials_ior",          "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",        "KHR_materials_specular",
    "KHR_materials_transmission", "KHR_materials_unlit",
    "KHR_materials_variants",     "KHR_materials_volume",
    "KHR_mesh_quantization",      "KHR_texture_basisu",
    "KHR_texture_transform",      "KHR_node_visibility",
    "KHR_materials_anisotropy",   "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",   "KHR_materials_iridescence",
    "KHR_animation_pointer",
});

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

std::vector<std::string> names_of(const Json& list) {
  std::vector<std::string> names;
  for (const Json& item : list.items()) names.push_back(item.name());
  return names;
}

ModelData::OptionalIndex find_choice(const std::optional<NameOrIndex>& choice,
                                     std::span<const std::string> names, std::string_view noun) {
  return choice ? std::optional(choose(*choice, names, noun)) : std::nullopt;
}

void with_document(Bytes bytes, const LoadLimits& limits,
                   FunctionRef<void(const Json& root, std::optional<Bytes> binary)> use) {
  std::string converted_text;
  const Container container = open_container(bytes, converted_text);
  const JsonDocument document(container.json, {limits.nesting});
  check_version(document.root());
  use(document.root(), container.binary);
}

/// A picture is decoded by one thread, so the others cook meshes meanwhile. A mesh therefore gets
/// tangents even if its normal map turns out to be unreadable.
void read_assets(const File& file, const NodeNumbers& numbers, ModelData::OptionalIndex variant,
                 bool smooth_normals, ModelData& model) {
  const std::vector<TextureRequest> requests = read_materials(file, model);
  Warnings& warnings = model.warnings;
  const std::ptrdiff_t before_meshes = std::ssize(warnings);
  std::vector<TextureOutcome> textures;
  parallel_for(2, [&](std::size_t step) {
    if (step == 0) {
      textures = read_textures(file, requests);
    } else {
      read_meshes(file, variant, smooth_normals, requests.empty() ? 0.9 : 0.5, model);
    }
  });
  const std::ptrdiff_t after_meshes = std::ssize(warnings);
  adopt_textures(textures, model);
  read_clips(file, numbers, model);  // They can move only the textures that were read.
  // The warnings of meshes go last.
  std::rotate(warnings.begin() + before_meshes, warnings.begin() + after_meshes, warnings.end());
}

}  // namespace

ModelData read_model(Bytes bytes, const UriReader& uris, const LoadOptions& options) {
  ModelData model;
  with_document(bytes, options.limits, [&](const Json& root, std::optional<Bytes> binary) {
    check_extensions(root, model.warnings);
    model.scenes = names_of(root["scenes"]);
    model.variants = names_of(root.extension("KHR_materials_variants")["variants"]);
    const ModelData::OptionalIndex scene = find_choice(options.scene, model.scenes, "scene");
    const ModelData::OptionalIndex variant =
        find_choice(options.variant, model.variants, "variant");

    const File file(root, binary, uris, options.limits, model.warnings);
    read_cameras_and_lights(file, model);
    const NodeNumbers numbers = read_nodes(file, scene, model);
    read_extras(file, scene, numbers, model);
    read_skins(file, numbers, model);
    report_progress(0.15);
    read_assets(file, numbers, variant, options.smooth_normals, model);
    read_annotations(file, scene, numbers, model);
  });
  return model;
}

void with_picture(Bytes bytes, const UriReader& uris, std::size_t index,
                  FunctionRef<void(Bytes)> use) {
  with_document(bytes, {}, [&](const Json& root, std::optional<Bytes> binary) {
    const std::span images = root["images"].items();
    if (index >= images.size()) {
      fail("there is no picture {}: the model has {}{}", index, images.size(),
           images.empty() ? "" : ", numbered from 0");
    }
    Warnings ignored;
    const File file(root, binary, uris, {}, ignored);
    images[index].with_place([&] { use(read_image(file, images[index], ignored).bytes); });
  });
}

}  // namespace spinney::gltf
