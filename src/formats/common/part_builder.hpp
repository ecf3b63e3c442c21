#pragma once

#include <map>
#include <tuple>

#include "formats/common/read_request.hpp"
#include "formats/common/source_material.hpp"
#include "geometry/polygon_mesh.hpp"

namespace spinney {

/// Makes the geometries, surfaces and textures of a model whose file has polygon meshes. Only the
/// materials that something wears are kept.
class PartBuilder {
 public:
  /// Returns the index that its geometry will have.
  std::size_t add_geometry(MeshPiece piece);

  /// Returns its index for `part`.
  std::size_t add_material(SourceMaterial material);

  /// A material that has not been added stands for the default.
  [[nodiscard]] ModelData::Part part(std::size_t geometry, std::size_t material);

  /// Both at once, with the piece's own material.
  [[nodiscard]] ModelData::Part add_part(MeshPiece piece) {
    const std::size_t material = piece.material;
    return part(add_geometry(std::move(piece)), material);
  }

  /// Decodes the pictures and cooks the geometries.
  void finish(PictureReader read, const LoadLimits& limits, ModelData& model);
  /// Likewise, where all pictures are side files.
  void finish(const ReadRequest& request, ModelData& model);

 private:
  std::vector<SourceMaterial> materials_;
  std::vector<MeshPiece> pieces_;
  std::vector<SourceMaterial> worn_;
  /// Into `worn_`, by material, whether it turns white, and whether it is one-sided.
  std::map<std::tuple<std::size_t, bool, bool>, std::size_t> variants_;
  std::vector<std::pair<std::size_t, std::size_t>> wearers_;  ///< A geometry and a surface.
};

/// A node for each of a mesh's objects.
struct MeshObject {
  std::string name{};
  std::optional<std::size_t> parent{};  ///< An earlier object.
};

/// The model of a file that is one mesh, and states no axes or unit.
[[nodiscard]] ModelData model_of_mesh(PolygonMesh mesh, std::span<const MeshObject> objects,
                                      std::vector<SourceMaterial> materials,
                                      const ReadRequest& request);

}  // namespace spinney
