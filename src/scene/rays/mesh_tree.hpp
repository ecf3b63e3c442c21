#pragma once

#include <cstdint>
#include <vector>

#include "core/refresh.hpp"
#include "geometry/bounds_tree.hpp"

namespace spinney {

namespace detail {
struct SceneData;
}
using detail::SceneData;

struct Assets;

/// Boxes over a scene's meshes in world space, for rays. The first ray builds it. From then on
/// edits leave a note, and the next ray refits what they touched.
class MeshTree {
 public:
  /// The node, and so all under it, has moved.
  void note_moved(std::uint32_t node) { note(moved_nodes_, node); }
  /// The mesh was added, removed or changed.
  void note_changed(std::uint32_t mesh) { note(changed_meshes_, mesh); }

  /// Calls `visit` for each mesh whose box passes `enters`, and for each that has none here. Any
  /// number of threads may call it.
  void search(const SceneData& scene, const Assets& assets,
              FunctionRef<bool(const TreeBox&)> enters, FunctionRef<void(std::uint32_t)> visit);

 private:
  /// Instances and batches change without the scene's knowing, and have trees of their own. They
  /// stay outside, with whatever else has no lasting box.
  enum class Where : std::uint8_t { nowhere, in_tree, outside };

  void note(std::vector<std::uint32_t>& list, std::uint32_t index) {
    if (is_all_stale_) return;
    list.push_back(index);
    is_all_stale_ = list.size() > where_.size();
    refresh_.invalidate();
  }

  void refit(const SceneData& scene, const Assets& assets);
  void list_moved_meshes(const SceneData& scene);
  void place(const SceneData& scene, const Assets& assets, std::uint32_t mesh);

  BoundsTree tree_;
  BoundsTree outside_;  ///< Only a list: it is never refitted.
  BoundsTree::Places places_;
  std::vector<Where> where_;
  std::vector<TreeBox> boxes_;

  std::vector<std::uint32_t> moved_nodes_;
  std::vector<std::uint32_t> changed_meshes_;
  bool is_all_stale_ = true;
  Refresh refresh_;
};

}  // namespace spinney
