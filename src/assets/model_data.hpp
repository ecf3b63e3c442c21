#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "assets/annotations.hpp"
#include "assets/material_maps.hpp"
#include "assets/robot_joint.hpp"
#include "assets/side_file_list.hpp"
#include "core/function_ref.hpp"
#include "geometry/cooked_geometry.hpp"
#include "spinney/assets/fog.hpp"
#include "spinney/assets/instances.hpp"
#include "spinney/assets/light.hpp"
#include "spinney/assets/model.hpp"
#include "spinney/assets/texture.hpp"
#include "spinney/geometry/geometry.hpp"

namespace spinney {

using detail::ModelData;

/// What a `Model` holds. Parts name each other by index, since ids exist only in a store.
struct detail::ModelData {
  using OptionalIndex = std::optional<std::size_t>;

  struct Surface {
    Material material;  ///< Its texture ids are empty.
    std::array<OptionalIndex, map_slot_count> textures{};
  };

  struct Part {
    std::size_t geometry = 0;
    OptionalIndex surface{};                      ///< Without one, `default_material`.
    std::vector<OptionalIndex> group_surfaces{};  ///< If there are any, a list in its place.
    std::string extras{};                         ///< As in `Annotation`.

    /// Visits each run of its geometry that is drawn, with the surface that it wears.
    void for_each_run(const CookedGeometry& cooked,
                      FunctionRef<void(OptionalIndex, PrimitiveRange)> visit) const;
  };

  struct Skin {
    std::vector<std::size_t> joints{};  ///< Into `nodes`.
    std::vector<Affine> inverse_binds{};
  };

  struct NamedLight {
    std::string name;
    Light light;
  };

  /// As `BatchedMesh` has it.
  struct Batch {
    struct Range {
      std::size_t geometry = 0;
      std::size_t reserved_vertices = 0;
      std::size_t reserved_indices = 0;
    };
    struct Slot {
      OptionalIndex geometry{};  ///< None if the instance is deleted.
      bool is_visible = true;
      Affine matrix{1};
      Color color{1, 1, 1};
    };
    OptionalIndex surface{};
    std::vector<Range> ranges{};
    std::vector<Slot> slots{};
    std::optional<std::size_t> max_instances{};
    std::optional<std::size_t> max_vertices{};
    std::optional<std::size_t> max_indices{};
    bool culls_each_instance = true;
  };

  struct Level {
    std::size_t node = 0;  ///< A child of the node that has the levels.
    Length distance{};
    double hysteresis = 0;
  };

  /// How a node's content takes part in a picture.
  struct Flags {
    std::uint32_t layers = 1;
    int render_order = 0;
    bool frustum_culled = true;
    bool cast_shadow = false;
    bool receive_shadow = false;

    bool operator==(const Flags&) const = default;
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
    Flags flags{};
    bool is_visible = true;
    OptionalIndex batch{};
    OptionalIndex light_target{};
    std::vector<Level> levels{};  ///< In order of distance.
    bool updates_levels = true;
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
  std::vector<Batch> batches;
  std::vector<RobotJoint> joints;
  std::optional<Fog> fog;
  std::vector<std::string> scenes;
  std::vector<std::string> variants;
  bool is_left_handed = false;
  bool has_shadow_flags = false;  ///< If not, those of its nodes and lights mean nothing.
  /// Its file did not say which way is up, or how long a unit is. The first node is then above all
  /// others, and is there to carry them.
  bool lacks_units = false;
  bool lacks_up = false;  ///< It no longer `lacks_units`, but nothing has said which way is up.
  std::vector<std::string> warnings;
  Annotations annotations;

  // These tell of one load, and are not stored with the model.
  std::string name;
  std::vector<std::string> warning_lines;  ///< Each once, and naming the file.
  bool is_from_cache = false;
  SideFileList side_files;
  float exposure = 1;

  /// Adds a node for the matrix, or two if it shears. Returns the one that has its whole effect.
  std::size_t add_node(const std::string& node_name, const DAffine& matrix, OptionalIndex parent);
  [[nodiscard]] const Material& material_of(OptionalIndex surface) const {
    return surface ? surfaces[*surface].material : default_material;
  }
  /// In step with `nodes`.
  [[nodiscard]] std::vector<DAffine> world_matrices() const;

  [[nodiscard]] static Model seal(ModelData data);
  [[nodiscard]] static const ModelData& of(const Model& model) { return *model.data_; }
};

}  // namespace spinney
