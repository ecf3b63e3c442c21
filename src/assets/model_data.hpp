#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "assets/material_maps.hpp"
#include "spinney/assets/geometry.hpp"
#include "spinney/assets/instances.hpp"
#include "spinney/assets/light.hpp"
#include "spinney/assets/model.hpp"
#include "spinney/assets/texture.hpp"

namespace spinney {

/// What a `Model` holds. Parts name each other by index, since ids exist only in a store.
struct ModelData {
  using OptionalIndex = std::optional<std::size_t>;

  struct Surface {
    Material material;  ///< Its texture ids are empty.
    std::array<OptionalIndex, map_slot_count> textures{};
  };

  struct Part {
    std::size_t geometry = 0;
    OptionalIndex surface{};                      ///< Without one, `default_material`.
    std::vector<OptionalIndex> group_surfaces{};  ///< If there are any, a list in its place.
  };

  struct Skin {
    std::vector<std::size_t> joints{};  ///< Into `nodes`.
    std::vector<Affine> inverse_binds{};
  };

  struct NamedLight {
    std::string name;
    Light light;
  };

  struct Node {
    std::string name{};
    Transform transform{};
    OptionalIndex parent{};  ///< Always an earlier node.
    OptionalIndex mesh{};
    std::optional<Instances> instances{};
    OptionalIndex camera{};
    OptionalIndex light{};
    OptionalIndex skin{};
    std::vector<float> morph_weights{};  ///< As many as each geometry of its mesh has targets.
  };

  std::vector<Geometry> geometries;
  std::vector<Texture> textures;
  std::vector<Surface> surfaces;
  Material default_material;
  std::vector<std::vector<Part>> meshes;
  std::vector<Node> nodes;
  std::vector<NamedCamera> cameras;
  std::vector<NamedLight> lights;
  std::vector<Skin> skins;
  std::vector<Clip> clips;
  std::vector<std::string> scenes;
  std::vector<std::string> variants;
  bool is_left_handed = false;
  /// Its file did not say which way is up, or how long a unit is. The first node is then above all
  /// others, and is there to carry them.
  bool lacks_units = false;
  std::vector<std::string> warnings;

  // These tell of one load, and are not stored with the model.
  std::string name;
  std::vector<std::string> warning_lines;  ///< Each once, and naming the file.
  bool is_from_cache = false;
  std::vector<std::filesystem::path> side_files;

  [[nodiscard]] static Model seal(ModelData data);
  [[nodiscard]] static const ModelData& of(const Model& model) { return *model.data_; }
};

}  // namespace spinney
