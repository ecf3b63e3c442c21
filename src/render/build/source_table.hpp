#pragma once

#include <vector>

#include "scene/id_table.hpp"
#include "scene/mesh_pose.hpp"

namespace spinney {

/// One geometry of a mesh, or a field, or an effect.
struct Source {
  std::uint32_t first_number = 0;  ///< That of its first instance or plant.
  std::uint32_t node = 0;
  Identity identity{};
  MeshId mesh{};    ///< Empty for a field or an effect.
  MeshPose pose{};  ///< Of a mesh.
  const InstanceBlock* block = nullptr;
  std::vector<glm::mat4> joints{};  ///< The pose borrows them.
};

/// Numbers each instance of each geometry that a list may draw, from 1. Drawn in place of ids,
/// those numbers say which triangle is meant, and all other labels follow from that.
class SourceTable {
 public:
  void clear();

  // These return the first number, and throw if there are more than 32 bits can hold.
  std::uint32_t add(MeshId mesh, std::uint32_t node, const Identity& identity,
                    const MeshPart& part);
  std::uint32_t add(std::uint32_t node, const Identity& identity, std::uint64_t count);

  /// The number must not be 0.
  [[nodiscard]] const Source& find(std::uint32_t number) const;
  [[nodiscard]] std::span<const Source> all() const { return sources_; }

 private:
  std::vector<Source> sources_;
  std::uint64_t next_ = 1;
};

}  // namespace spinney
