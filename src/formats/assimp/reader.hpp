#pragma once

#include <assimp/scene.h>

#include <map>
#include <memory>

#include "formats/assimp/read.hpp"
#include "formats/common/source_material.hpp"
#include "geometry/polygon_mesh.hpp"

// The steps of `assimp::read_model`.

namespace spinney::assimp {

/// Runs Assimp on this content. Every other file that it asks for comes through `uris`
/// (library.cpp).
[[nodiscard]] std::shared_ptr<const aiScene> import_scene(std::string_view content,
                                                          const std::string& file_name,
                                                          const UriReader& uris);

/// For each of the scene's materials (materials.cpp).
[[nodiscard]] std::vector<SourceMaterial> read_materials(const aiScene& scene, SourceFormat format);

/// One that the file holds, or else a side file.
[[nodiscard]] Image read_picture(const aiScene& scene, const UriReader& uris,
                                 const std::string& name, std::string& remark);

/// Its joints are the mesh's bones, and then one for the vertices that follow none (meshes.cpp).
[[nodiscard]] PolygonMesh read_mesh(const aiMesh& given);

/// The model's nodes that stand for Assimp's, which go by name.
struct NodeNames {
  std::map<std::string, std::size_t, std::less<>> nodes;
  /// Those that carry morphed meshes, under the name of the node and under that of the mesh.
  std::multimap<std::string, std::size_t, std::less<>> morphed;
};

/// Adds nodes, meshes, skins, cameras and lights under the first node. `parts` has an entry for
/// each of the scene's meshes (nodes.cpp).
NodeNames read_nodes(const aiScene& scene, SourceFormat format,
                     std::span<const std::vector<ModelData::Part>> parts, ModelData& model);

/// (clips.cpp)
void read_clips(const aiScene& scene, const NodeNames& names, ModelData& model);

[[nodiscard]] inline std::string text_of(const aiString& text) { return {text.data, text.length}; }

[[nodiscard]] inline Vec3 to_vector(const aiVector3D& vector) {
  return {vector.x, vector.y, vector.z};
}

/// Empty where Assimp has a count but no array.
template <class Element>
[[nodiscard]] std::span<const Element> list_of(const Element* first, std::size_t count) {
  return {first, first != nullptr ? count : 0};
}

}  // namespace spinney::assimp
