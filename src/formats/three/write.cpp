#include <algorithm>

#include "assets/plain_model.hpp"
#include "core/digest.hpp"
#include "core/fail.hpp"
#include "core/srgb.hpp"
#include "formats/common/write_extras.hpp"
#include "formats/three/writer.hpp"
#include "spinney/core/version.hpp"

namespace spinney::three::writer {

Document::Document(const ModelData& written, Export& target)
    : model(written),
      output(target),
      pictures(written),
      fingerprint_(digest_of(as_bytes(target.stem))) {
  for (const Geometry& geometry : model.geometries) {
    fingerprint_ = 31 * fingerprint_ + digest_of(std::as_bytes(geometry.positions()));
  }
}

std::string Document::uuid_of(Kind kind, std::size_t number) const {
  return fmt::format("{:08x}-{:04x}-4{:03x}-8{:03x}-{:012x}", fingerprint_ >> 32,
                     fingerprint_ >> 16 & 0xffff, fingerprint_ & 0xfff, static_cast<int>(kind),
                     number);
}

JsonText Document::user_data_of(Annotated kind, std::size_t index, const JsonText& own) {
  return with_users_extras(as_extras(own), model.annotations.of(kind, index).extras, output);
}

std::string Document::add(JsonArray& list, JsonObject element) {
  std::string uuid = new_uuid();
  element.add("uuid", uuid);
  list.add(element);
  return uuid;
}

std::uint32_t to_hex(const Color& color) {
  const Color shown = clamped(color);
  return std::uint32_t{srgb_level(shown.red)} << 16 | std::uint32_t{srgb_level(shown.green)} << 8 |
         srgb_level(shown.blue);
}

namespace {

/// three.js instances and batches nothing but triangles.
void split_lines_and_points(ModelData& model, Export& output) {
  const auto is_thin = [&](ModelData::OptionalIndex geometry) {
    return geometry && model.geometries[*geometry].topology() != Topology::triangles;
  };
  for (std::size_t i = 0; i < model.nodes.size(); ++i) {
    if (const ModelData::OptionalIndex batch = model.nodes[i].batch;
        batch && std::ranges::any_of(model.batches[*batch].slots, is_thin,
                                     &ModelData::Batch::Slot::geometry)) {
      split_batch(model, i);
    }
    const ModelData::Node& node = model.nodes[i];
    if (node.instances && node.mesh &&
        std::ranges::any_of(model.meshes[*node.mesh], is_thin, &ModelData::Part::geometry)) {
      output.lacks("instanced lines or points, so each becomes an object");
      split_instances(model, i);
    }
  }
}

/// A model without shadow flags casts and receives everywhere, once shadows are turned on.
void settle_shadow_flags(ModelData& model) {
  if (model.has_shadow_flags) return;
  for (ModelData::Node& node : model.nodes) {
    node.flags.cast_shadow = node.flags.receive_shadow = true;
  }
  for (ModelData::NamedLight& named : model.lights) {
    named.light.cast_shadow =
        named.light.type <= LightType::spot || named.light.type == LightType::rectangle;
  }
}

}  // namespace

void write_scene_json(ModelData model, Export& output) {
  output.format = "Scene JSON";
  split_lines_and_points(model, output);
  settle_shadow_flags(model);
  Document document(model, output);
  output.lacks_extras_of(model,
                         {Annotated::asset, Annotated::file, Annotated::texture, Annotated::skin});
  MeshObjects meshes;
  JsonObject scene = {{"uuid", document.new_uuid()},
                      {"type", "Scene"},
                      {"name", unless(model.annotations.of(Annotated::scene).name, "")},
                      {"userData", document.user_data_of(Annotated::scene, 0)},
                      {"children", write_objects(document, meshes)}};
  if (model.fog) scene.add("fog", fog_of(*model.fog, to_hex(model.fog->color)));

  JsonArray animations;
  JsonArray listed;
  for (const Clip& clip : model.clips) {
    if (!clip.pointers.empty()) {
      output.lacks("channels of KHR_animation_pointer, so they are left out");
    }
    JsonObject json = write_clip(clip, meshes, document);
    // three.js keeps a clip's as text.
    json.add("userData", unless(document.user_data_of(Annotated::clip, listed.size()).text(), ""));
    listed.add(document.add(animations, json));
  }
  scene.add("animations", listed);
  std::size_t number = 0;
  for (const std::string& png : document.pictures.encode()) {
    document.images.add(JsonObject{{"uuid", document.uuid_of(Document::Kind::image, number++)},
                                   {"url", to_data_uri(png)}});
  }

  JsonObject root = {{"metadata", JsonObject{{"version", 4.7},
                                             {"type", "Object"},
                                             {"copyright", unless(model.annotations.copyright, "")},
                                             {"generator", fmt::format("Spinney {}", version())}}}};
  root.add("object", scene);
  root.add("materials", document.materials);
  root.add("textures", document.textures);
  root.add("skeletons", document.skeletons);
  root.add("animations", animations);
  root.add("geometries", document.geometries);
  root.add("images", document.images);
  output.content = root.text() + '\n';
}

}  // namespace spinney::three::writer
