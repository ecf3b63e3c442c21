#include "formats/assimp/read.hpp"

#include <algorithm>
#include <utility>

#include "assets/checks.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "formats/assimp/reader.hpp"
#include "formats/assimp/rewrite.hpp"
#include "formats/common/text_lines.hpp"

namespace spinney::assimp {
namespace {

using MaterialsByName = std::map<std::string, SourceMaterial>;

/// Its pictures are named from its own folder. Returns why it cannot be read, or nothing.
std::string add_library(const std::string& name, const UriReader& uris, MaterialsByName& materials,
                        ModelData& model) {
  try {
    std::string remark;
    const SharedBytes file = uris.read(name, remark);
    if (!remark.empty()) model.warnings.push_back(remark);
    const std::string folder = remark.empty() ? name.substr(0, name.find_last_of("/\\") + 1) : "";
    const auto place = [&](std::string& picture) {
      // Of a path on the author's drive, the longest end that is there will be taken.
      if (!picture.empty() && !is_absolute_path(picture)) {
        picture.insert(0, folder);
      } else if (!picture.empty() && !folder.empty()) {
        picture.insert(picture.find_last_of("/\\") + 1, folder);
      }
    };
    for (SourceMaterial& source : read_mtl(file.bytes)) {
      std::ranges::for_each(source.pictures, place);
      place(source.opacity_picture);
      materials.emplace(source.material.name, source);
    }
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

/// A line is one name with spaces in it, or several names. Failing both, a renamed pair of files
/// still shares its stem.
MaterialsByName read_libraries(std::span<const std::string> lines,
                               const std::filesystem::path& name, const UriReader& uris,
                               ModelData& model) {
  MaterialsByName materials;
  for (const std::string& line : lines) {
    const std::string failure = add_library(line, uris, materials, model);
    bool is_found = failure.empty();
    for (std::string_view words = is_found ? std::string_view() : line; !words.empty();) {
      is_found |= add_library(std::string(take_word(words)), uris, materials, model).empty();
    }
    if (is_found) continue;
    const std::string twin = name.stem().string() + ".mtl";
    model.warnings.push_back(
        add_library(twin, uris, materials, model).empty()
            ? fmt::format("{}; using \"{}\"", failure, twin)
            : fmt::format("{}; the model is drawn without these materials", failure));
  }
  return materials;
}

std::shared_ptr<const aiScene> import_rewritten(Bytes bytes, const std::filesystem::path& name,
                                                SourceFormat format, const UriReader& uris,
                                                const LoadLimits& limits, RewrittenObj& obj) {
  switch (format) {
    case SourceFormat::obj:
      obj = rewrite_obj(bytes);
      return import_scene(std::exchange(obj.text, {}), "model.obj", uris);
    case SourceFormat::fbx: return import_scene(rewrite_fbx(bytes), "model.fbx", uris);
    case SourceFormat::collada:
      return import_scene(rewrite_collada(bytes, limits.nesting), "model.dae", uris);
    case SourceFormat::stl: return import_scene(rewrite_stl(bytes), "model.stl", uris);
    case SourceFormat::ply: return import_scene(rewrite_ply(bytes), "model.ply", uris);
    default: return import_scene(as_text(bytes), name.filename(), uris);
  }
}

/// Null if the library lacks it. Those who write the files by hand do not mind letter case.
const SourceMaterial* find_material(const MaterialsByName& library, const std::string& name) {
  auto found = library.find(name);
  if (found == library.end()) {
    found = std::ranges::find(library, to_lower(name),
                              [](const auto& entry) { return to_lower(entry.first); });
  }
  return found != library.end() ? &found->second : nullptr;
}

/// Only those that some mesh uses, since Assimp adds one of its own. Returns each mesh's.
std::vector<std::size_t> add_materials(const aiScene& scene, SourceFormat format,
                                       const MaterialsByName& library, const UriReader& uris,
                                       const LoadLimits& limits, ModelData& model) {
  std::vector<SourceMaterial> all = read_materials(scene, format);
  all.emplace_back();
  std::vector<SourceMaterial> used;
  std::map<std::pair<std::size_t, bool>, std::size_t> numbers;
  std::vector<std::size_t> surfaces;
  for (const aiMesh* mesh : list_of(scene.mMeshes, scene.mNumMeshes)) {
    const std::size_t index = std::min<std::size_t>(mesh->mMaterialIndex, all.size() - 1);
    std::string& name = all[index].material.name;
    if (name == no_obj_material) name.clear();
    const SourceMaterial* named = find_material(library, name);
    SourceMaterial source = named != nullptr ? *named : all[index];
    // The grey that stands in for a colour must not dim those of the vertices.
    const bool turns_white =
        mesh->mColors[0] != nullptr && source.material.base_color == all.back().material.base_color;
    if (turns_white) source.material.base_color = {1, 1, 1};
    const auto [entry, is_new] = numbers.emplace(std::pair(index, turns_white), used.size());
    if (is_new) used.push_back(std::move(source));
    if (is_new && named == nullptr && !library.empty() && !name.empty() && mesh->mNumFaces > 0) {
      model.warnings.push_back(fmt::format("the material \"{}\" is in no MTL file", name));
    }
    surfaces.push_back(entry->second);
  }
  const auto read = [&](const std::string& picture, std::string& remark) {
    return read_picture(scene, uris, picture, remark);
  };
  add_surfaces(used, read, limits, model);
  return surfaces;
}

std::vector<std::optional<ModelData::Part>> add_geometries(const aiScene& scene,
                                                           SourceFormat format,
                                                           std::span<const std::size_t> surfaces,
                                                           ModelData& model) {
  std::vector<std::optional<Geometry>> geometries(surfaces.size());
  parallel_for(geometries.size(), [&](std::size_t i) {
    const aiMesh& mesh = *scene.mMeshes[i];
    geometries[i] = with_place(fmt::format("mesh {} \"{}\"", i, text_of(mesh.mName)), [&] {
      return read_geometry(mesh, format, model.surfaces[surfaces[i]]);
    });
  });
  std::vector<std::optional<ModelData::Part>> parts(geometries.size());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (const std::optional<Geometry>& geometry = geometries[i]) {
      parts[i] = {model.geometries.size(), surfaces[i]};
      model.geometries.push_back(*geometry);
    }
  }
  return parts;
}

}  // namespace

ModelData read_model(const ModelBytes& file, SourceFormat format, const UriReader& uris,
                     const LoadLimits& limits) {
  RewrittenObj obj;
  const std::shared_ptr<const aiScene> scene =
      import_rewritten(file.bytes, file.name, format, uris, limits, obj);

  ModelData model;
  model.lacks_units = format != SourceFormat::fbx && format != SourceFormat::collada;
  const MaterialsByName library = read_libraries(obj.libraries, file.name, uris, model);
  const std::vector<std::size_t> surfaces =
      add_materials(*scene, format, library, uris, limits, model);
  const NodeNames names =
      read_nodes(*scene, format, add_geometries(*scene, format, surfaces, model), model);
  // The first node is for units, and the next is the file's root.
  if (obj.origin != DVec3(0)) model.nodes.at(1).transform.translation += obj.origin;
  read_clips(*scene, names, model);
  if (format == SourceFormat::fbx) repair_fbx_joints(names, model);
  check_model(model);
  return model;
}

}  // namespace spinney::assimp
