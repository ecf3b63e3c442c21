// The JSON files beside a picture. Their keys are in docs/labels.md.

#include <algorithm>

#include "assets/lenses.hpp"
#include "core/affine.hpp"
#include "engine/camera_model.hpp"
#include "formats/common/json_text.hpp"
#include "jobs/outputs.hpp"
#include "scene/scene_data.hpp"
#include "spinney/engine/opencv.hpp"
#include "spinney/foliage/field.hpp"

namespace spinney {
namespace {

JsonText null_json() { return JsonText::of_json("null"); }

template <class Value>
JsonText value_or_null(const std::optional<Value>& value) {
  return value ? JsonText(*value) : null_json();
}

JsonText square_json(const glm::dmat3& matrix) {
  const glm::dmat3 rows = glm::transpose(matrix);
  return array_of(std::array{rows[0], rows[1], rows[2]}, std::identity());
}

JsonObject camera_json(const Viewpoint& viewpoint, Size size) {
  constexpr auto projections = std::to_array<std::string_view>(
      {"perspective", "orthographic", "perspective", "perspective", "fisheye", "panorama"});
  static_assert(projections.size() == std::variant_size_v<decltype(Camera::lens)>);
  const Intrinsics lens = opencv_intrinsics(viewpoint.camera, size);
  const OpenCvPose pose = opencv_pose(viewpoint);
  const std::span<const double> terms = distortion_of(viewpoint.camera);
  return {{"projection", projections[viewpoint.camera.lens.index()]},
          {"fx", lens.fx},
          {"fy", lens.fy},
          {"cx", lens.cx},
          {"cy", lens.cy},
          {"K", square_json({{lens.fx, 0, 0}, {0, lens.fy, 0}, {lens.cx, lens.cy, 1}})},
          {"distortion", only_if(!terms.empty(), terms)},
          {"R", square_json(pose.rotation)},
          {"t", pose.translation},
          {"eye", viewpoint.pose.translation}};
}

/// By entity index. Only the end of a long one is kept, or a deep hierarchy's would fill the
/// memory.
std::vector<std::string> paths_of_nodes(const Scene& scene) {
  constexpr std::size_t longest = 1024;
  const SceneData& data = SceneData::of(scene);
  std::vector<std::string> paths(data.nodes.size());
  for (const Entity root : scene.roots()) {
    data.hierarchy.walk(root.index(), [&](std::uint32_t node) {
      const std::string_view name = scene.name(data.entity_at(node));
      std::string& path = paths[node] =
          node == root.index() ? "" : paths[data.hierarchy.parent(node)] + '/';
      path += name.empty() ? fmt::format("#{}", node) : std::string(name);
      if (path.size() > longest) {
        path = "..." + path.substr(std::min(path.find('/', path.size() - longest), path.size()));
      }
      return true;
    });
  }
  return paths;
}

/// A world has millions of plants, so only those in the picture are listed.
std::vector<bool> listed_in(const IdRange& range, bool is_field, const Raster<std::uint32_t>& ids) {
  std::vector<bool> is_listed(range.count, !is_field);
  for (std::size_t i = 0; is_field && i < ids.pixels.size(); ++i) {
    const std::uint32_t number = ids.pixels[i] - range.first_id;
    if (number < range.count) is_listed[number] = true;
  }
  return is_listed;
}

JsonText objects_json(Scene& scene, IdsOf ids_of, const Raster<std::uint32_t>& ids,
                      std::span<const std::string> paths, std::span<const std::uint32_t> labels) {
  JsonArray objects;
  for (const IdRange& range : id_ranges(scene, ids_of)) {
    const Field* field = range.is_instanced ? scene.field(range.node) : nullptr;
    const std::vector<bool> is_listed = listed_in(range, field != nullptr, ids);
    for (std::uint32_t i = range.first_instance; i < range.count; ++i) {
      if (!is_listed[i]) continue;
      JsonObject object = {{"id", range.first_id + i},
                           {"node", scene.name(range.node)},
                           {"entity", range.node.index()},
                           {"instance", range.is_instanced ? JsonText(i) : null_json()},
                           {"path", paths[range.node.index()]},
                           {"label", labels[range.node.index()]}};
      if (const std::optional<PlantId> id =
              field != nullptr ? field->plant_numbered(i) : std::nullopt) {
        const Plant plant = field->plant(*id);
        object.add("type", field->type(plant.type).name);
        object.add("position", plant.transform.translation);
      } else if (field != nullptr) {
        object.add("type", null_json());
      }
      objects.add(object);
    }
  }
  return objects.even_if_empty();
}

/// By entity index.
std::vector<std::uint32_t> labels_of_nodes(const Scene& scene) {
  const SceneData& data = SceneData::of(scene);
  std::vector<std::uint32_t> labels(data.nodes.size());
  for (const Entity root : scene.roots()) {
    data.hierarchy.walk(root.index(), [&](std::uint32_t node) {
      labels[node] = data.is_object(node) ? scene.label(data.entity_at(node))
                                          : labels[data.hierarchy.parent(node)];
      return true;
    });
  }
  return labels;
}

JsonText keypoints_json(const RenderJob& job, const Subject& subject,
                        const RenderOptions& options) {
  constexpr auto visibilities = std::to_array<std::string_view>({"outside", "hidden", "visible"});
  const std::vector<Keypoint> keypoints = keypoints_for(job, subject);
  JsonArray all;
  for (const ProjectedKeypoint& seen :
       project_keypoints(subject.scene, subject.assets, options, keypoints)) {
    const Entity node = keypoints[all.size()].node;
    all.add(JsonObject{{"node", node ? subject.scene.name(node) : null_json()},
                       {"entity", node ? node.index() : null_json()},
                       {"position", seen.world_position},
                       {"pixel", value_or_null(seen.pixel)},
                       {"depth", seen.depth},
                       {"visibility", visibilities[static_cast<std::size_t>(seen.visibility)]}});
  }
  return only_if(!job.labels.keypoints.empty(), all.even_if_empty());
}

JsonText box_json(const PixelBox& box) {
  if (box.size.area() == 0) return null_json();
  return glm::dvec4(box.x, box.y, box.size.width, box.size.height);
}

/// COCO's run lengths: down each column, and starting with the zeros.
JsonObject mask_json(const ObjectAnnotation& object, Size size) {
  const PixelBox& box = object.mask_box;
  std::vector<std::uint32_t> counts = {0};
  const auto add = [&](bool is_set, std::size_t count) {
    if (count == 0) return;
    if (is_set != (counts.size() % 2 == 0)) counts.push_back(0);
    counts.back() += static_cast<std::uint32_t>(count);
  };
  add(false, Size{box.x, size.height}.area());
  for (int x = 0; x < box.size.width; ++x) {
    add(false, static_cast<std::size_t>(box.y));
    for (int y = 0; y < box.size.height; ++y) add(object.mask.at(x, y) != 0, 1);
    add(false, static_cast<std::size_t>(size.height - box.y - box.size.height));
  }
  add(false, Size{size.width - box.x - box.size.width, size.height}.area());
  return {{"size", glm::dvec2(size.height, size.width)},
          {"counts", std::span<const std::uint32_t>(counts)}};
}

JsonObject annotation_json(const Scene& scene, const ObjectAnnotation& object,
                           const OpenCvPose& pose, const CameraModel& camera,
                           const std::string& path) {
  const Transform place = decompose(object.world_from_object).outer;
  JsonArray corners;
  for (int corner = 0; corner < 8; ++corner) {
    const DVec3 own =
        glm::mix(object.box.min, object.box.max, glm::bvec3(corner & 1, corner & 2, corner & 4));
    corners.add(value_or_null(
        camera.project(transform_point(object.world_from_object, own) - camera.eye())));
  }
  return {{"id", object.id},
          {"label", object.label},
          {"node", scene.name(object.node)},
          {"entity", object.node.index()},
          {"instance", value_or_null(object.instance)},
          {"path", path},
          {"visible_pixels", object.visible_pixels},
          {"whole_pixels", object.whole_pixels},
          {"visible_share", object.visible_share()},
          {"visible_box", box_json(object.visible_box)},
          {"whole_box", box_json(object.whole_box)},
          {"world_from_object", rows_json(object.world_from_object)},
          {"R", square_json(pose.rotation * glm::dmat3(to_matrix({.rotation = place.rotation})))},
          {"t", pose.rotation * place.translation + pose.translation},
          {"scale", place.scale},
          {"box", JsonObject{{"min", object.box.min}, {"max", object.box.max}}},
          {"box_corners", corners},
          {"whole_mask", mask_json(object, camera.size())}};
}

}  // namespace

std::string metadata_of(const RenderJob& job, Subject& subject, const RenderOptions& options,
                        const Rendering& rendering) {
  Scene& scene = subject.scene;
  const std::vector<std::string> paths = paths_of_nodes(scene);
  const std::vector<std::uint32_t> labels = labels_of_nodes(scene);
  const auto node_json = [&](Entity node) {
    const Entity parent = scene.parent(node);
    return JsonObject{
        {"entity", node.index()},        {"parent", parent ? parent.index() : null_json()},
        {"name", scene.name(node)},      {"path", paths[node.index()]},
        {"label", labels[node.index()]}, {"world_from_node", rows_json(scene.world_matrix(node))}};
  };
  return JsonObject{{"width", options.size.width},
                    {"height", options.size.height},
                    {"exposure", exposure_of(scene, options)},
                    {"camera", camera_json(std::get<Viewpoint>(options.camera), options.size)},
                    {"objects", objects_json(scene, options.ids_of, rendering.ids, paths, labels)},
                    {"nodes", array_of(scene.nodes(), node_json)},
                    {"keypoints", keypoints_json(job, subject, options)}}
      .formatted(2);
}

std::string annotations_of(const Scene& scene, const RenderOptions& options,
                           std::span<const ObjectAnnotation> objects) {
  const auto& viewpoint = std::get<Viewpoint>(options.camera);
  const CameraModel camera(viewpoint, options.size);
  const OpenCvPose pose = opencv_pose(viewpoint);
  const std::vector<std::string> paths = paths_of_nodes(scene);
  const auto to_json = [&](const ObjectAnnotation& object) {
    return annotation_json(scene, object, pose, camera, paths[object.node.index()]);
  };
  return JsonObject{{"width", options.size.width},
                    {"height", options.size.height},
                    {"camera", camera_json(viewpoint, options.size)},
                    {"objects", array_of(objects, to_json)}}
      .formatted(2);
}

}  // namespace spinney
