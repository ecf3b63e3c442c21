#include <fmt/core.h>
#include <unistd.h>

#include <CLI/CLI.hpp>

#include "batch_options.hpp"
#include "drawing_options.hpp"
#include "label_options.hpp"
#include "loading_options.hpp"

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
  spinney render model.glb -o real.png --ground --quality best
  spinney render model.glb -o walk.webp --animation Walk --fps 30 --size 512x512
  spinney render model.glb -o turn_%03d.png --turntable
  spinney render arm.urdf -o arm.png --package arm=ros/arm --joints elbow=1.2,slide=0.05
  spinney render fire.efkefc -o fire.webp --fps 30 --background '#000000'
  spinney render model.glb -o lit.png --environment sky.hdr --background environment
  spinney render model.glb -o rgb.png --depth depth.npy --ids ids.npy --meta meta.json
  spinney render model.glb --preview all.png --preview-of all --size 320x240
  spinney render model.glb -o cv.png --size 640x480 --intrinsics 600,600,319.5,239.5 \
      --pose 1,0,0,0,0,-1,0,0,0,0,-1,4)";

constexpr const char* model_help =
    "glTF, OBJ, PLY, STL, 3MF, FBX, Collada, URDF, three.js JSON, .spny and others";

void add_path(CLI::App& command, Text name, Text help, std::filesystem::path& path) {
  command.add_option_function<std::string>(
             name, [&](Text value) { path = value; }, help)
      ->type_name("")
      ->required();
}

void add_json_option(CLI::App& command, bool& json) {
  command.add_flag("--json", json, "Print one JSON document");
}

void add_replace_option(CLI::App& command, GrowJob& job) {
  command.add_flag("--replace", job.replace, "Also replace a world that has been edited")
      ->group("World");
}

void add_subject_options(CLI::App& command, RenderJob& job) {
  add_path(command, "MODEL", std::string(model_help) + "; an effect; a world's folder", job.model);
  OptionGroup(command, "World")
      .add("--world-memory", "MIB", "The most of a world's regions to load (default 2048)",
           [&](Text value) { job.streaming.max_bytes = parse_mebibytes(value); });
}

void add_loading_options(CLI::App& command, LoadOptions& loading) {
  add_import_options(command, loading);
  add_running_options(command, loading);
}

void require_output(const JobOutputs& outputs) {
  if (outputs == JobOutputs()) throw UsageError("say where the picture goes, as in -o out.png");
}

std::vector<std::string> look_arguments_of(const CLI::App& command) {
  std::vector<std::string> arguments;
  for (const CLI::Option* option : command.get_options()) {
    const std::string& heading = option->get_group();
    const bool is_look = heading == "Picture" || heading == "Light" || heading == "Import" ||
                         heading == "World" || heading == "Quality" ||
                         option->get_name() == "--joints";
    if (option->count() == 0 || !is_look || option->get_name() == "--size") continue;
    const bool is_list = option->get_multi_option_policy() == CLI::MultiOptionPolicy::Join;
    for (const std::string& value :
         std::span(option->results()).last(is_list ? option->count() : 1)) {
      arguments.push_back(option->get_name());
      if (option->get_expected_min() > 0) arguments.push_back(value);
    }
  }
  return arguments;
}

/// Each command's options fill a value of its own. Its callback completes and checks that.
class Commands {
 public:
  explicit Commands(CLI::App& program) : program_(program) {
    add_render();
    add_info();
    add_bench();
    add_demo();
    add_view();
    add_grow();
    add_convert();
    add_batch();
    add_cache();
    add_json_option(add("devices", "List the Vulkan devices, the best first", devices_),
                    devices_.json);
  }

  std::optional<Command> chosen;

 private:
  template <class Value>
  CLI::App& add(Text name, Text help, Value& value, const std::function<void()>& finish = [] {}) {
    return *program_.add_subcommand(name, help)
                ->group("Commands")
                ->callback([this, &value, finish] {
                  finish();
                  chosen = value;
                });
  }

  void add_look_options(CLI::App& command, RenderJob& job) {
    add_picture_options(command, job, device_);
    add_quality_options(command, job);
    add_camera_options(command, job.camera);
    add_light_options(command, job);
    if (command.get_name() != "view") {
      add_lens_options(command, job);
      add_data_options(command, job.outputs);
      add_label_options(command, job);
    }
    // A batch has no worlds, and the viewer would save the hour with one.
    if (command.get_name() != "batch" && command.get_name() != "view") {
      add_hour_option(command, job);
    }
    if (command.get_name() == "demo") return add_time_option(command, job.motion);
    add_normalize_option(command, job);
    add_point_and_line_options(command, job);
    add_pose_options(command, job.motion);
  }

  void choose_device(RenderJob& job) const {
    if (device_.name && device_.uses_vulkan == false) {
      throw UsageError("--device is for --backend vulkan");
    }
    if (device_.uses_vulkan.value_or(device_.name.has_value())) {
      job.vulkan = {device_.name, std::getenv("SPINNEY_VULKAN_VALIDATE") != nullptr};
    }
  }

  void finish(RenderJob& job) const {
    choose_device(job);
    check_job(job);
    if (job.outputs.picture == "-" && ::isatty(STDOUT_FILENO) != 0) {
      throw UsageError("-o -: standard output is a terminal");
    }
  }

  void add_render() {
    CLI::App& command =
        add("render", "Draw a model, an effect or a world into a picture", render_, [this] {
          finish(render_);
          require_output(render_.outputs);
        });
    command.footer(render_examples);
    add_subject_options(command, render_);
    add_look_options(command, render_);
    add_film_options(command, render_.motion);
    add_loading_options(command, render_.loading);
  }

  void add_info() {
    CLI::App& command = add("info", "Say what a model holds", info_);
    add_subject_options(command, info_.job);
    add_json_option(command, info_.json);
    add_normalize_option(command, info_.job);
    add_pose_options(command, info_.job.motion);
    add_loading_options(command, info_.job.loading);
  }

  void add_bench() {
    CLI::App& command = add("bench", "Time the drawing of a model", bench_, [this] {
      if (bench_.job.outputs.picture == "-") {
        throw UsageError("-o -: bench prints its figures there");
      }
      finish(bench_.job);
    });
    add_subject_options(command, bench_.job);
    add_json_option(command, bench_.json);
    OptionGroup(command, "Options")
        .add("--frames", "N", "Timed frames (default 10)",
             [this](Text value) { bench_.frames = parse_count(value, 1, 1'000'000); });
    add_look_options(command, bench_.job);
    add_loading_options(command, bench_.job.loading);
  }

  void add_demo() {
    CLI::App& command = add("demo", "Grow and draw the built-in world", demo_, [this] {
      finish(demo_.job);
      demo_.growing.loading = demo_.job.loading;
      if (demo_.growing.folder.empty()) require_output(demo_.job.outputs);
    });
    demo_.job.size = parse_size(default_size_of("demo"));
    const OptionGroup world(command, "World");
    world.add("--plants", "N", "Grow at least this many, on more land (default 1000000)",
              [this](Text value) { demo_.growing.demo_plants = parse_number(value, 1, 2e8); });
    world.add("--save", "DIR", "Keep the world there",
              [this](Text value) { demo_.growing.folder = value; });
    add_replace_option(command, demo_.growing);
    add_look_options(command, demo_.job);
    add_film_options(command, demo_.job.motion);
    add_running_options(command, demo_.job.loading);
  }

  void add_view() {
    CLI::App& command =
        add("view", "Open a window on a model, an effect or a world", view_, [this] {
          finish(view_.job);
          view_.may_choose_backend = !device_.uses_vulkan && !device_.name;
          view_.look_arguments = look_arguments_of(*program_.get_subcommand("view"));
        });
    view_.job.size = parse_size(default_size_of("view"));
    add_subject_options(command, view_.job);
    add_look_options(command, view_.job);
    add_loading_options(command, view_.job.loading);
  }

  void add_grow() {
    CLI::App& command = add("grow", "Make a world of terrain and plants", grow_, [this] {
      if (grow_.folder.empty()) throw UsageError("say where the world goes, as in -o forest");
      if (grow_.recipe.empty()) throw UsageError("RECIPE is empty");
    });
    add_path(command, "RECIPE", "A TOML file, as docs/recipes.md describes", grow_.recipe);
    OptionGroup(command, "Options")
        .add("-o,--output", "DIR", "The world's folder",
             [this](Text value) { grow_.folder = value; });
    add_replace_option(command, grow_);
    add_asset_root_option(command, grow_.loading);
    add_limit_options(command, grow_.loading);
    add_running_options(command, grow_.loading);
  }

  void add_convert() {
    CLI::App& command = add("convert", "Write a model in another format", convert_,
                            [this] { check_job(convert_); });
    add_path(command, "MODEL", model_help, convert_.model);
    add_path(command, "OUT", "A .spny, .glb, .gltf, .obj, .ply, .stl or .json (three.js) file",
             convert_.output);
    add_pose_options(command, convert_);
    add_loading_options(command, convert_.loading);
  }

  void add_batch() {
    CLI::App& command = add("batch", "Draw many models into a folder", batch_, [this] {
      if (view_count_ > 0) {
        batch_.views = views_round(view_count_, batch_.each.camera.orbit.value_or(Orbit()));
      }
      choose_device(batch_.each);
      check_job(batch_);
    });
    add_batch_options(command, batch_, view_count_);
    add_look_options(command, batch_.each);
    add_film_options(command, batch_.each.motion);
    add_loading_options(command, batch_.each.loading);
  }

  void add_cache() {
    CLI::App& command = add("cache", "Show or clear the cache of models", cache_);
    const auto take_job = [this](Text value) {
      cache_.clears = parse_choice(value, {"info", "clear"}) == 1;
    };
    command.add_option_function<std::string>("JOB", take_job, "info or clear")
        ->type_name("")
        ->required();
    add_json_option(command, cache_.json);
    add_cache_options(command, cache_.options);
  }

  CLI::App& program_;
  DeviceChoice device_;
  int view_count_ = 0;
  RenderJob render_;
  Info info_;
  Bench bench_;
  Demo demo_;
  View view_;
  GrowJob grow_;
  ConvertJob convert_;
  BatchJob batch_;
  Cache cache_;
  Devices devices_;
};

}  // namespace

std::optional<Command> parse_command_line(int count, const char* const* arguments) {
  CLI::App program("Spinney draws 3D models, with no GPU, display or driver.", "spinney");
  program.set_version_flag("--version", fmt::format("spinney {}", version()));
  program.get_formatter()->column_width(32);
  program.get_formatter()->label("SUBCOMMAND", "COMMAND");
  program.require_subcommand(0, 1);
  Commands commands(program);
  program.footer(program_examples);
  try {
    program.parse(count, arguments);
  } catch (const CLI::Success& done) {
    program.exit(done);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    if (!program.get_subcommands().empty()) throw UsageError(error.what());
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
  if (commands.chosen) return std::move(commands.chosen);
  throw UsageError(fmt::format(
      "expected render, info, bench, demo, view, grow, convert, batch, cache or devices{}",
      count > 1 ? fmt::format(", but got \"{}\"", arguments[1]) : ""));
}

}  // namespace spinney::cli
