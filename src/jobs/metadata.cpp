
#include "formats/common/json_text.hpp"
#include "jobs/outputs.hpp"
#include "spinney/engine/opencv.hpp"
#include "spinney/foliage/field.hpp"

namespace spinney {
namespace {

JsonText rows_json(std::initializer_list<DVec3> rows) { return array_of(rows, std::identity()); }

JsonObject camera_json(const Viewpoint& viewpoint, Size size) {
  const Intrinsics lens = opencv_intrinsics(viewpoint.camera, size);
  const OpenCvPose pose = opencv_pose(viewpoint);
  const glm::dmat3 rows = glm::transpose(pose.rotation);
  return {
      {"projection", std::holds_alternative<Orthographic>(viewpoint.camera.lens) ? "orthographic"
                                                                                 : "perspective"},
      {"fx", lens.fx},
      {"fy", lens.fy},
      {"cx", lens.cx},
      {"cy", lens.cy},
      {"K", rows_json({{lens.fx, 0, lens.cx}, {0, lens.fy, lens.cy}, {0, 0, 1}})},
      {"R", rows_json({rows[0], rows[1], rows[2]})},
      {"t", pose.translation},
      {"eye", viewpoint.pose.translation}};
}

void add_objects(const Scene& scene, const IdRange& range, const Surfaces& surfaces,
                 JsonArray& objects) {
  const JsonText null = JsonText::of_json("null");
  const JsonText node = scene.name(range.node);
  const Field* field = scene.field(range.node);
  // A world has millions, so only those in the picture are listed.
  std::vector<bool> is_listed(range.count, field == nullptr);
  for (std::size_t i = 0; field != nullptr && i < surfaces.ids.pixels.size(); ++i) {
    const std::uint32_t number = surfaces.ids.pixels[i] - range.first_id;
    if (number < range.count) is_listed[number] = true;
  }
  for (std::uint32_t i = 0; i < range.count; ++i) {
    if (!is_listed[i]) continue;
    JsonObject object = {{"id", range.first_id + i},
                         {"node", node},
                         {"entity", range.node.index()},
                         {"instance", range.is_instanced ? JsonText(i) : null}};
    if (const std::optional<PlantId> id =
            field != nullptr ? field->plant_numbered(i) : std::nullopt) {
      const Plant plant = field->plant(*id);
      object.add("type", field->type(plant.type).name);
      object.add("position", plant.transform.translation);
    } else if (field != nullptr) {
      object.add("type", null);
    }
    objects.add(object);
  }
}

}  // namespace

std::string metadata_of(const Scene& scene, const RenderOptions& options,
                        const Surfaces& surfaces) {
  JsonArray objects;
  for (const IdRange& range : surfaces.id_ranges) add_objects(scene, range, surfaces, objects);
  return JsonObject{{"width", options.size.width},
                    {"height", options.size.height},
                    {"exposure", exposure_of(scene, options)},
                    {"camera", camera_json(std::get<Viewpoint>(options.camera), options.size)},
                    {"objects", objects.even_if_empty()}}
      .formatted(2);
}

}  // namespace spinney
