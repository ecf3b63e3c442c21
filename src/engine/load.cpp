#include "spinney/engine/load.hpp"

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "formats/common/texture_outcome.hpp"
#include "spinney/formats/load_image.hpp"
#include "spinney/scene/animation.hpp"
#include "spinney/scene/instantiate.hpp"

namespace spinney {

Entity load_static(Scene& scene, Assets& assets, const std::filesystem::path& path,
                   const LoadOptions& options, const InstantiateOptions& placing) {
  Model model = load_model(path, options);
  Workers(options.threads).run([&] {
    model = with_file(path.string(), [&] { return to_static(model); });
  });
  const ModelInstance instance = instantiate(scene, assets, model, placing);
  // One node does, so the root takes over the meshes.
  for (const MeshId id : scene.meshes(instance.nodes[0])) {
    Mesh mesh = scene.mesh(id);
    mesh.node = instance.root;
    scene.set_mesh(id, mesh);
  }
  scene.set_transform(instance.root, scene.transform(instance.nodes[0]));
  scene.destroy(instance.nodes[0]);
  return instance.root;
}

Entity load_animated(Scene& scene, Assets& assets, const std::filesystem::path& path,
                     const LoadOptions& options, const InstantiateOptions& placing) {
  return instantiate(scene, assets, load_model(path, options), placing).root;
}

std::size_t load_sequences(Scene& scene, Entity entity, const std::filesystem::path& path,
                           const LoadOptions& options) {
  const Model model = load_model(path, options);
  return with_place(path.string(), [&] { return add_sequences(scene, entity, model); });
}

Texture load_texture(const std::filesystem::path& path, ColorSpace space) {
  return Texture(load_texture_picture(path, space), space);
}

Environment load_environment(const std::filesystem::path& path, int threads) {
  return Environment(load_hdr_image(path), threads);
}

}  // namespace spinney
