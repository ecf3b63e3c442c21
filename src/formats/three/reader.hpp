#pragma once

#include <map>

#include "assets/model_data.hpp"
#include "formats/common/budget.hpp"
#include "formats/common/json.hpp"
#include "formats/common/uris.hpp"

// The steps that turn Scene JSON into a model.

namespace spinney::three {

using OptionalIndex = ModelData::OptionalIndex;

/// One of the top-level lists, whose elements name each other by `uuid`.
class Library {
 public:
  Library(const Json& root, std::string_view name);

  /// Throws for a uuid that is not in the list.
  [[nodiscard]] const Json& find(const Json& uuid) const;

 private:
  std::string_view name_;
  std::map<std::string_view, const Json*> elements_;
};

/// A file on its way to a model.
struct ReadContext {
  const Json& root;
  const UriReader& uris;
  LoadLimits limits;
  /// So that a small file cannot take gigabytes by the parameters of a shape.
  double max_shape_vertices = 0;
  Budget budget{limits};
  Library geometries{root, "geometries"};
  Library materials{root, "materials"};
  Library textures{root, "textures"};
  Library images{root, "images"};
  Library skeletons{root, "skeletons"};
  ModelData model{};

  void warn(const Json& place, std::string_view text) {
    model.warnings.push_back(place.message("{}", text));
  }
};

/// A column-major array of 16 numbers. An absent one is the identity.
[[nodiscard]] DAffine read_matrix(const Json& json);

/// Pictures to decode and join into textures (read_textures.cpp).
class TextureList {
 public:
  /// Which channels of a second picture are taken.
  enum class Merge : std::uint8_t { none, green_as_alpha, blue };

  explicit TextureList(ReadContext& reading) : reading_(reading) {}

  /// Gives the surface a map from the textures that these name. Either may be absent.
  void add(ModelData::Surface& surface, MapSlot slot, const Json& first, const Json& second,
           Merge merge);
  /// Fills the model's `textures`, and points its surfaces at them.
  void finish();

 private:
  struct Recipe {
    const Json* first;
    const Json* second;
    Merge merge;
    ColorSpace space;

    auto operator<=>(const Recipe&) const = default;
  };

  [[nodiscard]] Texture make(const Recipe& recipe, std::vector<std::string>& warnings) const;

  ReadContext& reading_;
  std::vector<Recipe> recipes_;
  std::map<Recipe, std::size_t> numbers_;
};

/// What a material asks of the geometries that wear it.
struct GeometryNeeds {
  bool has_colors = false;
  bool is_flat = false;
  OptionalIndex normal_mapped_surface{};
  bool flips_given_bitangents = false;
  bool flips_made_bitangents = false;

  auto operator<=>(const GeometryNeeds&) const = default;
};

struct Look {
  std::size_t surface = 0;
  bool is_visible = true;
  GeometryNeeds needs{};
};

/// Adds a surface for the material (write_materials.cpp).
[[nodiscard]] Look read_material(const Json& json, ReadContext& reading, TextureList& textures);

/// The arrays of a `BufferGeometry`, with v turned over (write_buffers.cpp).
[[nodiscard]] GeometryData read_buffers(const Json& data);
[[nodiscard]] std::size_t morph_target_count(const Json& geometry);

/// A geometry that is given by its parameters, or nothing for a kind that is unknown
/// (read_shapes.cpp).
[[nodiscard]] std::optional<GeometryData> read_shape(const Json& json, ReadContext& reading,
                                                     Budget& budget);

enum class Mode : std::uint8_t { triangles, segments, strip, loop, points };

/// One geometry of ours. A geometry of three.js's leaves these choices to objects and materials.
struct Form {
  const Json* geometry = nullptr;
  Mode mode = Mode::triangles;
  GeometryNeeds needs{};
  std::vector<bool> list_entries{};  ///< If there are any, only the groups that name these stay.
  const Json* batch_range = nullptr;

  auto operator<=>(const Form&) const = default;
};

/// Fills the model's `geometries`, in order (read_geometries.cpp).
void make_geometries(std::span<const Form> forms, ReadContext& reading);

/// Gives nodes their meshes, instances and batches (write_meshes.cpp).
class MeshReader {
 public:
  explicit MeshReader(ReadContext& reading) : reading_(reading), textures_(reading) {}

  void read(const Json& object, Mode mode, ModelData::Node& node);
  void read_batch(const Json& object, ModelData::Node& node);
  /// For a file that is nothing but a geometry.
  void read_bare(const Json& geometry, ModelData::Node& node);
  /// Makes the geometries and the textures.
  void finish();

 private:
  [[nodiscard]] Look look_of(const Json& uuid);
  [[nodiscard]] std::size_t number_of(const Form& form);
  [[nodiscard]] std::vector<ModelData::Part> read_list(const Json& list, Form form);
  [[nodiscard]] Instances read_instances(const Json& object, std::size_t morph_targets);
  [[nodiscard]] std::span<const double> numbers_of_texture(const Json& texture,
                                                           std::size_t least) const;

  ReadContext& reading_;
  TextureList textures_;
  std::map<const Json*, Look> looks_;
  std::vector<Form> forms_;
  std::map<Form, std::size_t> form_numbers_;
};

/// The model's nodes that stand for objects. Those with equal names are in the file's order.
struct NodeNames {
  std::map<std::size_t, const Json*> objects;
  std::map<std::string_view, std::size_t> by_uuid;
  std::multimap<std::string, std::size_t, std::less<>> by_name;
  std::multimap<std::string_view, std::size_t> by_clip;  ///< The uuid of one that the object lists.
};

/// Fills `nodes`, and all that they hold (write_objects.cpp).
[[nodiscard]] NodeNames read_objects(const Json& object, ReadContext& reading, MeshReader& meshes);

/// These throw for a faulty one (read_cameras_and_lights.cpp).
[[nodiscard]] Camera read_camera(const Json& object);
[[nodiscard]] Light read_light(const Json& object, LightType type, Falloff falloff);

/// Fills `clips`, once the geometries are made (write_clips.cpp).
void read_clips(const NodeNames& names, ReadContext& reading);

}  // namespace spinney::three
