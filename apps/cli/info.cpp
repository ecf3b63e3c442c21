#include <fmt/core.h>

#include <cmath>

#include "cameras.hpp"
#include "commands.hpp"
#include "text.hpp"

namespace spinney::cli {
namespace {

std::string_view projection_of(const NamedCamera& camera) {
  return std::holds_alternative<Orthographic>(camera.camera.lens) ? "orthographic" : "perspective";
}

std::string as_json(const Subject& subject, const Model& model, const Box& box) {
  std::vector<std::string> clips;
  for (const Clip& clip : model.clips()) {
    clips.push_back(fmt::format(R"({{"name": {}, "seconds": {}}})", to_json(clip.name),
                                static_cast<float>(clip.length.in_seconds())));
  }
  std::vector<std::string> cameras;
  for (const NamedCamera& camera : model.cameras()) {
    cameras.push_back(fmt::format(R"({{"name": {}, "projection": "{}"}})",
                                  to_json(camera_name(subject, model, cameras.size())),
                                  projection_of(camera)));
  }
  return fmt::format(
      "{{\n  \"triangles\": {},\n  \"bounds\": {{\"min\": {}, \"max\": {}}},\n  \"materials\": "
      "{},\n  \"textures\": {},\n"
      "  \"animations\": [{}],\n  \"cameras\": [{}],\n  \"lights\": {},\n  \"from_cache\": "
      "{},\n  \"load_ms\": {:.3f},\n"
      "  \"scenes\": {},\n  \"variants\": {},\n  \"warnings\": {}\n}}\n",
      triangle_count(subject.scene, subject.assets), to_json(box.min), to_json(box.max),
      model.material_count(), model.texture_count(), joined(clips), joined(cameras),
      model.light_count(), model.is_from_cache(), subject.load_ms, to_json(model.scenes()),
      to_json(model.variants()), to_json(model.warnings()));
}

std::string as_table(const Subject& subject, const Model& model, const Box& box) {
  std::string table;
  const auto add_row = [&](std::string_view heading, const auto& value) {
    table += fmt::format("{:<12}{}\n", heading, value);
  };
  const auto add_item = [&](std::size_t index, std::string_view name, std::string_view detail) {
    add_row("", fmt::format("{}: {}{}", index, name.empty() ? "unnamed" : printable(name),
                            detail.empty() ? "" : fmt::format(" ({})", detail)));
  };
  const auto point = [](const DVec3& at) {
    return fmt::format("({:.7g}, {:.7g}, {:.7g})", at.x, at.y, at.z);
  };
  add_row("triangles", triangle_count(subject.scene, subject.assets));
  add_row("size",
          fmt::format("{:.4g} x {:.4g} x {:.4g} m", box.size().x, box.size().y, box.size().z));
  add_row("bounds", point(box.min) + " to " + point(box.max));
  add_row("materials", model.material_count());
  add_row("textures", model.texture_count());
  add_row("lights", model.light_count());
  add_row("cameras", model.cameras().size());
  for (std::size_t i = 0; i < model.cameras().size(); ++i) {
    add_item(i, camera_name(subject, model, i), projection_of(model.cameras()[i]));
  }
  add_row("animations", model.clips().size());
  for (std::size_t i = 0; i < model.clips().size(); ++i) {
    add_item(i, model.clips()[i].name,
             fmt::format("{:.3g} s", model.clips()[i].length.in_seconds()));
  }
  for (const auto& [heading, names] :
       {std::pair("scenes", model.scenes()), {"variants", model.variants()}}) {
    add_row(heading, names.size());
    for (std::size_t i = 0; i < names.size(); ++i) add_item(i, names[i], "");
  }
  add_row("loaded in", fmt::format("{:.1f} ms{}", subject.load_ms,
                                   model.is_from_cache() ? ", from the cache" : ""));
  return table;
}

}  // namespace

void run_info(const Request& request, const Subject& subject, const Model& model) {
  Box box = bounds(subject.scene, subject.assets);
  if (box.empty()) box = {DVec3(0), DVec3(0)};
  if (!std::isfinite(glm::length(box.size()))) {
    throw Error(request.model.string() + ": its nodes' transforms are too large to compute with");
  }
  print(request.json ? as_json(subject, model, box) : as_table(subject, model, box));
}

}  // namespace spinney::cli
