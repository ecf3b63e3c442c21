#include "support/gltf_text.hpp"
#include "support/shot.hpp"

namespace spinney::test {
namespace {

TEST(ModelMeshes, GiveEachNodesGeometryWhereItIs) {
  GltfText file;
  file.members["nodes"] = R"([{"name": "a", "mesh": 0, "translation": [1, 0, 0], "children": [1]},
      {"scale": [2, 2, 2], "children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}},
      {"name": "b", "mesh": 0}])";
  const std::vector<ModelMesh> meshes = load_text(file.text()).meshes();
  ASSERT_EQ(meshes.size(), 2);
  EXPECT_EQ(std::pair(meshes[0].node_name, meshes[0].is_shown), std::pair(std::string("a"), true));
  EXPECT_EQ(std::pair(meshes[1].node_name, meshes[1].is_shown), std::pair(std::string("b"), false));
  EXPECT_EQ(meshes[1].geometry.triangle_count(), 2);
  EXPECT_TRUE(is_near(meshes[1].model_from_node * glm::dvec4(meshes[1].geometry.bounds().max, 1),
                      {3, 2, 0}));
}

TEST(ModelMeshes, HoldAllThatIsDrawnOfInstancesBatchesAndLevels) {
  const Model model = load_model(SPINNEY_TEST_FILES "/version_1_scene.spny");
  std::size_t shown = 0;
  for (const ModelMesh& mesh : model.meshes()) {
    const std::optional<DrawRange> range = mesh.geometry.draw_range();
    const std::size_t triangles = range ? range->count / 3 : mesh.geometry.triangle_count();
    if (mesh.is_shown) shown += triangles * (mesh.instances ? mesh.instances->count() : 1);
  }
  EXPECT_EQ(shown, to_static(model).meshes().at(0).geometry.triangle_count());
}

}  // namespace
}  // namespace spinney::test
