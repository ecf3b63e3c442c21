#pragma once

#include <fmt/core.h>

#include <array>

#include "option_group.hpp"
#include "values.hpp"

// The options that fill a `RenderJob`. They are inline for the reason in loading_options.hpp.

namespace spinney::cli {

struct DeviceChoice {
  std::optional<bool> uses_vulkan;
  std::optional<NameOrIndex> name;
};

inline const char* default_size_of(std::string_view command) {
  if (command == "view") return "1280x720";
  return command == "demo" ? "1920x1080" : "1024x1024";
}

inline void add_picture_options(CLI::App& command, RenderJob& job, DeviceChoice& device) {
  const OptionGroup group(command, "Picture");
  if (command.get_name() != "batch" && command.get_name() != "view") {
    group.add("-o,--output", "FILE",
              "A .png, .jpg, .webp or .mp4 file, or - for a PNG on standard output",
              [&](Text value) { job.outputs.picture = value; });
  }
  group.add("--size", "WxH",
            fmt::format("Pixels (default {})", default_size_of(command.get_name())),
            [&](Text value) { job.size = parse_size(value); });
  group.add("--samples", "1|4", "Anti-aliasing (default 4)",
            [&](Text value) { job.samples = parse_choice(value, {"1", "4"}) == 0 ? 1 : 4; });
  group.add("--background", "WHAT",
            "transparent (default, or a world's sky), environment, '#rrggbb' or a photograph",
            [&, takes_photographs = command.get_name() != "view"](Text value) {
              const bool is_file =
                  takes_photographs && value.find_first_of("./") != std::string::npos;
              job.backplate = is_file ? value : "";
              job.background = is_file ? Background() : parse_background(value);
            });
  group.add("--tone-map", "NAME", "neutral (default), aces or none", [&](Text value) {
    constexpr std::array tone_maps = {ToneMap::neutral, ToneMap::aces, ToneMap::none};
    job.tone_map = tone_maps[parse_choice(value, {"neutral", "aces", "none"})];
  });
  group.add("--exposure", "FACTOR",
            "Multiplies radiance (default 1, or what suits lights in real units)",
            [&](Text value) { job.exposure = parse_exposure(value); });
  group.add("--backend", "cpu|vulkan",
            command.get_name() == "view" ? "The renderer (default: a real GPU, if there is one)"
                                         : "The renderer (default cpu)",
            [&](Text value) { device.uses_vulkan = parse_choice(value, {"cpu", "vulkan"}) == 1; });
  group.add("--device", "NAME|INDEX",
            "A Vulkan device, from \"spinney devices\" (default: the first)",
            [&](Text value) { device.name = value; });
}

inline void add_quality_options(CLI::App& command, RenderJob& job) {
  const OptionGroup group(command, "Quality");
  Tracing& tracing = job.tracing;
  group.add("--quality", "fast|good|best",
            "Rasterized (default); with traced shadows and bounces; or path traced",
            [&](Text value) {
              job.quality = static_cast<Quality>(parse_choice(value, {"fast", "good", "best"}));
            });
  group.add("--paths", "N", "Paths a pixel (default 64 for best, 1 for good)",
            [&](Text value) { tracing.paths = parse_count(value, 1, Tracing::max_paths); });
  group.add("--bounces", "N", "0 is direct light only (default 16 for best, 6 for good)",
            [&](Text value) { tracing.bounces = parse_count(value, 0, Tracing::max_bounces); });
  group.add("--trace-time", "SECONDS", "For best: trace each picture for this long",
            [&](Text value) { tracing.time = seconds(parse_number(value, 0.001, 1e6)); });
  group.add("--denoise", "on|off|oidn", "For best: built in (default), none, or Open Image Denoise",
            [&](Text value) {
              tracing.denoiser = static_cast<Denoiser>(parse_choice(value, {"off", "on", "oidn"}));
            });
  group.add("--noise-seed", "N", "Other noise (default 0)", [&](Text value) {
    tracing.seed = static_cast<std::uint32_t>(parse_count(value, 0, 2'000'000'000));
  });
}

inline void add_camera_options(CLI::App& command, JobCamera& camera) {
  const OptionGroup group(command, "Camera");
  group.add("--orbit", "AZ,EL", "Frame the model from there, in degrees (default 30,20)",
            [&](Text value) { camera.orbit = parse_orbit(value); });
  group.add("--eye", "X,Y,Z", "Stand there, in metres, +y up",
            [&](Text value) { camera.eye = parse_point(value); });
  group.add("--target", "X,Y,Z", "What --eye or --radius looks at (default: the model's centre)",
            [&](Text value) { camera.target = parse_point(value); });
  group.add("--fov", "DEGREES", "Vertical field of view (default 35)",
            [&](Text value) { camera.fov = parse_field_of_view(value); });
  group.add("--camera", "NAME|INDEX", "A camera of the file",
            [&](Text value) { camera.name = value; });
  group.add("--intrinsics", "FX,FY,CX,CY", "An OpenCV camera, in pixels",
            [&](Text value) { camera.intrinsics = parse_intrinsics(value); });
  group.add("--pose", "NUMBERS", "OpenCV's world-to-camera [R|t] by rows, or rvec,tvec",
            [&](Text value) { camera.pose = parse_pose(value); });
}

inline void add_lens_options(CLI::App& command, RenderJob& job) {
  JobCamera& camera = job.camera;
  const OptionGroup group(command, "Camera");
  group.add("--cameras", "F.json", "A frame for each camera of NeRF's transforms.json",
            [&](Text value) { camera.transforms = value; });
  group.add("--radius", "METRES", "The orbit's distance from the target (default: as near as fits)",
            [&](Text value) { camera.radius = parse_length(value); });
  group.add("--projection", "KIND", "perspective (default), orthographic or panorama",
            [&](Text value) {
              camera.projection = static_cast<Projection>(
                  parse_choice(value, {"perspective", "orthographic", "panorama"}));
            });
  group.add("--distortion", "K1,K2,P1,P2...", "OpenCV's radial-tangential lens",
            [&](Text value) { camera.distortion = parse_distortion(value, false); });
  group.add("--fisheye", "K1,K2,K3,K4", "OpenCV's fisheye lens",
            [&](Text value) { camera.distortion = parse_distortion(value, true); });
  command.get_option("--fisheye")->excludes("--distortion");
  group.add("--aperture", "METRES", "For depth of field: the lens's diameter",
            [&](Text value) { camera.aperture = parse_length(value); });
  group.add("--focus", "METRES", "The depth that is sharp (default: the target's)",
            [&](Text value) { camera.focus = parse_length(value); });
  group.add("--motion-blur", "SHARE", "The share of a frame's time that is exposed, such as 0.5",
            [&](Text value) { job.motion.shutter = parse_number(value, 0, 1); });
  group.add("--blur-samples", "N", "Pictures averaged for those two (default 32)",
            [&](Text value) { job.blur_samples = parse_count(value, 1, 4096); });
}

inline void add_normalize_option(CLI::App& command, RenderJob& job) {
  command.add_flag("--normalize", job.normalize, "Centre the model, and scale it into a unit cube")
      ->group("Import");
}

inline void add_light_options(CLI::App& command, RenderJob& job) {
  const OptionGroup group(command, "Light");
  group.add("--environment", "WHAT",
            "studio (default, or a world's sky), none, or a panorama, such as an .hdr",
            [&](Text value) { job.environment = value; });
  group.add("--sun", "AZ,EL,LUX", "Add a directional light from there",
            [&](Text value) { job.sun = parse_sun(value); });
  group.add("--lights", "on|off", "Use the file's own lights (default on)",
            [&](Text value) { job.model_lights = parse_choice(value, {"on", "off"}) == 0; });
  group.add("--shadows", "on|off", "Lights cast shadows (default off, but on for a world)",
            [&](Text value) { job.shadows = parse_choice(value, {"on", "off"}) == 0; });
  command.add_flag("--ground", job.ground, "Put a soft shadow under the model, in alpha too")
      ->group("Light");
}

inline void add_point_and_line_options(CLI::App& command, RenderJob& job) {
  const OptionGroup group(command, "Picture");
  group.add("--point-size", "PIXELS", "The side of a point (default: the file's, 2 for a scan)",
            [&](Text value) { job.point_size = static_cast<float>(parse_number(value, 0.1, 64)); });
  group.add("--lines", "on|off", "Draw the file's lines (default on)",
            [&](Text value) { job.lines = parse_choice(value, {"on", "off"}) == 0; });
}

inline constexpr double longest_time = 1e9;

inline void add_time_option(CLI::App& command, auto& motion) {
  OptionGroup(command, "Pose")
      .add("--time", "SECONDS", "Where in the clip (default 0), in an effect or in a world's film",
           [&](Text value) {
             motion.time = seconds(parse_number(value, -longest_time, longest_time));
           });
}

inline void add_hour_option(CLI::App& command, RenderJob& job) {
  OptionGroup(command, "Light")
      .add("--hour", "0..24", "A world's time of day, such as 18.5 (default: its own)",
           [&](Text value) { job.hour = parse_number(value, 0, 24); });
}

inline void add_pose_options(CLI::App& command, auto& motion) {
  const OptionGroup group(command, "Pose");
  group.add("--animation", "NAME|INDEX", "Pose it by that clip (default: its rest pose)",
            [&](Text value) { motion.clip = value; });
  add_time_option(command, motion);
  group.add_list("--joints", "NAME=VALUE,...", "Pose a robot, in radians or metres",
                 [&](Text value) { motion.joints = parse_joints(value); });
  if constexpr (requires { motion.seed; }) {
    group.add("--seed", "N", "Another playing of an effect (default 0)", [&](Text value) {
      motion.seed = static_cast<std::uint32_t>(parse_count(value, 0, 2'000'000'000));
    });
  }
}

inline void add_film_options(CLI::App& command, JobMotion& motion) {
  const std::string heading =
      command.get_name() == "batch"
          ? "Film (into an .mp4, or an animated .png or .webp)"
          : "Film (into an .mp4, an animated .png or .webp, or files named like frame_%04d.png)";
  const OptionGroup group(command, heading);
  group.add("--fps", "N", "Draw the whole clip, at this many frames a second (default 30)",
            [&](Text value) {
              motion.fps = parse_number(value, 0.1, 1000);
              motion.is_film = true;
            });
  command
      .add_flag_callback(
          "--turntable", [&] { motion.is_film = motion.is_turntable = true; },
          "Take the camera once round the model")
      ->group(heading);
  group.add("--duration", "SECONDS",
            "Its length (default: the clip's or the world's, or 4 for a turntable)",
            [&](Text value) {
              motion.duration = seconds(parse_number(value, 0, longest_time));
              motion.is_film = true;
            });
}

}  // namespace spinney::cli
