#include "formats/import/import.hpp"
#include "support/animated_gltf.hpp"

namespace spinney::test {
namespace {

TEST_F(Import, TurnsAndScalesOnlyAFileThatDoesNotSay) {
  options = {.up = Axis::z, .unit = 10_cm};
  EXPECT_TRUE(is_near(bounds_of(load("a.obj", triangle_obj)).max, {0.15, 0.05, 0}));
  const Model square = load("a.gltf", GltfText().text());
  EXPECT_TRUE(is_near(bounds_of(square).max, {1, 1, 0}));
  EXPECT_TRUE(contains(square.warnings()[0], "ignored"));
}

TEST_F(Import, OverrulesTheAxisOrTheUnitThatAFileStates) {
  const std::string package =
      package_3mf(R"(<resources><object id="1"><mesh><vertices><vertex x="0" y="0" z="0"/>
    <vertex x="1" y="2" z="0"/><vertex x="0" y="0" z="3"/></vertices><triangles><triangle v1="0" v2="1" v3="2"/>
    </triangles></mesh></object></resources><build><item objectid="1"/></build>)");
  options = {.up = Axis::y, .overrule = true};
  EXPECT_TRUE(is_near(bounds_of(load("a.3mf", package)).max * 1000.0, {1, 2, 3}));
  options = {.unit = 1_m, .overrule = true};
  EXPECT_TRUE(is_near(bounds_of(load("a.3mf", package)).max, {1, 3, 0}));

  // glTF has no node for them, and its joints and clips must follow when one is added.
  const std::string puppet = make_puppet().text();
  const Box stated = bounds_of(load_text(puppet), 0.4_s);
  options = {.up = Axis::z, .unit = 2_m, .overrule = true};
  const Model overruled = load("a.gltf", puppet);
  EXPECT_TRUE(overruled.warnings().empty());
  EXPECT_TRUE(is_near(bounds_of(overruled, 0.4_s).max,
                      2.0 * DVec3(stated.max.x, stated.max.z, -stated.min.y)));
}

TEST_F(Import, KeepsTheDetailOfEachFormatAtMapCoordinates) {
  const std::string far = "5400000.01 0 0\n5400000.04 0 0\n5400000.01 0.5 0\n";
  const NamedTexts files = {
      {"a.obj",
       "o near\nv 6e6 0 0\np 1\no far\nv 5400000.01 0 0\nv 5400000.04 0 0\nv 5400000.01 0.5 0\nf 2 "
       "3 4\n"},
      {"a.off", "OFF\n3 1 0\n" + far + "3 0 1 2"},
      {"a.ply",
       "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty "
       "float z\nend_header\n" +
           far},
      {"a.stl",
       "solid\nfacet\nouter loop\nvertex 5400000.01 0 0\nvertex 5400000.04 0 0\nvertex 5400000.01 "
       "0.5 0\nendloop"},
      {"a.3mf",
       package_3mf(R"(<resources><object id="1"><mesh><vertices><vertex x="5400000.01" y="0" z="0"/>
         <vertex x="5400000.04" y="0" z="0"/><vertex x="5400000.01" y="0" z="0.5"/></vertices><triangles>
         <triangle v1="0" v2="1" v3="2"/></triangles></mesh></object></resources><build><item objectid="1"/></build>)",
                   R"(unit="meter")")},
      {"a.fbx", fbx_text(R"(Model: 2, "Model::a", "Mesh" { } Geometry: 1, "Geometry::", "Mesh" {
         Vertices: *9 { a: 5400000.01,0,0,5400000.04,0,0,5400000.01,0.5,0 } PolygonVertexIndex: *3 { a: 0,1,-3 } })",
                         "2>0 1>2")}};
  for (const auto& [name, file] : files) {
    const ModelMesh mesh = load(name, file).meshes().back();
    EXPECT_NEAR(mesh.geometry.bounds().min.x + mesh.model_from_node[3].x, 5400000.01, 1e-6) << name;
    EXPECT_NEAR(mesh.geometry.bounds().size().x, 0.03, 1e-6) << name;
  }
}

TEST_F(Import, LoadsOrRefusesAFileThatIsCutAtAnyLength) {
  options.threads = 1;
  for (const auto& [name, file] : sample_meshes()) {
    EXPECT_FALSE(load(name, file).meshes().empty()) << name;
    // Text may end wherever a statement or a number does. A ZIP archive ends in zeros, which
    // minizip supplies.
    const bool is_text = file.find('\0') == std::string::npos;
    for (std::size_t length = 0; length < file.size(); ++length) {
      try {
        static_cast<void>(load(name, file.substr(0, length)));
        ASSERT_TRUE(is_text || (name.ends_with("3mf") &&
                                file.find_first_not_of('\0', length) == std::string::npos))
            << name << " loads from " << length << " bytes";
      } catch (const Error& error) {
        ASSERT_EQ(error.kind(), ErrorKind::bad_file) << length << ": " << error.what();
        ASSERT_TRUE(std::string_view(error.what()).starts_with(name + ": ")) << error.what();
      }
    }
  }
}

/// With its coordinates spoilt, which only reading them would find.
TEST_F(Import, HoldsCountsToTheLimitsBeforeReading) {
  options.limits.vertices = 2;
  for (const auto& [name, file] : NamedTexts{
           {"a.obj", "v x\nv x\nv x\n"},
           {"a.ply",
            "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nend_header\nx\nx\nx\n"},
           {"a.off", "OFF\n3 0 0\nx\nx\nx\n"},
           {"a.3mf",
            package_3mf(
                R"(<resources><object id="1"><mesh><vertices><vertex/><vertex/><vertex/></vertices>
                                    </mesh></object></resources><build><item objectid="1"/></build>)")},
           {"a.fbx",
            fbx_text(R"(Model: 2, "Model::a", "Mesh" { } Geometry: 1, "Geometry::", "Mesh" {
                                 Vertices: *9 { a: no,0,0,0,0,0,0,0,0 } })",
                     "2>0 1>2")}}) {
    EXPECT_ERROR(load(name, file), "`limits.vertices`") << name;
  }
}

TEST_F(Import, DrawsPointsAtAnySizeAndLeavesLinesOut) {
  const Model model = load("a.obj", "v 0.01 0.01 0\nv -0.9 0.5 0\nv 0.9 0.5 0\np 1\nl 2 3\n");
  const auto covered = [&](const InstantiateOptions& chosen) {
    Shot shot;
    instantiate(shot.scene, shot.assets, model, chosen);
    return std::ranges::count(shot.picture().pixels, 255, &Pixel::alpha);
  };
  EXPECT_GT(covered({}), 50);
  EXPECT_EQ(covered({.lines = false}), 4);
  EXPECT_EQ(covered({.point_size = 7, .lines = false}), 49);
  EXPECT_ERROR(covered({.point_size = 0}), "instantiate: point_size is 0");
}

TEST_F(Import, ReadsWhatItWritesAsPlyAndStl) {
  folder.write("a.mtl", "newmtl red\nKd 1 0.2 0\nnewmtl mapped\nmap_Kd -o 0.25 0 a.png\n");
  folder.write("a.png", png_of_color({1, 2, 3, 255}));
  for (const double x : {0.0, 5400000.01}) {
    const Model model = load(
        "a.obj", fmt::format("mtllib a.mtl\nv {0} 0 0\nv {1} 0 0\nv {0} 2 0\nv {0} 0 3\nvt 0.5 1\n"
                             "usemtl red\nf 1 2 3\nusemtl mapped\nf 1/1 3/1 4/1\nl 1 2\n",
                             x, x + 1));
    for (const char* name : {"b.stl", "b.ply"}) {
      const std::vector<std::string> warnings = save_model(folder / name, model);
      EXPECT_TRUE(std::ranges::any_of(
          warnings, [](const std::string& line) { return !!contains(line, "lines"); }));
      const Model copy = load_model(folder / name);
      EXPECT_TRUE(is_near(bounds_of(copy).max, {x + 1, 2, 3})) << name;
      EXPECT_EQ(corners_of(copy).normals.at(0), Vec3(0, 0, 1)) << name;
    }
    EXPECT_EQ(folder.read("b.stl").size() == 184, x == 0);
    const Model ply = load_model(folder / "b.ply");
    EXPECT_EQ(color_at(ply, 0), DVec3(255, 51, 0));
    EXPECT_EQ(map_of(ply, base_color_slot, 1).at(0, 0).blue, 3);
    EXPECT_EQ(corners_of(ply, 1).uvs.at(0), Vec2(0.75, 0));
  }
  for (const auto& [statement, topology] :
       {std::pair("p 1 2", Topology::points), {"l 1 2", Topology::lines}}) {
    const Model model = load("a.obj", "v 0 0 0\nv 1 2 3\n"s + statement);
    EXPECT_TRUE(save_model(folder / "b.ply", model).empty());
    EXPECT_EQ(corners_of(load_model(folder / "b.ply")).topology, topology);
    EXPECT_ERROR(save_model(folder / "b.stl", model), "there are no triangles");
  }
  EXPECT_FALSE(std::filesystem::exists(folder / "b_ply_0.png"));
}

}  // namespace
}  // namespace spinney::test
