#include "formats/assimp/read.hpp"

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "formats/assimp/reader.hpp"
#include "formats/assimp/rewrite_collada.hpp"
#include "formats/common/part_builder.hpp"

namespace spinney::assimp {
namespace {

/// For each of the scene's meshes.
std::vector<std::vector<ModelData::Part>> add_meshes(const aiScene& scene, bool trusts_normals,
                                                     PartBuilder& builder) {
  const std::span meshes = list_of(scene.mMeshes, scene.mNumMeshes);
  std::vector<std::vector<MeshPiece>> pieces(meshes.size());
  parallel_for(meshes.size(), [&](std::size_t i) {
    pieces[i] = with_place(fmt::format("mesh {} \"{}\"", i, text_of(meshes[i]->mName)), [&] {
      PolygonMesh mesh = read_mesh(*meshes[i]);
      if (!trusts_normals) mesh.normals = {};
      return to_pieces(std::move(mesh));
    });
  });
  std::vector<std::vector<ModelData::Part>> parts(meshes.size());
  for (std::size_t i = 0; i < meshes.size(); ++i) {
    for (MeshPiece& piece : pieces[i]) {
      piece.material = meshes[i]->mMaterialIndex;
      parts[i].push_back(builder.add_part(std::move(piece)));
    }
  }
  return parts;
}

}  // namespace

ModelData read_model(const ReadRequest& request, SourceFormat format) {
  const LoadLimits& limits = request.options.limits;
  ModelData model;
  model.lacks_units = format != SourceFormat::collada;
  model.nodes.emplace_back();
  std::shared_ptr<const aiScene> scene;
  if (format == SourceFormat::collada) {
    const RewrittenCollada collada = rewrite_collada(request.file.bytes, limits.nesting);
    model.nodes[0].transform = collada.space;
    scene = import_scene(collada.text, "model.dae", request.uris);
  } else {
    scene = import_scene(as_text(request.file.bytes),
                         std::filesystem::path(request.file.name).filename(), request.uris);
  }

  PartBuilder builder;
  for (SourceMaterial& material : read_materials(*scene, format)) {
    builder.add_material(std::move(material));
  }
  // From 5.3 on, Assimp smooths an ASE file's sharp edges too.
  const bool trusts_normals = !to_lower(request.file.name).ends_with(".ase");
  const auto parts = add_meshes(*scene, trusts_normals, builder);
  read_clips(*scene, read_nodes(*scene, format, parts, model), model);
  const auto read = [&](const std::string& picture, std::string& remark) {
    return read_picture(*scene, request.uris, picture, remark);
  };
  builder.finish(read, limits, model);
  return model;
}

}  // namespace spinney::assimp
