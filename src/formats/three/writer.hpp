#pragma once

#include "formats/common/export.hpp"
#include "formats/common/export_pictures.hpp"
#include "formats/common/json_text.hpp"

// The steps that write a model as three.js Scene JSON.

namespace spinney::three::writer {

using OptionalIndex = ModelData::OptionalIndex;

/// The top-level lists, to which the steps add (three.cpp).
class Document {
 public:
  Document(const ModelData& written, Export& target);

  /// The same for the same model, and unlikely to be another's.
  enum class Kind : std::uint8_t { node, image, other };
  [[nodiscard]] std::string uuid_of(Kind kind, std::size_t number) const;
  [[nodiscard]] std::string new_uuid() { return uuid_of(Kind::other, next_number_++); }

  /// Gives the element a uuid, and returns that.
  std::string add(JsonArray& list, JsonObject element);

  /// The `userData` of one thing: the user's, and these keys of our own.
  [[nodiscard]] JsonText user_data_of(Annotated kind, std::size_t index, const JsonText& own = {});

  const ModelData& model;
  Export& output;
  Pictures pictures;
  JsonArray geometries;
  JsonArray materials;
  JsonArray textures;
  JsonArray images;  ///< Those that hold numbers. Pictures follow at the end.
  JsonArray skeletons;

 private:
  std::uint64_t fingerprint_;
  std::size_t next_number_ = 0;
};

/// three.js's colours are sRGB in one number.
[[nodiscard]] std::uint32_t to_hex(const Color& color);

/// Writes each material once for each way that it is worn (write_materials.cpp).
class MaterialWriter {
 public:
  explicit MaterialWriter(Document& document) : document_(document) {}

  const std::string& uuid_of(OptionalIndex surface, Topology topology, bool has_colors);

 private:
  [[nodiscard]] JsonObject write(OptionalIndex index, Topology topology);
  void add_maps(const ModelData::Surface& surface, bool is_lit, JsonObject& json);
  const std::string& uuid_of(std::size_t texture, const TextureMap& map);

  Document& document_;
  std::map<std::tuple<OptionalIndex, Topology, bool>, std::string> materials_;
  std::map<std::string, std::string> textures_;  ///< By their JSON.
};

/// Writes the members that make an object a mesh (write_meshes.cpp).
class MeshWriter {
 public:
  explicit MeshWriter(Document& document) : document_(document), materials_(document) {}

  [[nodiscard]] JsonObject write(const ModelData::Node& node, const ModelData::Part& part);
  [[nodiscard]] JsonObject write(const ModelData::Batch& batch);

 private:
  const std::string& uuid_of_geometry(std::size_t geometry, std::size_t mesh);
  const std::string& uuid_of_skin(std::size_t skin);
  void add_instances(const Instances& instances, JsonObject& json);

  Document& document_;
  MaterialWriter materials_;
  std::map<std::size_t, std::string> geometries_;
  std::map<std::size_t, std::string> skeletons_;
};

/// These add to the document's lists (write_buffers.cpp). A geometry comes to its draw range.
[[nodiscard]] GeometryData drawn_data_of(const Geometry& geometry);
[[nodiscard]] std::string add_geometry(GeometryData data, Document& document,
                                       JsonObject members = {});
/// A `DataTexture` of floats in one channel or four, as an object holds it.
[[nodiscard]] JsonText add_float_texture(std::span<const float> numbers, std::size_t width,
                                         std::size_t channels, Document& document);
[[nodiscard]] JsonText add_index_texture(std::size_t side, Document& document);
[[nodiscard]] JsonObject attribute_of(std::span<const float> numbers, std::size_t width);

/// For each node, the uuids of the objects that its morph weights are on.
using MeshObjects = std::vector<std::vector<std::string>>;

/// Returns the children of the scene (write_objects.cpp).
[[nodiscard]] JsonArray write_objects(Document& document, MeshObjects& meshes);

/// Without its uuid (write_clips.cpp).
[[nodiscard]] JsonObject write_clip(const Clip& clip, const MeshObjects& meshes,
                                    Document& document);

// From a model that is checked and right-handed (write.cpp).
void write_scene_json(ModelData model, Export& output);

}  // namespace spinney::three::writer
