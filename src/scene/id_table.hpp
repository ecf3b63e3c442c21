#pragma once

#include "scene/scene_data.hpp"
#include "spinney/scene/ids.hpp"

namespace spinney {

/// What a mesh, a field or an effect shows in the pictures of ids and labels.
struct Identity {
  std::uint32_t object = 0;  ///< The node that the ids stand for.
  std::uint32_t label = 0;
  std::uint32_t id = 0;           ///< If it has no runs.
  std::span<const IdRun> runs{};  ///< If each instance has an id of its own.

  [[nodiscard]] std::uint32_t id_of(std::uint32_t instance) const;
};

/// The identity of all that a scene draws. It is good until the scene changes.
class IdTable {
 public:
  /// Gives ids to what lacks them, so the caller must hold the scene's lock for drawing. Parts get
  /// theirs first, in the order of the meshes.
  void build(SceneData& scene, IdsOf ids_of);

  [[nodiscard]] Identity of_mesh(std::uint32_t mesh) const;
  [[nodiscard]] Identity of_field(std::uint32_t node) const;
  [[nodiscard]] Identity of_effect(std::uint32_t node) const { return identity(node, nullptr); }

  /// Whether no set of instances has more than one run, so that a renderer can add an index to an
  /// id.
  [[nodiscard]] bool is_contiguous() const { return is_contiguous_; }

  [[nodiscard]] std::vector<IdRange> ranges() const;

 private:
  void number_instances(SceneData& scene, std::uint32_t mesh, std::size_t count);
  void find_object(std::uint32_t node);
  [[nodiscard]] Identity identity(std::uint32_t node, const IdStore::Runs* runs) const;

  const SceneData* scene_ = nullptr;
  IdsOf ids_of_ = IdsOf::parts;
  bool is_contiguous_ = true;
  std::vector<std::uint32_t> objects_;  ///< By node, for those that draw and those above them.
};

}  // namespace spinney
