#pragma once

#include <map>
#include <set>

#include "core/bytes.hpp"
#include "formats/common/export.hpp"
#include "formats/common/export_pictures.hpp"
#include "formats/common/json_text.hpp"

// The steps that write a model as glTF.

namespace spinney::gltf::writer {

/// What a buffer view is for, in OpenGL's numbers.
enum class Use : std::uint16_t { other = 0, vertices = 34962, indices = 34963 };

/// What the steps share (write_document.cpp).
class Document {
 public:
  Document(const ModelData& written, Export& target);

  /// These return the new element's index.
  std::size_t add_view(Bytes bytes, Use use = Use::other);
  std::size_t add_floats(std::span<const float> numbers, std::size_t width, Use use,
                         bool with_bounds = false);
  std::size_t add_indices(std::span<const std::uint32_t> indices);
  std::size_t add_flags(std::span<const float> flags);
  std::size_t add_joints(std::span<const std::array<std::uint16_t, 4>> joints);

  template <glm::length_t Width>
  JsonText add_vectors(const std::vector<glm::vec<Width, float>>& vectors, Use use,
                       bool with_bounds = false) {
    if (vectors.empty()) return {};
    return add_floats({&vectors[0].x, Width * vectors.size()}, Width, use, with_bounds);
  }

  /// Adds a member to an `extensions` object, unless it is nothing, and lists the extension as
  /// used.
  void extend(JsonObject& extensions, std::string_view name, const JsonText& value);

  /// Whether a clip has a pointer into this object whose path starts so. What it leads through must
  /// then be written, even if all there is at its default.
  [[nodiscard]] bool is_animated(PointerTarget target, std::size_t index,
                                 std::string_view start) const;

  /// The `extras` of one thing: the user's, and these members of ours.
  [[nodiscard]] JsonText extras_of(Annotated kind, std::size_t index, const JsonObject& ours = {});
  [[nodiscard]] JsonText name_of(Annotated kind, std::size_t index) const {
    return unless(model.annotations.of(kind, index).name, "");
  }

  const ModelData& model;
  Export& output;
  Pictures pictures;
  std::string buffer;
  JsonArray views;
  JsonArray accessors;
  std::set<std::string_view> extensions_used;
  /// The file's lights for each of the model's.
  std::map<std::size_t, std::vector<std::size_t>> light_numbers;

 private:
  std::size_t add_accessor(Bytes bytes, Use use, int component_type, std::size_t width,
                           std::size_t count, JsonObject more = {});

  std::set<std::string> pointers_;
};

/// Says in glTF's terms whatever can be, so that nodes are then written one for one
/// (write_prepare.cpp).
void prepare(ModelData& model, Export& output);

/// Adds "materials", in step with the model's surfaces, "textures" and "samplers"
/// (write_materials.cpp).
void write_materials(Document& document, JsonObject& root);

/// Adds "meshes", and returns each node's (write_meshes.cpp).
[[nodiscard]] std::vector<ModelData::OptionalIndex> write_meshes(Document& document,
                                                                 JsonObject& root);

/// Adds "scenes", "nodes", "skins", "cameras" and the lights (write_nodes.cpp).
void write_nodes(Document& document, std::span<const ModelData::OptionalIndex> meshes,
                 JsonObject& root);

/// Adds "animations" (write_clips.cpp).
void write_clips(Document& document, std::span<const ModelData::OptionalIndex> meshes,
                 JsonObject& root);

// From a model that is checked and right-handed (write.cpp).
void write_glb(ModelData model, Export& output);
void write_gltf(ModelData model, Export& output);

}  // namespace spinney::gltf::writer
