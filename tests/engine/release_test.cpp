#include "support/sample_scene.hpp"

namespace spinney::test {
namespace {

class Releasing : public testing::Test {
 protected:
  Releasing() {
    const Shot sample = make_sample_scene();
    save_scene(path, sample.scene, sample.assets);
    shot.options.camera = Orbit();
  }

  [[nodiscard]] std::size_t asset_count() const {
    return shot.assets.geometries.count() + shot.assets.materials.count() +
           shot.assets.textures.count();
  }

  ScratchFolder folder;
  std::filesystem::path path = folder / "sample.spny";
  Shot shot;
  Engine engine{{.threads = 1}};
};

TEST_F(Releasing, RemovesOneCopysAssetsAndTheirIdsThenThrow) {
  load_animated(shot.scene, shot.assets, path);
  const std::size_t count = asset_count();
  const Image picture = shot.picture();

  const Entity group = shot.scene.create();
  const Entity copy = load_static(shot.scene, shot.assets, path, {}, {.parent = group});
  shot.scene.set_parent(add_ground(engine, shot.scene, shot.assets), group);
  const Mesh mesh = shot.scene.mesh(shot.scene.meshes(copy).at(0));
  release(shot.scene, shot.assets, group);
  EXPECT_EQ(asset_count(), count);
  EXPECT_EQ(shot.picture(), picture);

  load_animated(shot.scene, shot.assets, path);  // It takes the freed room.
  EXPECT_ERROR(shot.assets.geometries.get(mesh.geometry), "is unknown");
  EXPECT_ERROR(shot.assets.materials.remove(mesh.material), "Store::remove: material");
  EXPECT_ERROR(release(shot.scene, shot.assets, copy), "release: entity");
}

TEST_F(Releasing, TakesWhatSplittingAndOptimizingAddedAndSparesOtherCopies) {
  Shot row;
  for (const double x : {0, 2}) row.add(make_box(), {}, Transform{{x, 0, 0}});
  const MeshId listed = row.scene.meshes(row.add(make_box(), {}))[0];
  row.scene.set_materials(listed,
                          {row.assets.materials.add({}), row.assets.materials.add(unlit())});
  const MeshId many = row.scene.meshes(row.add(make_box(), {}, {Affine(1)}))[0];
  row.scene.instances(many)->set_color(0, {1, 0, 0});
  save_scene(path, row.scene, row.assets);

  const Entity first = load_animated(shot.scene, shot.assets, path);
  const Entity second = load_animated(shot.scene, shot.assets, path);
  for (const MeshId id : shot.scene.meshes()) {
    (shot.scene.instances(id) != nullptr ? split_instances : split_by_material)(shot.scene,
                                                                                shot.assets, id);
  }
  EXPECT_GE(optimize_scene(shot.scene, shot.assets).batches, 2u);
  const Box box = bounds(shot.scene, shot.assets);
  release(shot.scene, shot.assets, first);
  EXPECT_EQ(bounds(shot.scene, shot.assets).size(), box.size());
  release(shot.scene, shot.assets, second);
  EXPECT_EQ(asset_count(), 0u);
}

TEST_F(Releasing, WaitsForTheEndOfAStage) {
  const Entity root = load_animated(shot.scene, shot.assets, path);
  const auto release_twice = [&](const StageContext& context) {
    release(context.scene, context.assets, root);
    release(context.scene, context.assets, root);
    EXPECT_GT(asset_count(), 0u);
  };
  register_component<int>(shot.scene, {.logic = {.shared = release_twice}});
  engine.process(shot.scene, shot.assets, {});
  EXPECT_EQ(asset_count() + shot.scene.entity_count(), 0u);
}

TEST_F(Releasing, AMeshWhoseAssetIsGoneIsAnErrorThatNamesIt) {
  const Entity wall = shot.add_wall(unlit());
  shot.scene.set_name(wall, "wall");
  const Mesh mesh = shot.scene.mesh(shot.scene.meshes(wall)[0]);
  EXPECT_EQ(shot.hits_at(0.1, 0.2).size(), 1u);
  shot.assets.geometries.remove(mesh.geometry);
  EXPECT_EQ(shot.assets.geometries.add(make_box()).index(), mesh.geometry.index());
  EXPECT_ERROR(shot.picture(), "\"wall\"");
  EXPECT_ERROR(shot.hits_at(0.1, 0.2), "\"wall\"");
}

TEST(Stores, ChangeAMaterialOrATextureForAllThatUseIt) {
  Shot shot;
  const MaterialId spare = shot.assets.materials.add({});
  Material material = unlit();
  material.base_color_map = shot.add_map({{1, 1}, {{255, 255, 0, 255}}});
  const MaterialId id = shot.scene.mesh(shot.scene.meshes(shot.add_wall(material))[0]).material;
  shot.assets.materials.remove(spare);
  EXPECT_EQ(shot.center(), shown({1, 1, 0}));

  material.base_color = {0, 1, 1};
  shot.assets.materials.set(id, material);
  EXPECT_EQ(shot.center(), shown({0, 1, 0}));
  shot.assets.textures.set(material.base_color_map.texture,
                           Texture({{1, 1}, {{255, 0, 255, 255}}}));
  EXPECT_EQ(shot.center(), shown({0, 0, 1}));
  EXPECT_ERROR(shot.assets.materials.set(id, {.roughness = -1}), "Store::set");
  EXPECT_EQ(shot.assets.materials.get(id), material);
}

}  // namespace
}  // namespace spinney::test
