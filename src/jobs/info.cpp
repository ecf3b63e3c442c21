#include "spinney/jobs/info.hpp"

#include "jobs/steps.hpp"
#include "spinney/scene/measure.hpp"

namespace spinney {
namespace {

void describe_model(const Model& model, SubjectInfo& info) {
  info.materials = model.material_count();
  info.textures = model.texture_count();
  info.lights = model.light_count();
  info.is_from_cache = model.is_from_cache();
  info.scenes.assign(model.scenes().begin(), model.scenes().end());
  info.variants.assign(model.variants().begin(), model.variants().end());
  for (const Clip& clip : model.clips()) info.clips.push_back({clip.name, clip.length});
}

void describe_field(const Field& field, SubjectInfo& info) {
  info.world = {field.plant_count(), field.usage().regions};
  info.materials = field.layers().size();
  for (const TerrainLayer& layer : field.layers()) info.textures += layer.texture ? 1u : 0u;
  for (std::size_t i = 0; i < field.type_count(); ++i) {
    const PlantType& type = field.type(i);
    info.world->plant_types.push_back(type.name);
    info.world->level_counts.push_back(type.levels.size());
    info.materials += type.levels[0].model.material_count();
    info.textures += type.levels[0].model.texture_count();
  }
}

}  // namespace

SubjectInfo info_of(const RenderJob& job, const JobContext& context) {
  start_job(context);
  const Subject subject = load_subject(job, context);
  SubjectInfo info = {.triangles = triangle_count(subject.scene, subject.assets),
                      .bounds = bounds(subject.scene, subject.assets),
                      .lights = subject.setting && subject.setting->sun ? 1u : 0u,
                      .load_ms = subject.load_ms,
                      .warnings = warnings_of(job, subject)};
  if (info.bounds.empty()) info.bounds = {DVec3(0), DVec3(0)};
  if (!std::isfinite(glm::length(info.bounds.size()))) {
    fail(ErrorKind::bad_file, "{}: its nodes' transforms are too large to compute with",
         job.model.string());
  }
  if (subject.model) {
    describe_model(*subject.model, info);
    info.joints = joints_of(subject.scene, subject.instance.root);
    for (JointState& joint : info.joints) joint.link = {};
  }
  if (const Field* field = subject.field()) describe_field(*field, info);
  if (const Effect* effect = subject.effect()) {
    info.textures = effect->model().texture_count();
    info.clips = {{std::string(subject.scene.name(subject.instance.root)), subject.clip_length()}};
    info.effect = {effect->model().emitter_count(), effect->particle_count(), effect->time()};
  }
  for (std::size_t i = 0; i < subject.instance.cameras.size(); ++i) {
    const bool is_orthographic = subject.model && std::holds_alternative<Orthographic>(
                                                      subject.model->cameras()[i].camera.lens);
    info.cameras.push_back(
        {subject.camera_name(i), is_orthographic ? "orthographic" : "perspective"});
  }
  advance_job(context, 1);
  return info;
}

}  // namespace spinney
