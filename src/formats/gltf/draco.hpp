#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "formats/gltf/accessor.hpp"

namespace draco {
class Mesh;
}

namespace spinney::gltf {

/// A primitive's KHR_draco_mesh_compression, decoded.
class DracoMesh {
 public:
  /// Throws an error that names the place for corrupt data.
  DracoMesh(const File& file, const Json& extension);
  DracoMesh(const DracoMesh&) = delete;
  DracoMesh& operator=(const DracoMesh&) = delete;
  ~DracoMesh();

  [[nodiscard]] std::vector<std::uint32_t> indices() const;

  /// Empty if that attribute is not among the compressed ones.
  [[nodiscard]] std::optional<DecodedElements> attribute(std::string_view name) const;

 private:
  const Json& extension_;
  std::unique_ptr<draco::Mesh> mesh_;
};

}  // namespace spinney::gltf
