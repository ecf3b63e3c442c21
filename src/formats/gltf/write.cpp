#include <array>

#include "core/fail.hpp"
#include "core/percent_encoding.hpp"
#include "formats/gltf/writer.hpp"
#include "spinney/core/version.hpp"

namespace spinney::gltf::writer {
namespace {

JsonArray write_images(Document& document, bool are_embedded) {
  JsonArray images;
  for (std::string& png : document.pictures.encode()) {
    const std::size_t texture = document.pictures.texture_of(images.size());
    JsonObject image = {{"name", document.name_of(Annotated::texture, texture)},
                        {"extras", document.extras_of(Annotated::texture, texture)}};
    if (are_embedded) {
      image.add("mimeType", "image/png");
      image.add("bufferView", document.add_view(as_bytes(png)));
    } else {
      const std::string ending = fmt::format("_gltf_{}.png", images.size());
      image.add("uri", percent_encoded(document.output.add_side_file(ending, std::move(png))));
    }
    images.add(image);
  }
  return images;
}

/// Returns the JSON, and leaves the binary data in the document.
std::string write_json(Document& document, bool is_one_file) {
  JsonObject root = {
      {"asset", JsonObject{{"version", "2.0"},
                           {"generator", fmt::format("Spinney {}", version())},
                           {"copyright", unless(document.model.annotations.copyright, "")},
                           {"extras", document.extras_of(Annotated::asset, 0)}}},
      {"extras", document.extras_of(Annotated::file, 0)}};
  write_materials(document, root);
  const std::vector<ModelData::OptionalIndex> meshes = write_meshes(document, root);
  write_nodes(document, meshes, root);
  write_clips(document, meshes, root);
  root.add("images", write_images(document, is_one_file));
  root.add("accessors", document.accessors);
  root.add("bufferViews", document.views);

  JsonArray buffers;
  if (!document.buffer.empty()) {
    JsonObject buffer = {{"byteLength", document.buffer.size()}};
    if (!is_one_file) {
      buffer.add("uri", percent_encoded(
                            document.output.add_side_file(".bin", std::move(document.buffer))));
    }
    buffers.add(buffer);
  }
  root.add("buffers", buffers);

  JsonArray used;
  JsonArray required;
  for (const std::string_view name : document.extensions_used) {
    used.add(name);
    if (name == "EXT_mesh_gpu_instancing") required.add(name);
  }
  root.add("extensionsUsed", used);
  root.add("extensionsRequired", required);
  return root.text();
}

void append_word(std::size_t value, std::string& file) {
  if (value > UINT32_MAX) {
    fail(ErrorKind::limit, "a GLB file holds at most 4 GiB; write .gltf instead");
  }
  const std::array word = {static_cast<std::uint32_t>(value)};
  file += as_text(std::as_bytes(std::span(word)));
}

void append_chunk(std::string_view type, std::string_view content, std::string& file) {
  append_word(content.size(), file);
  (file += type) += content;
}

}  // namespace

void write_gltf(ModelData model, Export& output) {
  prepare(model, output);
  Document document(model, output);
  output.content = write_json(document, false) + '\n';
}

void write_glb(ModelData model, Export& output) {
  constexpr std::size_t file_header = 12;
  constexpr std::size_t chunk_header = 8;
  prepare(model, output);
  Document document(model, output);
  std::string json = write_json(document, true);
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const std::string& binary = document.buffer;

  std::string& file = output.content = "glTF";
  append_word(2, file);
  append_word(file_header + chunk_header + json.size() +
                  (binary.empty() ? 0 : chunk_header + binary.size()),
              file);
  append_chunk("JSON", json, file);
  if (!binary.empty()) append_chunk({"BIN\0", 4}, binary, file);
}

}  // namespace spinney::gltf::writer
