#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "spinney/assets/camera.hpp"
#include "spinney/assets/clip.hpp"
#include "spinney/assets/instances.hpp"
#include "spinney/geometry/geometry.hpp"

namespace spinney {

namespace detail {
struct ModelData;
}

struct NamedCamera {
  std::string name;
  Camera camera;
};

/// One geometry on one node of a model.
struct ModelMesh {
  std::string node_name;
  Geometry geometry;  ///< As it is stored, before any morphing or skinning.
  DAffine model_from_node;
  std::optional<Instances> instances{};  ///< Each is relative to the node.
  /// False under a hidden node, off the first layer, and for all but the finest level of detail.
  bool is_shown = true;
};

/// What a model file holds, ready to be put into any number of scenes with `instantiate`.
/// Immutable; copies share their memory.
class Model {
 public:
  [[nodiscard]] std::size_t material_count() const;
  [[nodiscard]] std::size_t texture_count() const;
  [[nodiscard]] std::size_t light_count() const;

  /// In the order of its nodes, sharing their memory with the model. For its triangles as they are
  /// posed, in one geometry, take the meshes of `to_static`.
  [[nodiscard]] std::vector<ModelMesh> meshes() const;

  /// In the file's order. The views live as long as any copy of this model.
  [[nodiscard]] std::span<const NamedCamera> cameras() const;
  [[nodiscard]] std::span<const Clip> clips() const;
  /// The names of what `LoadOptions` can choose from.
  [[nodiscard]] std::span<const std::string> scenes() const;
  [[nodiscard]] std::span<const std::string> variants() const;

  /// The other files that were read for it.
  [[nodiscard]] std::span<const std::filesystem::path> side_files() const;
  /// The names that its file gives for side files, whether they were found or not.
  [[nodiscard]] std::span<const std::string> side_file_names() const;

  /// The credit that its file asks for. Empty if it gives none.
  [[nodiscard]] std::string_view copyright() const;

  /// What suits its own lights in its rest pose: 1, unless they are in real units and would burn
  /// the picture out. Rendering uses it by default; see `exposure_of`.
  [[nodiscard]] float exposure() const;

  /// Whether its file or `LoadOptions::up` said which way is up, so that it stands along +y. If
  /// not, as for OBJ, PLY, STL and OFF, it has the file's own axes.
  [[nodiscard]] bool states_up() const;

  /// Whether it was read from the cache, rather than imported.
  [[nodiscard]] bool is_from_cache() const;

  /// What was repaired or left out, a line each.
  [[nodiscard]] std::span<const std::string> warnings() const;

 private:
  friend struct detail::ModelData;
  Model() = default;

  std::shared_ptr<const detail::ModelData> data_;
};

/// The model as it looks without animation, as one mesh on one node: a group for each material, and
/// vertices in the order that the faces use them. Lines and points each make one more mesh.
/// Cameras, lights, clips, what is hidden and all but the finest levels of detail are left out.
[[nodiscard]] Model to_static(const Model& model);

/// The model in left-handed coordinates, for programs that hand its data to such an engine, or back
/// again. x is mirrored everywhere, winding is swapped, UVs are untouched, and cameras and lights
/// are turned half a turn to look along +z. Spinney itself draws such a model as its mirror image.
[[nodiscard]] Model with_other_handedness(const Model& model);

}  // namespace spinney
