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
    OptionalIndex surface{};  ///< Without one, `default_material`.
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
  };

  std::string name;
  std::vector<Geometry> geometries;
  std::vector<Texture> textures;
  std::vector<Surface> surfaces;
  Material default_material;
  std::vector<std::vector<Part>> meshes;
  std::vector<Node> nodes;
  std::vector<NamedCamera> cameras;
  std::vector<NamedLight> lights;
  std::vector<ClipInfo> clips;
  std::vector<std::string> warnings;
  std::vector<std::filesystem::path> side_files;

  [[nodiscard]] static Model seal(ModelData data);
  [[nodiscard]] static const ModelData& of(const Model& model) { return *model.data_; }
};

}  // namespace spinney
