#include "outputs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/bytes.hpp"
#include "text.hpp"

namespace spinney::cli {
namespace {

std::string camera_json(const Viewpoint& viewpoint, Size size) {
  const Intrinsics lens = opencv_intrinsics(viewpoint.camera, size);
  const OpenCvPose pose = opencv_pose(viewpoint);
  const glm::dmat3 rows = glm::transpose(pose.rotation);
  return fmt::format(
      "{{\n    \"projection\": \"{}\",\n    \"fx\": {}, \"fy\": {}, \"cx\": {}, \"cy\": {},\n"
      "    \"K\": [{}, {}, [0, 0, 1]],\n    \"R\": [{}, {}, {}],\n    \"t\": {},\n    \"eye\": "
      "{}\n  }}",
      std::holds_alternative<Orthographic>(viewpoint.camera.lens) ? "orthographic" : "perspective",
      lens.fx, lens.fy, lens.cx, lens.cy, to_json({lens.fx, 0, lens.cx}),
      to_json({0, lens.fy, lens.cy}), to_json(rows[0]), to_json(rows[1]), to_json(rows[2]),
      to_json(pose.translation), to_json(viewpoint.pose.translation));
}

/// For a plant's id, more members of its entry.
std::string plant_json(const Field& field, std::uint32_t number) {
  const std::optional<PlantId> id = field.plant_numbered(number);
  if (!id) return R"(, "type": null)";
  const Plant plant = field.plant(*id);
  return fmt::format(R"(, "type": {}, "position": {})", to_json(field.type(plant.type).name),
                     to_json(plant.transform.translation));
}

std::string meta_json(const Scene& scene, const RenderOptions& options, const Surfaces& surfaces) {
  std::string objects;
  for (const IdRange& range : surfaces.id_ranges) {
    const std::string node = to_json(scene.name(range.node));
    const Field* field = scene.field(range.node);
    // A world has millions, so only those in the picture are listed.
    std::vector<bool> is_listed(range.count, field == nullptr);
    for (std::size_t i = 0; field != nullptr && i < surfaces.ids.pixels.size(); ++i) {
      const std::uint32_t number = surfaces.ids.pixels[i] - range.first_id;
      if (number < range.count) is_listed[number] = true;
    }
    for (std::uint32_t i = 0; i < range.count; ++i) {
      if (!is_listed[i]) continue;
      objects +=
          fmt::format("{}\n    {{\"id\": {}, \"node\": {}, \"entity\": {}, \"instance\": {}{}}}",
                      objects.empty() ? "" : ",", range.first_id + i, node, range.node.index(),
                      range.is_instanced ? std::to_string(i) : "null",
                      field != nullptr ? plant_json(*field, i) : "");
    }
  }
  return fmt::format(
      "{{\n  \"width\": {},\n  \"height\": {},\n  \"exposure\": {},\n  \"camera\": {},\n  "
      "\"objects\": [{}\n  ]\n}}\n",
      options.size.width, options.size.height, exposure_of(scene, options),
      camera_json(std::get<Viewpoint>(options.camera), options.size), objects);
}

/// A model and its texture often share a name, which is also the natural name for its picture.
void check_is_no_input(const Request& request, const Subject& subject,
                       const std::filesystem::path& output) {
  const auto is_output = [&](const std::filesystem::path& input) {
    std::error_code is_missing;
    return std::filesystem::equivalent(input, output, is_missing);
  };
  if (is_output(request.environment) || std::ranges::any_of(subject.side_files(), is_output)) {
    throw Error(output.string() + ": this file is one of the inputs; choose another name");
  }
}

}  // namespace

void Outputs::add(const std::filesystem::path& path, std::string content) {
  if (path == "-") {
    printed_ = std::move(content);
  } else if (!path.empty()) {
    check_is_no_input(request_, subject_, prefix_ + path.string());
    files_.push_back(
        {prefix_ + path.string(), as_bytes(contents_.emplace_back(std::move(content)))});
  }
}

void Outputs::add(const std::filesystem::path& path, std::span<const std::byte> content) {
  add(path, std::string(as_text(content)));
}

void Outputs::add_picture(const std::filesystem::path& path, const Image& picture) {
  if (path.empty()) return;
  const std::filesystem::path whole = prefix_ + path.string();
  add(path, naming_file(whole, [&] {
        return encode_image(picture, image_format_of(whole).value_or(ImageFormat::png));
      }));
}

void Outputs::add_data(const OutputPaths& paths, Engine& engine, const RenderOptions& options) {
  if (paths.depth.empty() && paths.ids.empty() && paths.normals.empty() && paths.meta.empty()) {
    return;
  }
  const Surfaces surfaces = naming_model(
      request_, [&] { return engine.render_surfaces(subject_.scene, subject_.assets, options); });
  if (!paths.depth.empty()) add(paths.depth, encode_npy(surfaces.depth));
  if (!paths.ids.empty()) add(paths.ids, encode_npy(surfaces.ids));
  if (!paths.normals.empty()) add(paths.normals, encode_npy(surfaces.normals));
  if (!paths.meta.empty()) add(paths.meta, meta_json(subject_.scene, options, surfaces));
}

void Outputs::write() const {
  write_files(files_, [&] {
    if (!printed_.empty()) print(printed_);
  });
}

}  // namespace spinney::cli
