#include "core/srgb.hpp"
#include "formats/common/encoding.hpp"
#include "formats/common/serialize.hpp"
#include "spinney/jobs/json.hpp"

// These keys are a stored format: docs/jobs.md.

namespace spinney {

inline auto names_of(ToneMap) {
  return std::to_array<std::string_view>({"neutral", "aces", "none"});
}
inline auto names_of(Axis) {
  return std::to_array<std::string_view>({"x", "y", "z", "-x", "-y", "-z"});
}
inline auto names_of(Projection) {
  return std::to_array<std::string_view>({"perspective", "orthographic", "panorama"});
}
inline auto names_of(IdsOf) { return std::to_array<std::string_view>({"parts", "objects"}); }
inline auto names_of(Output) {
  std::array<std::string_view, all_outputs.size()> names;
  std::ranges::transform(all_outputs, names.begin(), [](Output output) { return name_of(output); });
  return names;
}
inline auto names_of(Quality) { return std::to_array<std::string_view>({"fast", "good", "best"}); }
inline auto names_of(Denoiser) {
  return std::to_array<std::string_view>({"none", "built_in", "open_image_denoise"});
}
inline auto names_of(CacheUse) {
  return std::to_array<std::string_view>({"none", "read", "read_and_write"});
}

JsonText write_value(const Background& value) {
  if (const auto* color = std::get_if<Color>(&value)) return *color;
  return std::holds_alternative<EnvironmentBackground>(value) ? "environment" : "transparent";
}

void read_value(const Json& json, Background& value) {
  if (json.is_array()) {
    value = to_color(Vec3(json.vector_or(DVec3(0))));
  } else if (json.text() == "environment") {
    value = EnvironmentBackground();
  } else if (json.text() != "transparent") {
    json.fail(R"(expected "transparent", "environment" or a linear colour)");
  }
}

SPINNEY_FIELDS(Size, width, height)
SPINNEY_FIELDS(Orbit, azimuth, elevation, vertical_fov, fill, target, radius, is_orthographic)
SPINNEY_FIELDS(OpenCvDistortion, terms, is_fisheye)
SPINNEY_FIELDS(OpenCvPose, rotation, translation)
SPINNEY_FIELDS(Intrinsics, fx, fy, cx, cy)
SPINNEY_FIELDS(CacheOptions, use, folder, max_bytes)
SPINNEY_FIELDS(Package, name, folder)
SPINNEY_FIELDS(JointValue, name, value)
SPINNEY_FIELDS(LoadOptions, threads, scene, variant, left_handed, up, unit, asset_root,
               import_process, cache, limits, smooth_normals, progress, overrule, packages)
SPINNEY_FIELDS(Streaming, max_bytes, distance)
SPINNEY_FIELDS(VulkanOptions, device, validate, max_bytes)
SPINNEY_FIELDS(JobCamera, orbit, eye, target, pose, name, fov, intrinsics, transforms, radius,
               projection, distortion, aperture, focus)
SPINNEY_FIELDS(Tracing, paths, bounces, time, denoiser, seed, refines)
SPINNEY_FIELDS(JobSun, azimuth, elevation, lux)
SPINNEY_FIELDS(JobMotion, clip, time, seed, is_film, is_turntable, fps, duration, shutter, flow_to,
               joints)
SPINNEY_FIELDS(JobClass, pattern, label)
SPINNEY_FIELDS(JobKeypoint, pattern, position)
SPINNEY_FIELDS(JobLabels, ids_of, classes, keypoints, keypoint_radius, previewed)
SPINNEY_FIELDS(JobOutputs, picture, depth, ids, normals, meta, radiance, labels, triangles,
               barycentrics, coordinates, base_color, flow, occlusion, objects, preview, transforms)
SPINNEY_FIELDS(RenderJob, model, outputs, size, samples, background, tone_map, exposure, camera,
               environment, sun, model_lights, shadows, ground, motion, loading, streaming, vulkan,
               point_size, lines, normalize, backplate, blur_samples, labels, quality, tracing,
               hour)
SPINNEY_FIELDS(BatchView, name, azimuth, elevation)
SPINNEY_FIELDS(BatchJob, inputs, folder, each, format, views, workers, shard, shard_count, redo,
               fill_cache)
SPINNEY_FIELDS(ConvertJob, model, output, clip, time, loading, joints)
SPINNEY_FIELDS(GrowJob, recipe, folder, replace, demo_plants, loading)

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
