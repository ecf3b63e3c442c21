#include <algorithm>
#include <cmath>

#include "assets/checks.hpp"
#include "core/affine.hpp"
#include "core/fail.hpp"
#include "formats/assimp/reader.hpp"
#include "formats/common/read_extras.hpp"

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

double setting_of(const aiMetadata* settings, std::string_view key, double fallback) {
  for (unsigned i = 0; settings != nullptr && i < settings->mNumProperties; ++i) {
    if (text_of(settings->mKeys[i]) != key) continue;
    const aiMetadataEntry& entry = settings->mValues[i];
    if (entry.mType == AI_INT32) return *static_cast<const std::int32_t*>(entry.mData);
    if (entry.mType == AI_FLOAT) return *static_cast<const float*>(entry.mData);
    if (entry.mType == AI_DOUBLE) return *static_cast<const double*>(entry.mData);
  }
  return fallback;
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

/// From an FBX file's axes and unit to ours. Assimp reads them, but leaves the model as it is.
DAffine fbx_space_of(const aiScene& scene) {
  glm::dmat3 rows(0);
  int row = 0;
  for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    const auto axis =
        static_cast<int>(std::clamp(setting_of(scene.mMetaData, name, row), 0.0, 2.0));
    rows[row++][axis] = setting_of(scene.mMetaData, name + "Sign", 1) < 0 ? -1 : 1;
  }
  const double centimetres = setting_of(scene.mMetaData, "UnitScaleFactor", 1);
  return DAffine((glm::determinant(rows) != 0 ? glm::transpose(rows) : glm::dmat3(1)) *
                 (centimetres > 0 && std::isfinite(centimetres) ? centimetres / 100 : 0.01));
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
  // It is meant to be half the angle, and for these it is the whole.
  const bool is_whole = format == SourceFormat::collada || format == SourceFormat::fbx;
  const double half_angle = camera.mHorizontalFOV * (is_whole ? 0.5 : 1);
  return {.lens = Perspective{radians(2 * std::atan(std::tan(half_angle) / aspect))},
          .aspect_ratio = to_aspect_ratio(camera.mAspect)};
}

/// These formats have no photometric units. A colour of 1 lights a white surface fully: from any
/// distance if the light is directional, and else from a metre.
Light to_light(const aiLight& given) {
  const aiColor3D& color =
      given.mType == aiLightSource_AMBIENT ? given.mColorAmbient : given.mColorDiffuse;
  Light light = {.type = LightType::point, .color = {color.r, color.g, color.b}, .intensity = pi_f};
  if (given.mType == aiLightSource_DIRECTIONAL) light.type = LightType::directional;
  if (given.mType == aiLightSource_AMBIENT) light.type = LightType::ambient;
  if (given.mType == aiLightSource_SPOT) {
    light.type = LightType::spot;
    light.outer_cone = std::clamp(radians(given.mAngleOuterCone / 2), 0.1_deg, 90_deg);
    light.inner_cone = std::clamp(radians(given.mAngleInnerCone / 2), 0_deg, light.outer_cone);
  }
  // Blender writes a lamp's watts there, which would burn out the picture.
  constexpr float brightest_color = 10;
  const bool is_lamp = light.type == LightType::point || light.type == LightType::spot;
  if (is_lamp && std::max({color.r, color.g, color.b}) > brightest_color) {
    light.intensity = 1 / (4 * pi_f);
  }
  return light;
}

class NodeReader {
 public:
  NodeReader(const aiScene& scene, SourceFormat format,
             std::span<const std::optional<ModelData::Part>> parts, ModelData& model)
      : scene_(scene), format_(format), parts_(parts), model_(model) {}

  NodeNames read() {
    model_.annotations.copyright = copyright_of(scene_);
    if (format_ == SourceFormat::fbx) {
      model_.annotations.omissions.emplace_back("any user properties of the FBX file");
    }
    model_.add_node({}, format_ == SourceFormat::fbx ? fbx_space_of(scene_) : DAffine(1),
                    std::nullopt);
    std::vector<std::pair<const aiNode*, std::size_t>> added;
    std::vector<std::pair<const aiNode*, std::size_t>> stack = {{scene_.mRootNode, 0}};
    while (!stack.empty()) {
      auto [node, parent] = stack.back();
      stack.pop_back();
      if (node == nullptr) continue;
      const std::string name = text_of(node->mName);
      const bool is_compensated = setting_of(node->mMetaData, "InheritType", 0) == 2;
      if (is_compensated) {
        parent =
            model_.add_node(fmt::format("{}{}Offset", name, fbx_helper_mark), DAffine(1), parent);
      }
      // Assimp names an OBJ's root after the name that it was given for the file.
      const bool is_own = node != scene_.mRootNode || format_ != SourceFormat::obj;
      const std::size_t index =
          model_.add_node(is_own ? name : "", to_affine(node->mTransformation), parent);
      names_.nodes.emplace(name, index);
      if (is_compensated) names_.without_parents_scale.push_back(index);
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
      const std::optional<ModelData::Part> part =
          number < parts_.size() ? parts_[number] : std::nullopt;
      if (!part) continue;
      const aiMesh& mesh = *scene_.mMeshes[number];
      if (mesh.mNumBones == 0 && mesh.mNumAnimMeshes == 0) {
        if (rigid.empty()) name = text_of(mesh.mName);
        rigid.push_back(*part);
      } else {
        add_deformed(mesh, *part, index);
      }
    }
    if (rigid.empty()) return;
    model_.annotations.set(Annotated::mesh, model_.meshes.size(), {name});
    model_.nodes[index].mesh = model_.meshes.size();
    model_.meshes.push_back(std::move(rigid));
  }

  /// Assimp's meshes each have their own bones and targets, so each gets a node.
  void add_deformed(const aiMesh& mesh, const ModelData::Part& part, std::size_t parent) {
    ModelData::Node node = {model_.nodes[parent].name, {}, parent, model_.meshes.size()};
    model_.annotations.set(Annotated::mesh, model_.meshes.size(), {text_of(mesh.mName)});
    model_.meshes.push_back({part});
    for (const aiAnimMesh* shape : list_of(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
      // For FBX, Assimp gives 1 whatever the file says.
      const bool is_given = format_ != SourceFormat::fbx && std::isfinite(shape->mWeight);
      node.morph_weights.push_back(is_given ? shape->mWeight : 0);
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
  std::span<const std::optional<ModelData::Part>> parts_;
  ModelData& model_;
  NodeNames names_;
};

}  // namespace

NodeNames read_nodes(const aiScene& scene, SourceFormat format,
                     std::span<const std::optional<ModelData::Part>> parts, ModelData& model) {
  return NodeReader(scene, format, parts, model).read();
}

}  // namespace spinney::assimp
