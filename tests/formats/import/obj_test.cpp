#include "formats/import/import.hpp"

namespace spinney::test {
namespace {

std::string to_utf16(std::string_view ascii) {
  std::string wide = "\xff\xfe";
  for (const char letter : ascii) (wide += letter) += '\0';
  return wide;
}

TEST_F(Import, ReadsAnObjHoweverItIsSpelled) {
  for (const std::string& text :
       {std::string(triangle_obj), to_utf16(triangle_obj),
        "V 0 0 0\rV 1,5 0 0\r  v\t0 +2 .5 1\rF 1 2 \\\r 3 # the face"s,
        "v 0, 0, 0\nv 1.5e0 0 0\nv 0 2 0.5\nvn nan -1.#IND 0\nvp 1\nf -3//1 -2//1 -1//1"s}) {
    EXPECT_TRUE(is_triangle("a.OBJ", text));
  }
  EXPECT_ERROR(load("a.obj", "v 0 0 0\r\n\r\nv 1 x 0\r\n"), R"(a.obj: line 3: "x" is not)");
  EXPECT_ERROR(load("a.obj", "v 0 0 0\nf 1 2 3\n"), "out of range");
  EXPECT_ERROR(load("a.obj", "some notes"), "it has no vertices");
}

TEST_F(Import, SmoothsAnObjWithoutNormalsUpToACrease) {
  const auto vertex_count = [&](double height) {
    const Model roof = load("a.obj", fmt::format("v 0 {0} 0\nv 0 {0} 1\nv 1 0 0\nv -1 0 0\n"
                                                 "f 1 2 3\nf 2 1 4\n",
                                                 height));
    return ModelData::of(roof).geometries.at(0).positions().size();
  };
  EXPECT_EQ(vertex_count(0.1), 4);
  EXPECT_EQ(vertex_count(1), 6);
}

TEST_F(Import, GivesEachObjFaceTheMaterialThatIsNamedBeforeIt) {
  folder.write("a.mtl", "newmtl Red #1 # a remark\nKd 1 0 0\n");
  const Model model = load("a.obj", "mtllib a.mtl\n"s + triangle_obj +
                                        "usemtl red #1 # loud\nf 1 2 3\nusemtl lost\nf 1 2 3\n");
  const std::vector<ModelData::Surface>& surfaces = ModelData::of(model).surfaces;
  ASSERT_EQ(surfaces.size(), 3);
  EXPECT_EQ(surfaces[0].material.base_color, surfaces[2].material.base_color);
  EXPECT_EQ(surfaces[1].material.base_color, (Color{1, 0, 0}));
  ASSERT_EQ(model.warnings().size(), 1);
  EXPECT_TRUE(contains(model.warnings()[0], R"("lost" is in no MTL file)"));
}

TEST_F(Import, KeepsTheDetailOfANamedObjCloudAtMapCoordinates) {
  const Box box = bounds_of(load("a.obj", "o scan\nv 5400000.01 0 0\ng b\nv 5400000.04 0.5 0\n"));
  EXPECT_NEAR(box.min.x, 5400000.01, 1e-6);
  EXPECT_NEAR(box.size().x, 0.03, 1e-6);
}

TEST_F(Import, ObeysAnObjsSmoothingGroupsWhateverTheAngle) {
  const auto ridge_normal = [&](double height, const char* first, const char* second) {
    return corners_of(load("a.obj", fmt::format("v 0 {0} 0\nv 0 {0} 1\nv 1 0 0\nv -1 0 0\n"
                                                "{1}\nf 1 2 3\n{2}\nf 2 1 4\n",
                                                height, first, second)))
        .normals.at(0);
  };
  EXPECT_TRUE(is_near(ridge_normal(3, "s 1", ""), {0, 1, 0}));
  EXPECT_TRUE(is_near(ridge_normal(3, "s 40", "s 40"), {0, 1, 0}));
  for (const auto& [first, second] :
       {std::pair("s off", ""), {"S 0", ""}, {"s 1", "s 2"}, {"o a\ns 1", "o b\ns 1"}}) {
    EXPECT_TRUE(is_near(ridge_normal(0.1, first, second), glm::normalize(DVec3(0.1, 1, 0))))
        << first;
  }
}

TEST_F(Import, GivesObjFacesTheAttributesThatTheyLack) {
  const GeometryData corners =
      corners_of(load("a.obj",
                      "v 0 0 0 255 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0.25 0.75\nvn 0.6 0 0.8\n"
                      "f 1/1/1 2/1/1 3/1/1\nf 1 3/7/9 4//\n"));
  EXPECT_EQ(corners.uvs.at(0), Vec2(0.25, 0.25));
  EXPECT_TRUE(is_near(corners.normals.at(0), {0.6, 0, 0.8}));
  EXPECT_TRUE(is_near(corners.normals.at(4), {1, 0, 0}));
  EXPECT_EQ(corners.colors.at(0), Vec4(1, 0, 0, 1));
  EXPECT_EQ(corners.colors.at(1), Vec4(1));
}

TEST_F(Import, TakesZbrushsPolypaintAndNamesNurbs) {
  const Model model =
      load("a.obj", triangle_obj + "#MRGB ff102030ff405060\n#MRGB 00708090\ncstype bspline\n"s);
  EXPECT_EQ(color_at(model, 2), DVec3(0x70, 0x80, 0x90));
  EXPECT_TRUE(contains(model.warnings()[0], "NURBS"));
}

TEST_F(Import, ShowsEachSideOfADoubledFaceItsOwnMaterial) {
  folder.write("a.mtl", "newmtl red\nKd 0 0 0\nKe 1 0 0\nnewmtl blue\nKd 0 0 0\nKe 0 0 1\n");
  // Other vertices, another group and another first corner, as ShapeNet has them.
  const std::string square = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 -0\n";
  for (const char* back : {"f 7 6 5 8", "f 7 6 8\nf 6 5 8"}) {
    Shot shot;
    instantiate(
        shot.scene, shot.assets,
        load("a.obj",
             fmt::format(
                 "mtllib a.mtl\ns 1\n{0}{0}g a\nusemtl blue\n{1}\ng b\nusemtl red\nf 1 2 3 4\n",
                 square, back)));
    EXPECT_TRUE(is_near(shot.center(), {255, 0, 0, 255}));
    shot.look({0, 0, -4}, {0, 0, 0});
    EXPECT_TRUE(is_near(shot.center(), {0, 0, 255, 255}));
  }
  // A neighbour that is only wound the wrong way must still show from both sides.
  EXPECT_EQ(
      surface_at(load("a.obj", square + "usemtl a\nf 1 2 3\nusemtl b\nf 1 4 3\n")).material.side,
      Side::both);
}

TEST_F(Import, MakesANodeOfEachObjObjectAndGroupThatHasFaces) {
  const Model model = load("a.obj",
                           "g unused\nv 0 0 0\nv 1 0 0\nv 0 1 0\no chair\ng legs\nf 1 2 3\n"
                           "g seat\nl 1 2 3\ng legs\nf 1 2 3\no chair\np 1 2\n");
  std::string outline;
  for (const ModelMesh& mesh : model.meshes()) {
    outline += fmt::format("{} {}; ", mesh.node_name, mesh.geometry.indices().size());
  }
  EXPECT_EQ(outline, "legs 6; seat 4; chair 2; ");
  const std::vector<ModelData::Node>& nodes = ModelData::of(model).nodes;
  ASSERT_EQ(nodes.size(), 5);
  EXPECT_EQ(nodes[3].parent, 1);
}

/// It is long enough to be parsed in several blocks.
TEST_F(Import, ReadsPlainAndUnusualCornersInOneObjFace) {
  const std::string start = "v 0 0 0\nv 1.5 0 0\nv 0 2 0.5\nvt 0 0\nvn 0 0 1\nf ";
  for (const char* face : {"1 +2 3", "1/1/1\t2//1  -1/-1", "1/0 2/ 3/1/1/", "1 2 3#4", "1 2 3 # 4",
                           "1 2 00000000000000000003", "1 2/9 3/99999999999999999"}) {
    EXPECT_TRUE(is_triangle("a.obj", start + face));
  }
  EXPECT_ERROR(load("a.obj", start + "1 2 0"), "the index 0 is out of range");
  EXPECT_ERROR(load("a.obj", start + "1 2 3-"), "\"3-\" is not a corner");
  EXPECT_ERROR(load("a.obj", start + "1 2 99999999999999999999"), "is not a corner");
}

TEST_F(Import, ReadsALargeObjAsItDoesASmallOne) {
  constexpr int count = 12'000;
  std::string text;
  for (int i = 0; i < count; ++i) {
    text +=
        fmt::format("o {0}\r\nv {0} 0 0\r\nv {0}.5 \\\r\n0 0\r\nv {0} 1 0\r\n{1}f -3{2} -2 -1\r\n",
                    i, i == count - 1 ? "vt 0.5 1\r\n" : "", i == count - 1 ? "/1" : "");
  }
  const std::vector<ModelMesh> meshes = load("a.obj", text).meshes();
  ASSERT_EQ(meshes.size(), count);
  for (int i = 0; const ModelMesh& mesh : meshes) {
    ASSERT_EQ(mesh.node_name, std::to_string(i));
    ASSERT_EQ(mesh.geometry.uvs().empty(), i != count - 1);
    ASSERT_EQ(mesh.geometry.bounds().max + mesh.model_from_node[3], DVec3(i++ + 0.5, 1, 0));
  }
  EXPECT_ERROR(load("a.obj", text + "f 1 2 x\r\n"),
               fmt::format("line {}: \"x\" is not", 6 * count + 2));
}

class Mtl : public Import {
 protected:
  [[nodiscard]] Model model_of(std::string_view statements) const {
    folder.write("my maps/a.mtl", "newmtl paint\n"s + std::string(statements));
    return load("a.obj", "mtllib my maps/a.mtl\nusemtl paint\n"s + triangle_obj);
  }
  [[nodiscard]] ModelData::Surface surface_of(std::string_view statements) const {
    return surface_at(model_of(statements));
  }
};

TEST_F(Mtl, ReadsAnMtlWithItsOptionsAndItsOwnFolder) {
  folder.write("my maps/red paint.png", png_of({{1, 1}, {{255, 0, 0, 255}}}));
  folder.write("my maps/holes.png", png_of({{2, 1}, {{0, 0, 0, 255}, {255, 255, 255, 255}}}));
  const ModelData::Surface painted =
      surface_of("KS 1,0\nNs 80\nd 1\nTr 1\nPs 0\nmap_Kd -s 2 3 -clamp on red paint.png\n");
  EXPECT_TRUE(painted.textures[base_color_slot]);
  EXPECT_EQ(painted.material.base_color_map.scale, Vec2(2, 3));
  EXPECT_EQ(painted.material.base_color_map.sampler.wrap_v, Wrap::clamp);
  EXPECT_EQ(painted.material.base_color, (Color{1, 1, 1}));
  EXPECT_EQ(painted.material.specular_color, (Color{1, 1, 1}));
  EXPECT_EQ(painted.material.shininess, 80);
  EXPECT_EQ(painted.material.alpha_mode, AlphaMode::opaque);
  EXPECT_EQ(painted.material.side, Side::both);
  EXPECT_EQ(surface_of("Ke 1 1 1\nmap_Ke lost.png").material.emissive, Color());
  EXPECT_EQ(surface_of("Tr 0.25").material.opacity, 0.75f);
  EXPECT_EQ(surface_of("map_d holes.png").material.alpha_mode, AlphaMode::mask);
  EXPECT_TRUE(contains(load("b.obj", "mtllib lost.mtl\n"s + triangle_obj).warnings()[0], "lost"));
}

TEST_F(Mtl, PacksRoughnessAndMetalnessIntoOneLinearMap) {
  folder.write("my maps/rough.png", png_of_color({10, 60, 90, 255}));
  folder.write("my maps/metal.png", png_of({{2, 1}, {{0, 0, 0, 255}, {200, 200, 200, 255}}}));
  const Model model = model_of("Pm 0\nmap_Pr rough.png\nmap_Pm metal.png\n");
  const Material material = surface_at(model).material;
  EXPECT_EQ(material.shading, Shading::metallic_roughness);
  EXPECT_EQ(Vec2(material.roughness, material.metallic), Vec2(1));
  EXPECT_EQ(ModelData::of(model).textures.at(0).color_space(), ColorSpace::linear);
  EXPECT_TRUE(is_near(map_of(model, metallic_roughness_slot).at(1, 0), {255, 60, 200, 255}, 0));
  EXPECT_EQ(map_of(model_of("map_Pr -imfchan r rough.png"), metallic_roughness_slot).at(0, 0).green,
            10);
  EXPECT_EQ(map_of(model_of("map_Pm lost.png"), metallic_roughness_slot).at(0, 0).blue, 0);
}

TEST_F(Mtl, MakesANormalMapOfABumpMapThatHoldsHeights) {
  Image hill = {{5, 5}, {25, {0, 0, 0, 255}}};
  hill.at(2, 2) = {255, 255, 255, 255};
  folder.write("my maps/hill.png", png_of(hill));
  const Model model = model_of("map_Bump hill.png -bm 0.5");
  EXPECT_EQ(surface_at(model).material.normal_scale, 0.5f);
  EXPECT_TRUE(model.warnings().empty());
  // A slope of 1 leans away from the top, and green points up the picture.
  const Image normals = map_of(model, normal_slot);
  EXPECT_TRUE(is_near(normals.at(3, 2), {218, 128, 218, 255}));
  EXPECT_TRUE(is_near(normals.at(2, 1), {128, 218, 218, 255}));
  EXPECT_TRUE(is_near(normals.at(0, 0), {128, 128, 255, 255}));
  folder.write("my maps/normals.png", png_of_color({218, 128, 218, 255}));
  EXPECT_EQ(map_of(model_of("bump -bm 2 normals.png"), normal_slot).at(0, 0).red, 218);
}

}  // namespace
}  // namespace spinney::test
