#include <array>

#include "formats/common/json_text.hpp"
#include "spinney/jobs/json.hpp"

namespace spinney {

std::string to_json(const SubjectInfo& info) {
  JsonObject json = {{"triangles", info.triangles}};
  if (info.world) {
    json.add("plants", info.world->plants);
    json.add("plant_types", std::span(info.world->plant_types));
    json.add("regions", info.world->regions);
  }
  if (info.effect) {
    json.add("emitters", info.effect->emitters);
    json.add("time", static_cast<float>(info.effect->time.in_seconds()));
    json.add("particles", info.effect->particles);
  }
  json.add("bounds", JsonObject{{"min", info.bounds.min}, {"max", info.bounds.max}});
  json.add("materials", info.materials);
  json.add("textures", info.textures);
  json.add("animations", array_of(info.clips, [](const SubjectInfo::ClipInfo& clip) {
             return JsonObject{{"name", clip.name},
                               {"seconds", static_cast<float>(clip.length.in_seconds())}};
           }));
  json.add("cameras", array_of(info.cameras, [](const SubjectInfo::CameraInfo& camera) {
             return JsonObject{{"name", camera.name}, {"projection", camera.projection}};
           }));
  if (!info.joints.empty()) {
    json.add("joints", array_of(info.joints, [](const JointState& joint) {
               JsonObject own = {
                   {"name", joint.name}, {"type", name_of(joint.type)}, {"value", joint.value}};
               if (joint.lower) own.add("lower", *joint.lower);
               if (joint.upper) own.add("upper", *joint.upper);
               own.add("mimic", joint.is_mimic);
               return own;
             }));
  }
  json.add("lights", info.lights);
  json.add("from_cache", info.is_from_cache);
  json.add("load_ms", static_cast<float>(info.load_ms));
  json.add("scenes", std::span(info.scenes));
  json.add("variants", std::span(info.variants));
  json.add("warnings", std::span(info.warnings));
  return json.formatted(1);
}

std::string to_json(const BenchResult& result) {
  const JsonText stages = array_of(result.stages, [](const StageCost& stage) {
    return JsonObject{{"name", stage.name},
                      {"thread_ms", stage.milliseconds},
                      {"parallel", stage.is_parallel},
                      {"count", stage.count},
                      {"counted", stage.counted}};
  });
  return JsonObject{{"median_ms", result.median_ms},
                    {"min_ms", result.min_ms},
                    {"first_frame_ms", result.first_frame_ms},
                    {"load_ms", result.load_ms},
                    {"peak_mib", result.peak_mib},
                    {"stages", stages}}
      .formatted();
}

std::string to_json(const CacheInfo& info) {
  return JsonObject{{"folder", JsonText::of_path(info.folder.native())},
                    {"entries", info.entries},
                    {"bytes", info.bytes},
                    {"max_bytes", info.max_bytes}}
      .formatted();
}

std::string to_json(std::span<const VulkanDevice> devices) {
  const JsonText list = array_of(devices, [](const VulkanDevice& device) {
    return JsonObject{{"name", device.name},
                      {"kind", name_of(device.kind)},
                      {"driver", device.driver},
                      {"memory_bytes", device.memory_bytes},
                      {"lacks", device.lack.empty() ? JsonText::of_json("null") : device.lack}};
  });
  return JsonObject{{"devices", list}}.formatted();
}

std::string_view name_of(DeviceKind kind) {
  constexpr std::array names = {"discrete", "integrated", "virtual", "other", "software"};
  return names.at(static_cast<std::size_t>(kind));
}

}  // namespace spinney
