#include "formats/common/encoding.hpp"
#include "jobs/serialize.hpp"

// These keys are a stored format: docs/jobs.md.

namespace spinney {

inline auto names_of(ToneMap) {
  return std::to_array<std::string_view>({"neutral", "aces", "none"});
}
inline auto names_of(Axis) {
  return std::to_array<std::string_view>({"x", "y", "z", "-x", "-y", "-z"});
}
inline auto names_of(CacheUse) {
  return std::to_array<std::string_view>({"none", "read", "read_and_write"});
}

void fields(Size& it, const auto& visit) {
  visit("width", it.width);
  visit("height", it.height);
}

void fields(Orbit& it, const auto& visit) {
  visit("azimuth", it.azimuth);
  visit("elevation", it.elevation);
  visit("vertical_fov", it.vertical_fov);
  visit("fill", it.fill);
}

void fields(OpenCvPose& it, const auto& visit) {
  visit("rotation", it.rotation);
  visit("translation", it.translation);
}

void fields(Intrinsics& it, const auto& visit) {
  visit("fx", it.fx);
  visit("fy", it.fy);
  visit("cx", it.cx);
  visit("cy", it.cy);
}

void fields(CacheOptions& it, const auto& visit) {
  visit("use", it.use);
  visit("folder", it.folder);
  visit("max_bytes", it.max_bytes);
}

void fields(LoadLimits& it, const auto& visit) {
  visit("file_bytes", it.file_bytes);
  visit("vertices", it.vertices);
  visit("instances", it.instances);
  visit("picture_side", it.picture_side);
  visit("nesting", it.nesting);
  visit("texels", it.texels);
  visit("nodes", it.nodes);
  visit("keys", it.keys);
  visit("time", it.time);
  visit("memory_bytes", it.memory_bytes);
}

void fields(LoadOptions& it, const auto& visit) {
  visit("threads", it.threads);
  visit("scene", it.scene);
  visit("variant", it.variant);
  visit("left_handed", it.left_handed);
  visit("up", it.up);
  visit("unit", it.unit);
  visit("asset_root", it.asset_root);
  visit("cache", it.cache);
  visit("limits", it.limits);
  visit("smooth_normals", it.smooth_normals);
}

void fields(Streaming& it, const auto& visit) {
  visit("max_bytes", it.max_bytes);
  visit("distance", it.distance);
}

void fields(VulkanOptions& it, const auto& visit) {
  visit("device", it.device);
  visit("validate", it.validate);
  visit("max_bytes", it.max_bytes);
}

void fields(JobCamera& it, const auto& visit) {
  visit("orbit", it.orbit);
  visit("eye", it.eye);
  visit("target", it.target);
  visit("pose", it.pose);
  visit("name", it.name);
  visit("fov", it.fov);
  visit("intrinsics", it.intrinsics);
}

void fields(JobSun& it, const auto& visit) {
  visit("azimuth", it.azimuth);
  visit("elevation", it.elevation);
  visit("lux", it.lux);
}

void fields(JobMotion& it, const auto& visit) {
  visit("clip", it.clip);
  visit("time", it.time);
  visit("seed", it.seed);
  visit("is_film", it.is_film);
  visit("is_turntable", it.is_turntable);
  visit("fps", it.fps);
  visit("duration", it.duration);
}

void fields(JobOutputs& it, const auto& visit) {
  visit("picture", it.picture);
  visit("depth", it.depth);
  visit("ids", it.ids);
  visit("normals", it.normals);
  visit("meta", it.meta);
}

void fields(RenderJob& it, const auto& visit) {
  visit("model", it.model);
  visit("outputs", it.outputs);
  visit("size", it.size);
  visit("samples", it.samples);
  visit("background", it.background);
  visit("tone_map", it.tone_map);
  visit("exposure", it.exposure);
  visit("camera", it.camera);
  visit("environment", it.environment);
  visit("sun", it.sun);
  visit("model_lights", it.model_lights);
  visit("shadows", it.shadows);
  visit("ground", it.ground);
  visit("motion", it.motion);
  visit("loading", it.loading);
  visit("streaming", it.streaming);
  visit("vulkan", it.vulkan);
}

void fields(BatchView& it, const auto& visit) {
  visit("name", it.name);
  visit("azimuth", it.azimuth);
  visit("elevation", it.elevation);
}

void fields(BatchJob& it, const auto& visit) {
  visit("inputs", it.inputs);
  visit("folder", it.folder);
  visit("each", it.each);
  visit("format", it.format);
  visit("views", it.views);
  visit("workers", it.workers);
  visit("shard", it.shard);
  visit("shard_count", it.shard_count);
  visit("redo", it.redo);
  visit("fill_cache", it.fill_cache);
}

void fields(ConvertJob& it, const auto& visit) {
  visit("model", it.model);
  visit("output", it.output);
  visit("clip", it.clip);
  visit("time", it.time);
  visit("loading", it.loading);
}

void fields(GrowJob& it, const auto& visit) {
  visit("recipe", it.recipe);
  visit("folder", it.folder);
  visit("replace", it.replace);
  visit("demo_plants", it.demo_plants);
  visit("loading", it.loading);
}

namespace {

constexpr int job_version = 1;
constexpr auto job_keys = std::to_array<std::string_view>({"render", "batch", "convert", "grow"});

}  // namespace

std::string to_json(const AnyJob& job) {
  const JsonText body = std::visit([](const auto& kind) { return serialize(kind); }, job);
  return JsonObject{{"spinney_job", job_version}, {job_keys[job.index()], body}}.formatted(2);
}

AnyJob job_from_json(std::string_view text) {
  return with_file("the job", [&] {
    std::string storage;
    const JsonDocument document(to_utf8(text, storage));
    const Json& root = document.root();
    if (const std::size_t version = root.required("spinney_job").count(); version != job_version) {
      fail("it is of version {}, and this release reads version {}", version, job_version);
    }
    std::array<AnyJob, 4> blanks = {RenderJob(), BatchJob(), ConvertJob(), GrowJob()};
    for (AnyJob& job : blanks) {
      const Json& body = root[job_keys[job.index()]];
      if (!body || root.members().size() != 2) continue;
      std::visit([&](auto& kind) { deserialize(body, kind); }, job);
      return std::move(job);
    }
    fail(R"(beside its version, it must have one key: "render", "batch", "convert" or "grow")");
  });
}

}  // namespace spinney
