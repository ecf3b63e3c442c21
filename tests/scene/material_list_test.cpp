#include "support/shot.hpp"

namespace spinney::test {
namespace {

using Pixels = std::array<Pixel, 3>;

const Pixel nothing = {};
const Pixel red_pixel = shown({1, 0, 0});
const Pixel green_pixel = shown({0, 1, 0});

/// Three upright strips of six indices each, whose one material is green. The list is red, green.
struct Strips : Shot {
  MeshId mesh;

  explicit Strips(std::vector<GeometryGroup> groups, const Material& first = unlit({1, 0, 0})) {
    const Geometry plane = make_plane({2_m, 2_m, 3, 1});
    const Entity node =
        add(Geometry({.positions = {plane.positions().begin(), plane.positions().end()},
                      .indices = {plane.indices().begin(), plane.indices().end()},
                      .groups = std::move(groups)}),
            unlit({0, 1, 0}));
    mesh = scene.meshes(node).at(0);
    scene.set_materials(mesh, {assets.materials.add(first), scene.mesh(mesh).material});
  }

  /// In each strip's first triangle.
  Pixels colors() {
    const Image image = picture();
    return {image.at(5, 10), image.at(26, 10), image.at(47, 10)};
  }
};

TEST(MaterialList, DrawsEachGroupWithTheEntryThatItNames) {
  Strips strips({{0, 6, 1}, {6, 6, 0}, {12, 6, 1}});
  EXPECT_EQ(strips.colors(), (Pixels{green_pixel, red_pixel, green_pixel}));
  EXPECT_TRUE(strips.scene.is_multi_material(strips.mesh));
  EXPECT_EQ(strips.scene.group_material(strips.mesh, {6, 6, 0}),
            strips.scene.materials(strips.mesh)[0]);
}

TEST(MaterialList, DrawsNothingForAGroupPastItsEndOrWithoutGroups) {
  Strips strips({{0, 6, 0}, {6, 12, 2}});
  EXPECT_EQ(strips.colors(), (Pixels{red_pixel, nothing, nothing}));
  EXPECT_FALSE(strips.scene.group_material(strips.mesh, {6, 12, 2}));
  EXPECT_EQ(triangle_count(strips.scene, strips.assets), 2u);
  EXPECT_LT(bounds(strips.scene, strips.assets).max.x, 0);
  EXPECT_EQ(Strips({}).colors(), (Pixels{nothing, nothing, nothing}));
}

TEST(MaterialList, OfOneEntryUsesGroupsAndOneMaterialIgnoresThem) {
  Strips strips({{0, 6, 0}, {6, 6, 1}});
  strips.scene.set_materials(strips.mesh, {strips.scene.materials(strips.mesh)[0]});
  EXPECT_EQ(strips.colors(), (Pixels{red_pixel, nothing, nothing}));
  strips.scene.set_materials(strips.mesh, {});
  EXPECT_FALSE(strips.scene.is_multi_material(strips.mesh));
  EXPECT_EQ(strips.colors(), (Pixels{green_pixel, green_pixel, green_pixel}));
}

TEST(MaterialList, StopsAGroupAtTheEndOfTheIndicesAndAtWholeTriangles) {
  Strips strips({{0, 8, 0}, {12, 0xffffffff, 1}, {300, 3, 0}});
  EXPECT_EQ(strips.colors(), (Pixels{red_pixel, nothing, green_pixel}));
  EXPECT_EQ(triangle_count(strips.scene, strips.assets), 4u);
  EXPECT_ERROR(Strips({{1, 3, 0}}), "a group starts at index 1");
}

TEST(MaterialList, DrawsLaterGroupsOverEarlierOnesAndBlendedOnesLast) {
  EXPECT_EQ(Strips({{0, 18, 1}, {6, 6, 0}}).colors(),
            (Pixels{green_pixel, red_pixel, green_pixel}));
  EXPECT_TRUE(is_near(Strips({{0, 18, 0}, {0, 18, 1}}, unlit({1, 0, 0}, 0.5f)).colors()[0],
                      shown({0.5f, 0.5f, 0})));
}

TEST(MaterialList, MakesWireframesGroupByGroupAndNamesAMeshWithAnUnknownEntry) {
  Strips strips({{0, 6, 0}, {6, 12, 1}}, {.wireframe = true});
  EXPECT_EQ(strips.colors(), (Pixels{nothing, green_pixel, green_pixel}));
  strips.scene.set_materials(strips.mesh, {MaterialId()});
  EXPECT_ERROR(strips.picture(), "mesh 0 on node 0: its material is not");
}

TEST(SplitByMaterial, GivesOneMeshAMaterialAndTheSamePicture) {
  Strips strips({{0, 6, 1}, {6, 3, 0}, {9, 3, 7}, {12, 6, 1}});
  const Image before = strips.picture();
  const std::vector<MeshId> parts = split_by_material(strips.scene, strips.assets, strips.mesh);
  ASSERT_EQ(parts.size(), 2u);
  EXPECT_EQ(strips.scene.meshes(), parts);
  EXPECT_EQ(strips.assets.geometries.get(strips.scene.mesh(parts[1]).geometry).triangle_count(),
            4u);
  EXPECT_EQ(largest_difference(strips.picture(), before), 0);
  EXPECT_EQ(split_by_material(strips.scene, strips.assets, parts[0]), std::vector{parts[0]});
}

TEST(ExtractGroup, KeepsOnlyTheGroupsVertices) {
  const Geometry top = extract_group(make_box(2_m), 2);
  EXPECT_EQ(top.positions().size(), 4u);
  EXPECT_EQ(top.uvs().size(), 4u);
  EXPECT_TRUE(top.groups().empty());
  EXPECT_TRUE(is_near(top.bounds().min, {-1, 1, -1}));
  EXPECT_ERROR(extract_group(make_box(), 6), "group 6 is past the last of 6");
}

}  // namespace
}  // namespace spinney::test
