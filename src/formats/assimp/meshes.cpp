#include <algorithm>
#include <numeric>

#include "core/fail.hpp"
#include "formats/assimp/reader.hpp"
#include "geometry/tangents.hpp"
#include "geometry/weld.hpp"

namespace spinney::assimp {
namespace {

/// Below an octagon's corner, so that bevels stay flat, and above that of any finer round shape.
constexpr Angle crease = 44_deg;

std::vector<Vec3> read_vectors(const aiVector3D* first, std::size_t count) {
  std::vector<Vec3> vectors(list_of(first, count).size());
  std::ranges::transform(list_of(first, count), vectors.begin(), to_vector);
  return vectors;
}

std::vector<Vec2> read_uvs(const aiMesh& mesh, int set) {
  std::vector<Vec2> uvs;
  for (const aiVector3D& uv : list_of(mesh.mTextureCoords[set], mesh.mNumVertices)) {
    uvs.emplace_back(uv.x, 1 - uv.y);
  }
  return uvs;
}

std::vector<Vec4> read_colors(const aiMesh& mesh) {
  const std::span given = list_of(mesh.mColors[0], mesh.mNumVertices);
  const bool are_bytes = std::ranges::any_of(
      given, [](const aiColor4D& color) { return std::max({color.r, color.g, color.b}) > 4; });
  std::vector<Vec4> colors;
  for (const aiColor4D& encoded : given) {
    const Color color =
        from_encoded(Vec3(encoded.r, encoded.g, encoded.b) / (are_bytes ? 255.0f : 1));
    colors.emplace_back(color.red, color.green, color.blue, 1);
  }
  return colors;
}

void read_indices(const aiMesh& mesh, GeometryData& data) {
  const std::span faces = list_of(mesh.mFaces, mesh.mNumFaces);
  std::size_t corners = 1;
  for (const aiFace& face : faces) corners = std::clamp<std::size_t>(face.mNumIndices, corners, 3);
  data.topology = static_cast<Topology>(corners);
  for (const aiFace& face : faces) {
    if (face.mNumIndices != corners) continue;
    for (const std::uint32_t index : std::span(face.mIndices, corners)) {
      if (index >= data.positions.size()) {
        fail("index {} is past the last of {} vertices", index, data.positions.size());
      }
      data.indices.push_back(index);
    }
  }
  if (!faces.empty()) return;
  data.indices.resize(data.positions.size());
  std::iota(data.indices.begin(), data.indices.end(), 0u);
}

/// Assimp has whole shapes, where we have what is added.
void read_morph_targets(const aiMesh& mesh, GeometryData& data) {
  const auto difference = [&](const aiVector3D* shape, std::span<const Vec3> rest) {
    std::vector<Vec3> offsets = read_vectors(shape, rest.size());
    for (std::size_t i = 0; i < offsets.size(); ++i) offsets[i] -= rest[i];
    return offsets;
  };
  for (const aiAnimMesh* shape : list_of(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
    if (shape->mNumVertices != mesh.mNumVertices) {
      fail("a morph target has {} of its {} vertices", shape->mNumVertices, mesh.mNumVertices);
    }
    data.morph_targets.push_back({text_of(shape->mName),
                                  difference(shape->mVertices, data.positions),
                                  difference(shape->mNormals, data.normals)});
  }
}

/// Keeps the eight heaviest.
void add_influence(std::uint16_t joint, float weight, Influences& first, Influences& second) {
  float* in_first = &*std::ranges::min_element(first.weights);
  float* in_second = &*std::ranges::min_element(second.weights);
  Influences& set = *in_first <= *in_second ? first : second;
  float* lightest = &set == &first ? in_first : in_second;
  if (!(weight > *lightest)) return;
  *lightest = weight;
  set.joints[static_cast<std::size_t>(lightest - set.weights.data())] = joint;
}

void read_influences(const aiMesh& mesh, GeometryData& data) {
  const std::span bones = list_of(mesh.mBones, mesh.mNumBones);
  if (bones.empty()) return;
  if (bones.size() >= UINT16_MAX) {
    fail(ErrorKind::limit, "it has {} bones, past the limit of 65534", bones.size());
  }
  data.influences.resize(data.positions.size());
  data.more_influences.resize(data.positions.size());
  for (std::size_t joint = 0; joint < bones.size(); ++joint) {
    for (const aiVertexWeight& entry : list_of(bones[joint]->mWeights, bones[joint]->mNumWeights)) {
      if (entry.mVertexId >= data.positions.size()) fail("a bone moves a vertex past the last");
      add_influence(static_cast<std::uint16_t>(joint), entry.mWeight,
                    data.influences[entry.mVertexId], data.more_influences[entry.mVertexId]);
    }
  }
  std::ranges::replace(data.influences, Influences(),
                       Influences{{static_cast<std::uint16_t>(bones.size())}, {1}});
  if (std::ranges::count(data.more_influences, Influences()) == std::ssize(data.positions)) {
    data.more_influences.clear();
  }
}

}  // namespace

std::optional<Geometry> read_geometry(const aiMesh& mesh, SourceFormat format,
                                      const ModelData::Surface& surface) {
  GeometryData data = {.positions = read_vectors(mesh.mVertices, mesh.mNumVertices),
                       .uvs = read_uvs(mesh, 0),
                       .second_uvs = read_uvs(mesh, 1),
                       .colors = read_colors(mesh)};
  read_indices(mesh, data);
  if (data.indices.empty()) return std::nullopt;
  // STL's normals can say no more than its winding does, and are often zero or stale.
  const bool is_faceted = format == SourceFormat::stl;
  if (data.topology == Topology::triangles && !is_faceted) {
    data.normals = read_vectors(mesh.mNormals, mesh.mNumVertices);
  }
  read_morph_targets(mesh, data);
  read_influences(mesh, data);
  make_creased_normals(data, is_faceted ? 0_deg : crease);
  weld(data);

  const TextureMap& map = surface.material.normal_map;
  if (surface.textures[normal_slot] && data.topology == Topology::triangles &&
      !(map.uv_set == 0 ? data.uvs : data.second_uvs).empty()) {
    make_tangents(data, uv_mapping_of(map));
  }
  return Geometry(std::move(data));
}

}  // namespace spinney::assimp
