#include <algorithm>
#include <cmath>

#include "assets/checks.hpp"
#include "core/affine.hpp"
#include "core/fail.hpp"
#include "formats/assimp/reader.hpp"
#include "formats/common/read_extras.hpp"
#include "formats/common/unitless_light.hpp"

namespace spinney::assimp {
namespace {

DAffine to_affine(const aiMatrix4x4& rows) {
  const DAffine matrix = {{rows.a1, rows.b1, rows.c1},
                          {rows.a2, rows.b2, rows.c2},
                          {rows.a3, rows.b3, rows.c3},
                          {rows.a4, rows.b4, rows.c4}};
  if (!is_finite(matrix)) fail("a matrix is not finite");
  return matrix;
}

std::string copyright_of(const aiScene& scene) {
  const aiMetadata* facts = scene.mMetaData;
  for (unsigned i = 0; facts != nullptr && i < facts->mNumProperties; ++i) {
    if (text_of(facts->mKeys[i]) == "SourceAsset_Copyright" &&
        facts->mValues[i].mType == AI_AISTRING) {
      return text_of(*static_cast<const aiString*>(facts->mValues[i].mData));
    }
  }
  return {};
}

/// Ours look down -z.
Transform aimed(const aiVector3D& position, const aiVector3D& ahead, const aiVector3D& up) {
  const DVec3 back = direction_or_zero(-to_vector(ahead));
  if (back == DVec3(0)) return {to_vector(position)};
  const DVec3 right = direction_or_zero(glm::cross(DVec3(to_vector(up)), back));
  if (right == DVec3(0)) return {to_vector(position), look_at(DVec3(0), -back).rotation};
  return {to_vector(position), glm::quat_cast(glm::mat3(right, glm::cross(back, right), back))};
}

/// `scale` is that of its node, which a camera of ours ignores.
Camera to_camera(const aiCamera& camera, SourceFormat format, double scale) {
  const double aspect = camera.mAspect > 0 ? camera.mAspect : 1;
  const bool is_marked =
      format == SourceFormat::collada && camera.mHorizontalFOV < 0;  // By `rewrite_collada`.
  if (const double half_width =
          is_marked ? -radians(camera.mHorizontalFOV).in_degrees() : camera.mOrthographicWidth;
      half_width > 0) {
    return {.lens = Orthographic{meters(2 * half_width * scale / aspect)},
            .aspect_ratio = to_aspect_ratio(camera.mAspect)};
  }
  // It is meant to be half the angle, and for Collada it is the whole.
  const double half_angle = camera.mHorizontalFOV * (format == SourceFormat::collada ? 0.5 : 1);
  return {.lens = Perspective{radians(2 * std::atan(std::tan(half_angle) / aspect))},
          .aspect_ratio = to_aspect_ratio(camera.mAspect)};
}

Light to_light(const aiLight& given) {
  LightType type = LightType::point;
  if (given.mType == aiLightSource_DIRECTIONAL) type = LightType::directional;
  if (given.mType == aiLightSource_AMBIENT) type = LightType::ambient;
  if (given.mType == aiLightSource_SPOT) type = LightType::spot;
  const aiColor3D& color = type == LightType::ambient ? given.mColorAmbient : given.mColorDiffuse;
  return unitless_light(type, {color.r, color.g, color.b}, radians(given.mAngleInnerCone),
                        radians(given.mAngleOuterCone));
}

class NodeReader {
 public:
  NodeReader(const aiScene& scene, SourceFormat format,
             std::span<const std::vector<ModelData::Part>> parts, ModelData& model)
      : scene_(scene), format_(format), parts_(parts), model_(model) {}

  NodeNames read() {
    model_.annotations.copyright = copyright_of(scene_);
    std::vector<std::pair<const aiNode*, std::size_t>> added;
    std::vector<std::pair<const aiNode*, std::size_t>> stack = {{scene_.mRootNode, 0}};
    while (!stack.empty()) {
      const auto [node, parent] = stack.back();
      stack.pop_back();
      if (node == nullptr) continue;
      const std::string name = text_of(node->mName);
      const std::size_t index = model_.add_node(name, to_affine(node->mTransformation), parent);
      names_.nodes.emplace(name, index);
      added.emplace_back(node, index);
      for (std::size_t i = node->mNumChildren; i-- > 0;) {
        stack.emplace_back(node->mChildren[i], index);
      }
    }
    for (const auto& [node, index] : added) add_meshes(*node, index);
    add_cameras_and_lights();
    return std::move(names_);
  }

 private:
  void add_meshes(const aiNode& node, std::size_t index) {
    std::vector<ModelData::Part> rigid;
    std::string name;
    for (const std::size_t number : list_of(node.mMeshes, node.mNumMeshes)) {
      if (number >= parts_.size() || parts_[number].empty()) continue;
      const aiMesh& mesh = *scene_.mMeshes[number];
      if (mesh.mNumBones == 0 && mesh.mNumAnimMeshes == 0) {
        if (rigid.empty()) name = text_of(mesh.mName);
        rigid.insert(rigid.end(), parts_[number].begin(), parts_[number].end());
      } else {
        add_deformed(mesh, parts_[number], index);
      }
    }
    if (rigid.empty()) return;
    model_.annotations.set(Annotated::mesh, model_.meshes.size(), {name});
    model_.nodes[index].mesh = model_.meshes.size();
    model_.meshes.push_back(std::move(rigid));
  }

  /// Assimp's meshes each have their own bones and targets, so each gets a node.
  void add_deformed(const aiMesh& mesh, const std::vector<ModelData::Part>& parts,
                    std::size_t parent) {
    ModelData::Node node = {model_.nodes[parent].name, {}, parent, model_.meshes.size()};
    model_.annotations.set(Annotated::mesh, model_.meshes.size(), {text_of(mesh.mName)});
    model_.meshes.push_back(parts);
    for (const aiAnimMesh* shape : list_of(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
      node.morph_weights.push_back(std::isfinite(shape->mWeight) ? shape->mWeight : 0);
    }
    if (!node.morph_weights.empty()) {
      names_.morphed.emplace(node.name, model_.nodes.size());
      if (text_of(mesh.mName) != node.name) {
        names_.morphed.emplace(text_of(mesh.mName), model_.nodes.size());
      }
    }
    if (mesh.mNumBones > 0) {
      node.skin = model_.skins.size();
      ModelData::Skin& skin = model_.skins.emplace_back();
      for (const aiBone* bone : list_of(mesh.mBones, mesh.mNumBones)) {
        const auto joint = names_.nodes.find(text_of(bone->mName));
        const bool is_there = joint != names_.nodes.end();
        skin.joints.push_back(is_there ? joint->second : parent);
        skin.inverse_binds.emplace_back(is_there ? to_affine(bone->mOffsetMatrix) : DAffine(1));
      }
      skin.joints.push_back(parent);
      skin.inverse_binds.emplace_back(1.0f);
    }
    model_.nodes.push_back(std::move(node));
  }

  /// Returns null, with a warning, if the thing is faulty or has no node.
  ModelData::Node* add_holder(const std::string& name, const Transform& transform,
                              FunctionRef<void()> check) {
    const auto parent = names_.nodes.find(name);
    if (parent == names_.nodes.end()) return nullptr;
    try {
      check();
      check_transform(transform);
      return &model_.nodes.emplace_back(ModelData::Node{name, transform, parent->second});
    } catch (const Error& error) {
      model_.warnings.push_back(fmt::format("\"{}\" is left out: {}", name, error.what()));
      return nullptr;
    }
  }

  void add_cameras_and_lights() {
    const std::vector<DAffine> world = model_.world_matrices();
    for (const aiCamera* given : list_of(scene_.mCameras, scene_.mNumCameras)) {
      const auto own = names_.nodes.find(text_of(given->mName));
      const Camera camera = to_camera(
          *given, format_, own != names_.nodes.end() ? glm::length(world[own->second][1]) : 1);
      if (ModelData::Node* node =
              add_holder(text_of(given->mName), aimed(given->mPosition, given->mLookAt, given->mUp),
                         [&] { check_camera(camera); })) {
        node->camera = model_.cameras.size();
        model_.cameras.push_back({"", camera});
      }
    }
    for (const aiLight* given : list_of(scene_.mLights, scene_.mNumLights)) {
      const Light light = to_light(*given);
      if (ModelData::Node* node = add_holder(text_of(given->mName),
                                             aimed(given->mPosition, given->mDirection, given->mUp),
                                             [&] { check_light(light); })) {
        node->light = model_.lights.size();
        model_.lights.push_back({"", light});
      }
    }
  }

  const aiScene& scene_;
  SourceFormat format_;
  std::span<const std::vector<ModelData::Part>> parts_;
  ModelData& model_;
  NodeNames names_;
};

}  // namespace

NodeNames read_nodes(const aiScene& scene, SourceFormat format,
                     std::span<const std::vector<ModelData::Part>> parts, ModelData& model) {
  return NodeReader(scene, format, parts, model).read();
}

}  // namespace spinney::assimp
