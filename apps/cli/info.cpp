#include <fmt/core.h>

#include <cmath>

#include "cameras.hpp"
#include "commands.hpp"
#include "core/fail.hpp"
#include "text.hpp"

namespace spinney::cli {
namespace {

/// What a model, an effect or a world holds.
struct Contents {
  std::size_t materials = 0;
  std::size_t textures = 0;
  std::size_t lights = 0;
  bool is_from_cache = false;
  std::vector<std::pair<std::string, Duration>> clips{};
  std::span<const std::string> scenes{};
  std::span<const std::string> variants{};
  std::vector<std::string> warnings{};
  std::vector<std::string> plant_types{};
};

Contents contents_of(const Subject& subject) {
  if (const std::optional<Model>& model = subject.model) {
    Contents contents = {model->material_count(),
                         model->texture_count(),
                         model->light_count(),
                         model->is_from_cache(),
                         {},
                         model->scenes(),
                         model->variants()};
    for (const Clip& clip : model->clips()) contents.clips.emplace_back(clip.name, clip.length);
    return contents;
  }
  if (const Effect* effect = subject.effect()) {
    return {.textures = effect->model().texture_count(),
            .clips = {{std::string(subject.scene.name(subject.instance.root)),
                       effect->model().length()}}};
  }
  const Field& field = *subject.field();
  Contents contents = {.materials = field.layers().size(),
                       .lights = subject.setting && subject.setting->sun ? 1u : 0u};
  for (const TerrainLayer& layer : field.layers()) contents.textures += layer.texture ? 1u : 0u;
  for (std::size_t i = 0; i < field.type_count(); ++i) {
    contents.plant_types.push_back(field.type(i).name);
    contents.materials += field.type(i).levels[0].model.material_count();
    contents.textures += field.type(i).levels[0].model.texture_count();
  }
  return contents;
}

std::string_view projection_of(const Subject& subject, std::size_t camera) {
  const bool is_orthographic = subject.model && std::holds_alternative<Orthographic>(
                                                    subject.model->cameras()[camera].camera.lens);
  return is_orthographic ? "orthographic" : "perspective";
}

std::string as_json(const Subject& subject, const Contents& contents, const Box& box) {
  std::vector<std::string> clips;
  clips.reserve(contents.clips.size());
  for (const auto& [name, length] : contents.clips) {
    clips.push_back(fmt::format(R"({{"name": {}, "seconds": {}}})", to_json(name),
                                static_cast<float>(length.in_seconds())));
  }
  std::vector<std::string> cameras;
  cameras.reserve(subject.instance.cameras.size());
  for (std::size_t i = 0; i < subject.instance.cameras.size(); ++i) {
    cameras.push_back(fmt::format(R"({{"name": {}, "projection": "{}"}})",
                                  to_json(camera_name(subject, i)), projection_of(subject, i)));
  }
  std::vector<std::string> members;
  const auto add = [&](std::string_view key, const auto& value) {
    members.push_back(fmt::format("  \"{}\": {}", key, value));
  };
  add("triangles", triangle_count(subject.scene, subject.assets));
  if (const Field* field = subject.field()) {
    add("plants", field->plant_count());
    add("plant_types", to_json(contents.plant_types));
    add("regions", field->usage().regions);
  }
  if (const Effect* effect = subject.effect()) {
    add("emitters", effect->model().emitter_count());
    add("time", static_cast<float>(effect->time().in_seconds()));
    add("particles", effect->particle_count());
  }
  add("bounds", fmt::format(R"({{"min": {}, "max": {}}})", to_json(box.min), to_json(box.max)));
  add("materials", contents.materials);
  add("textures", contents.textures);
  add("animations", '[' + joined(clips) + ']');
  add("cameras", '[' + joined(cameras) + ']');
  add("lights", contents.lights);
  add("from_cache", contents.is_from_cache);
  add("load_ms", fmt::format("{:.3f}", subject.load_ms));
  add("scenes", to_json(contents.scenes));
  add("variants", to_json(contents.variants));
  add("warnings", to_json(contents.warnings));
  return "{\n" + joined(members, ",\n") + "\n}\n";
}

std::string as_table(const Subject& subject, const Contents& contents, const Box& box) {
  std::string table;
  const auto add_row = [&](std::string_view heading, const auto& value) {
    table += fmt::format("{:<12}{}\n", heading, value);
  };
  const auto add_item = [&](std::size_t index, std::string_view name, std::string_view detail) {
    add_row("", fmt::format("{}: {}{}", index, name.empty() ? "unnamed" : one_line(name),
                            detail.empty() ? "" : fmt::format(" ({})", detail)));
  };
  const auto point = [](const DVec3& at) {
    return fmt::format("({:.7g}, {:.7g}, {:.7g})", at.x, at.y, at.z);
  };
  add_row("triangles", triangle_count(subject.scene, subject.assets));
  if (const Field* field = subject.field()) {
    add_row("plants", field->plant_count());
    add_row("types", field->type_count());
    for (std::size_t i = 0; i < field->type_count(); ++i) {
      add_item(i, field->type(i).name, fmt::format("{} levels", field->type(i).levels.size()));
    }
    add_row("regions", field->usage().regions);
  }
  if (const Effect* effect = subject.effect()) {
    add_row("emitters", effect->model().emitter_count());
    add_row("particles",
            fmt::format("{} at {:.3g} s", effect->particle_count(), effect->time().in_seconds()));
  }
  add_row("size",
          fmt::format("{:.4g} x {:.4g} x {:.4g} m", box.size().x, box.size().y, box.size().z));
  add_row("bounds", point(box.min) + " to " + point(box.max));
  add_row("materials", contents.materials);
  add_row("textures", contents.textures);
  add_row("lights", contents.lights);
  add_row("cameras", subject.instance.cameras.size());
  for (std::size_t i = 0; i < subject.instance.cameras.size(); ++i) {
    add_item(i, camera_name(subject, i), projection_of(subject, i));
  }
  add_row("animations", contents.clips.size());
  for (std::size_t i = 0; i < contents.clips.size(); ++i) {
    const auto& [name, length] = contents.clips[i];
    add_item(i, name, fmt::format("{:.3g} s", length.in_seconds()));
  }
  for (const auto& [heading, names] :
       {std::pair("scenes", contents.scenes), {"variants", contents.variants}}) {
    add_row(heading, names.size());
    for (std::size_t i = 0; i < names.size(); ++i) add_item(i, names[i], "");
  }
  add_row("loaded in", fmt::format("{:.1f} ms{}", subject.load_ms,
                                   contents.is_from_cache ? ", from the cache" : ""));
  return table;
}

}  // namespace

void run_info(const Request& request, const Subject& subject) {
  Box box = bounds(subject.scene, subject.assets);
  if (box.empty()) box = {DVec3(0), DVec3(0)};
  if (!std::isfinite(glm::length(box.size()))) {
    throw Error(request.model.string() + ": its nodes' transforms are too large to compute with");
  }
  Contents contents = contents_of(subject);
  contents.warnings = warnings_of(request, subject);
  print(request.json ? as_json(subject, contents, box) : as_table(subject, contents, box));
}

}  // namespace spinney::cli
