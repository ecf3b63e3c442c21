#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <array>

#include "batch_options.hpp"
#include "loading_options.hpp"
#include "numbering.hpp"
#include "option_group.hpp"
#include "request.hpp"
#include "values.hpp"

namespace spinney::cli {
namespace {

constexpr const char* program_examples = R"(Examples:
  spinney demo -o spinney.png
  spinney render model.glb -o out.png
  spinney info model.glb
  spinney convert model.fbx model.glb
  spinney view model.glb
  spinney grow forest.toml -o forest
  spinney batch models -o thumbnails --size 256x256
  spinney bench model.glb --frames 20 --json

"spinney COMMAND --help" lists a command's options.
Exit status: 0 done, 1 bad input or a failed job, 2 wrong usage.)";

constexpr const char* render_examples = R"(Examples:
  spinney render model.glb -o out.png
  spinney render model.glb -o side.jpg --orbit 90,0 --size 640x480 --background '#ffffff'
  spinney render model.glb -o sunny.png --ground --sun -40,50,2 --shadows on
  spinney render model.glb -o walk.webp --animation Walk --fps 30 --size 512x512
  spinney render model.glb -o turn_%03d.png --turntable
  spinney render fire.efkefc -o fire.webp --fps 30 --background '#000000'
  spinney render model.glb -o lit.png --environment sky.hdr --background environment
  spinney render model.glb -o rgb.png --depth depth.npy --ids ids.npy --meta meta.json
  spinney render model.glb -o cv.png --size 640x480 --intrinsics 600,600,319.5,239.5 \
      --pose 1,0,0,0,0,-1,0,0,0,0,-1,4)";

const char* default_size_of(std::string_view command) {
  if (command == "view") return "1280x720";
  return command == "demo" ? "1920x1080" : "1024x1024";
}

void add_picture_options(CLI::App& command, Request& request) {
  RenderOptions& options = request.options;
  const OptionGroup group(command, "Picture");
  if (command.get_name() != "batch" && command.get_name() != "view") {
    group.add("-o,--output", "FILE",
              "A .png, .jpg or .webp file, or - for a PNG on standard output",
              [&](Text value) { request.outputs.picture = value; });
  }
  group.add("--size", "WxH",
            fmt::format("Pixels (default {})", default_size_of(command.get_name())),
            [&](Text value) {
              options.size = parse_size(value);
              request.is_size_given = true;
            });
  group.add("--samples", "1|4", "Anti-aliasing (default 4)",
            [&](Text value) { options.samples = parse_choice(value, {"1", "4"}) == 0 ? 1 : 4; });
  group.add("--background", "WHAT",
            "transparent (default, or a world's sky), environment or '#rrggbb'",
            [&](Text value) { request.background = parse_background(value); });
  group.add("--tone-map", "NAME", "neutral (default), aces or none", [&](Text value) {
    constexpr std::array tone_maps = {ToneMap::neutral, ToneMap::aces, ToneMap::none};
    options.tone_map = tone_maps[parse_choice(value, {"neutral", "aces", "none"})];
  });
  group.add("--exposure", "FACTOR",
            "Multiplies radiance (default 1, or what suits lights in real units)",
            [&](Text value) { options.exposure = parse_exposure(value); });
  group.add("--backend", "cpu|vulkan",
            command.get_name() == "view" ? "The renderer (default: a real GPU, if there is one)"
                                         : "The renderer (default cpu)",
            [&](Text value) { request.uses_vulkan = parse_choice(value, {"cpu", "vulkan"}) == 1; });
  group.add("--device", "NAME|INDEX",
            "A Vulkan device, from \"spinney devices\" (default: the first)",
            [&](Text value) { request.device = value; });
}

void add_camera_options(CLI::App& command, CameraRequest& camera) {
  const OptionGroup group(command, "Camera");
  group.add("--orbit", "AZ,EL", "Frame the model from there, in degrees (default 30,20)",
            [&](Text value) { camera.orbit = parse_orbit(value); });
  group.add("--eye", "X,Y,Z", "Stand there, in metres, +y up",
            [&](Text value) { camera.eye = parse_point(value); });
  group.add("--target", "X,Y,Z", "What --eye looks at (default: the model's centre)",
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

void add_light_options(CLI::App& command, Request& request) {
  const OptionGroup group(command, "Light");
  group.add("--environment", "WHAT",
            "studio (default, or a world's sky), none, or an .hdr or .exr panorama",
            [&](Text value) { request.environment = value; });
  group.add("--sun", "AZ,EL,LUX", "Add a directional light from there",
            [&](Text value) { request.sun = parse_sun(value); });
  group.add("--lights", "on|off", "Use the file's own lights (default on)",
            [&](Text value) { request.model_lights = parse_choice(value, {"on", "off"}) == 0; });
  group.add("--shadows", "on|off", "Lights cast shadows (default off, but on for a world)",
            [&](Text value) { request.shadows = parse_choice(value, {"on", "off"}) == 0; });
  command.add_flag("--ground", request.ground, "Put a soft shadow under the model, in alpha too")
      ->group("Light");
}

void add_data_options(CLI::App& command, OutputPaths& outputs) {
  const OptionGroup group(command, "Data beside the picture");
  group.add("--depth", "F.npy", "Metres along the view axis; 0 for nothing",
            [&](Text value) { outputs.depth = value; });
  group.add("--ids", "F.npy", "An id for each object or instance; 0 for nothing",
            [&](Text value) { outputs.ids = value; });
  group.add("--normals", "F.npy", "World-space normals",
            [&](Text value) { outputs.normals = value; });
  group.add("--meta", "F.json", "The OpenCV camera, and what each id stands for",
            [&](Text value) { outputs.meta = value; });
}

constexpr double longest_time = 1e9;

void add_pose_options(CLI::App& command, Request& request) {
  const OptionGroup group(command, "Pose");
  group.add("--animation", "NAME|INDEX", "Pose it by that clip (default: its rest pose)",
            [&](Text value) { request.motion.clip = value; });
  group.add("--time", "SECONDS", "Where in that clip or the first (default 0), or in an effect",
            [&](Text value) {
              request.motion.time = seconds(parse_number(value, -longest_time, longest_time));
            });
  if (command.get_name() == "convert") return;
  group.add("--seed", "N", "Another playing of an effect (default 0)",
            [&](Text value) { request.motion.seed = parse_count(value, 0, 2'000'000'000); });
}

void add_film_options(CLI::App& command, MotionRequest& motion) {
  const std::string heading =
      command.get_name() == "batch"
          ? "Film (into an animated .png or .webp)"
          : "Film (into an animated .png or .webp, or files named like frame_%04d.png)";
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
  group.add("--duration", "SECONDS", "Its length (default: the clip's, or 4 for a turntable)",
            [&](Text value) {
              motion.duration = seconds(parse_number(value, 0, longest_time));
              motion.is_film = true;
            });
}

constexpr const char* model_help =
    "glTF, OBJ, FBX, Collada, STL, PLY, three.js JSON, .spny and others";

void add_path(CLI::App& command, Text name, Text help, std::filesystem::path& path) {
  command.add_option_function<std::string>(
             name, [&](Text value) { path = value; }, help)
      ->type_name("")
      ->required();
}

void add_convert_command(CLI::App& program, Request& request) {
  CLI::App& command =
      *program.add_subcommand("convert", "Write a model in another format")->group("Commands");
  command.preparse_callback([&](std::size_t) { request.command = Command::convert; });
  add_path(command, "MODEL", model_help, request.model);
  add_path(command, "OUT", "A .spny, .glb, .gltf, .obj or .json (three.js) file",
           request.converted);
  add_pose_options(command, request);
  add_import_options(command, request.loading);
  add_running_options(command, request.loading);
}

void add_replace_option(CLI::App& command, Request& request) {
  command
      .add_flag("--replace", request.replaces_world, "Also replace a world that has been edited")
      ->group("World");
}

void add_grow_command(CLI::App& program, Request& request) {
  CLI::App& command =
      *program.add_subcommand("grow", "Make a world of terrain and plants")->group("Commands");
  command.preparse_callback([&](std::size_t) { request.command = Command::grow; });
  add_path(command, "RECIPE", "A TOML file, as docs/recipes.md describes", request.model);
  OptionGroup(command, "Options").add("-o,--output", "DIR", "The world's folder", [&](Text value) {
    request.saved_world = value;
  });
  add_replace_option(command, request);
  add_asset_root_option(command, request.loading);
  add_limit_options(command, request.loading);
  add_running_options(command, request.loading);
}

void add_batch_command(CLI::App& program, Request& request) {
  CLI::App& command =
      *program.add_subcommand("batch", "Draw many models into a folder")->group("Commands");
  command.preparse_callback([&](std::size_t) { request.command = Command::batch; });
  add_batch_options(command, request.batch);
  add_picture_options(command, request);
  add_camera_options(command, request.camera);
  add_light_options(command, request);
  add_data_options(command, request.outputs);
  add_pose_options(command, request);
  add_film_options(command, request.motion);
  add_import_options(command, request.loading);
  add_running_options(command, request.loading);
}

void add_cache_command(CLI::App& program, Request& request) {
  CLI::App& command =
      *program.add_subcommand("cache", "Show or clear the cache of models")->group("Commands");
  command.preparse_callback([&](std::size_t) { request.command = Command::cache; });
  const auto take_job = [&](Text value) {
    request.clears_cache = parse_choice(value, {"info", "clear"}) == 1;
  };
  command.add_option_function<std::string>("JOB", take_job, "info or clear")
      ->type_name("")
      ->required();
  command.add_flag("--json", request.json, "Print one JSON document");
  add_cache_options(command, request.loading.cache);
}

void add_command(CLI::App& program, Command kind, Text name, Text help, Request& request) {
  CLI::App& command = *program.add_subcommand(name, help)->group("Commands");
  command.preparse_callback([&request, kind, name](std::size_t) {
    request.command = kind;
    request.options.size = parse_size(default_size_of(name));
  });
  command.footer(kind == Command::render ? render_examples : "");
  const OptionGroup world(command, "World");
  if (kind == Command::demo) {
    world.add("--plants", "N", "Grow at least this many, on more land (default 1000000)",
              [&](Text value) { request.demo_plants = parse_number(value, 1, 2e8); });
    world.add("--save", "DIR", "Keep the world there",
              [&](Text value) { request.saved_world = value; });
    add_replace_option(command, request);
  } else {
    add_path(command, "MODEL", std::string(model_help) + "; an effect; a world's folder",
             request.model);
    world.add("--world-memory", "MIB", "The most of a world's regions to load (default 2048)",
              [&](Text value) { request.streaming.max_bytes = parse_mebibytes(value); });
  }
  if (kind == Command::info || kind == Command::bench) {
    command.add_flag("--json", request.json, "Print one JSON document");
  }
  if (kind == Command::bench) {
    OptionGroup(command, "Options")
        .add("--frames", "N", "Timed frames (default 10)",
             [&](Text value) { request.frames = parse_count(value, 1, 1'000'000); });
  }
  if (kind != Command::info) {
    add_picture_options(command, request);
    add_camera_options(command, request.camera);
    add_light_options(command, request);
  }
  if (kind != Command::info && kind != Command::view) add_data_options(command, request.outputs);
  if (kind != Command::demo) add_pose_options(command, request);
  if (kind == Command::render || kind == Command::demo) add_film_options(command, request.motion);
  if (kind != Command::demo) add_import_options(command, request.loading);
  add_running_options(command, request.loading);
}

void note_look_arguments(const CLI::App& command, Request& request) {
  for (const CLI::Option* option : command.get_options()) {
    const std::string& heading = option->get_group();
    const bool is_look =
        heading == "Picture" || heading == "Light" || heading == "Import" || heading == "World";
    if (option->count() == 0 || !is_look || option->get_name() == "--size") continue;
    request.look_arguments.push_back(option->get_name());
    if (option->get_expected_min() > 0) request.look_arguments.push_back(option->results().back());
  }
}

}  // namespace

std::optional<Request> parse_command_line(int count, const char* const* arguments) {
  Request request;
  CLI::App program("Spinney draws 3D models, with no GPU, display or driver.", "spinney");
  program.set_version_flag("--version", fmt::format("spinney {}", version()));
  program.get_formatter()->column_width(32);
  program.get_formatter()->label("SUBCOMMAND", "COMMAND");
  program.require_subcommand(0, 1);
  add_command(program, Command::render, "render",
              "Draw a model, an effect or a world into a picture", request);
  add_command(program, Command::info, "info", "Say what a model holds", request);
  add_command(program, Command::bench, "bench", "Time the drawing of a model", request);
  add_command(program, Command::demo, "demo", "Grow and draw the built-in world", request);
  add_command(program, Command::view, "view", "Open a window on a model, an effect or a world",
              request);
  add_grow_command(program, request);
  add_convert_command(program, request);
  add_batch_command(program, request);
  add_cache_command(program, request);
  program.add_subcommand("devices", "List the Vulkan devices, the best first")
      ->group("Commands")
      ->preparse_callback([&](std::size_t) { request.command = Command::devices; })
      ->add_flag("--json", request.json, "Print one JSON document");
  program.footer(program_examples);

  try {
    program.parse(count, arguments);
  } catch (const CLI::Success& done) {
    program.exit(done);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    if (!program.get_subcommands().empty()) throw UsageError(error.what());
  }
  if (program.get_subcommands().empty()) {
    throw UsageError(fmt::format(
        "expected render, info, bench, demo, view, grow, convert, batch, cache or devices{}",
        count > 1 ? fmt::format(", but got \"{}\"", arguments[1]) : ""));
  }
  const bool can_be_film = request.command == Command::render || request.command == Command::demo;
  request.motion.is_film |= can_be_film && is_numbered(request.outputs.picture);
  if (request.command == Command::batch) complete_batch(*program.get_subcommands()[0], request);
  if (request.command == Command::view) note_look_arguments(*program.get_subcommands()[0], request);
  check_request(request);
  return request;
}

}  // namespace spinney::cli
