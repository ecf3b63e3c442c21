#include <algorithm>

#include "core/fail.hpp"
#include "formats/assimp/reader.hpp"

namespace spinney::assimp {
namespace {

template <class Vector>
std::vector<Vector> read_vectors(const aiVector3D* first, std::size_t count) {
  std::vector<Vector> vectors;
  for (const aiVector3D& vector : list_of(first, count)) vectors.emplace_back(to_vector(vector));
  return vectors;
}

void read_faces(const aiMesh& given, PolygonMesh& mesh) {
  for (const aiFace& face : list_of(given.mFaces, given.mNumFaces)) {
    for (const std::uint32_t index : list_of(face.mIndices, face.mNumIndices)) {
      if (index >= mesh.positions.size()) fail("{}", out_of_range(index, mesh.positions.size()));
      mesh.corners.push_back(index);
    }
    mesh.end_face();
  }
  if (mesh.corners.empty()) mesh.make_points();
}

/// Assimp has whole shapes, where we have what is added.
void read_morph_targets(const aiMesh& given, PolygonMesh& mesh) {
  const auto difference = [&](const aiVector3D* shape, const aiVector3D* rest) {
    std::vector offsets = read_vectors<Vec3>(shape, rest != nullptr ? given.mNumVertices : 0);
    for (std::size_t i = 0; i < offsets.size(); ++i) offsets[i] -= to_vector(rest[i]);
    return offsets;
  };
  for (const aiAnimMesh* shape : list_of(given.mAnimMeshes, given.mNumAnimMeshes)) {
    if (shape->mNumVertices != given.mNumVertices) {
      fail("a morph target has {} of its {} vertices", shape->mNumVertices, given.mNumVertices);
    }
    mesh.morph_targets.push_back({text_of(shape->mName),
                                  difference(shape->mVertices, given.mVertices),
                                  difference(shape->mNormals, given.mNormals)});
  }
}

void read_influences(const aiMesh& given, PolygonMesh& mesh) {
  const std::span bones = list_of(given.mBones, given.mNumBones);
  if (bones.empty()) return;
  for (std::size_t joint = 0; joint < bones.size(); ++joint) {
    for (const aiVertexWeight& entry : list_of(bones[joint]->mWeights, bones[joint]->mNumWeights)) {
      if (entry.mVertexId >= mesh.positions.size()) fail("a bone moves a vertex past the last");
      mesh.add_influence(entry.mVertexId, joint, entry.mWeight);
    }
  }
  mesh.finish_influences(bones.size());
}

}  // namespace

PolygonMesh read_mesh(const aiMesh& given) {
  PolygonMesh mesh = {.positions = read_vectors<DVec3>(given.mVertices, given.mNumVertices),
                      .keeps_origin = true,
                      .normals = {read_vectors<Vec3>(given.mNormals, given.mNumVertices)}};
  for (std::size_t set = 0; set < mesh.uvs.size(); ++set) {
    mesh.uvs[set].values = read_vectors<Vec2>(given.mTextureCoords[set], given.mNumVertices);
  }
  for (const aiColor4D& color : list_of(given.mColors[0], given.mNumVertices)) {
    mesh.colors.values.emplace_back(color.r, color.g, color.b);
  }
  decode_colors(mesh.colors.values);
  read_faces(given, mesh);
  read_morph_targets(given, mesh);
  read_influences(given, mesh);
  return mesh;
}

}  // namespace spinney::assimp
