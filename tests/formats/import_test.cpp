// The formats that go through Assimp.

#include <fmt/core.h>

#include "assets/model_data.hpp"
#include "core/bytes.hpp"
#include "support/gltf_text.hpp"
#include "support/shot.hpp"

#ifdef SPINNEY_SANITIZE
#include <sanitizer/lsan_interface.h>
#endif

namespace spinney::test {
namespace {

using namespace std::string_literals;

constexpr const char* triangle_obj = "v 0 0 0\nv 1.5 0 0\nv 0 2 0.5\nf 1 2 3\n";

class Import : public testing::Test {
 protected:
  [[nodiscard]] Model load(std::string_view name, std::string_view content) const {
    return load_model(ModelBytes{as_bytes(content), std::string(name), folder.path()}, options);
  }

  [[nodiscard]] static Box bounds_of(const Model& model, std::optional<Duration> time = {}) {
    Shot shot;
    const Entity root = instantiate(shot.scene, shot.assets, model).root;
    if (time) set_animation_time(shot.scene, root, *time, 1);
    return bounds(shot.scene, shot.assets);
  }

  /// That it is the triangle of `triangle_obj`.
  [[nodiscard]] testing::AssertionResult is_triangle(std::string_view name,
                                                     std::string_view content) const {
    const Model model = load(name, content);
    if (ModelData::of(model).geometries.at(0).triangle_count() != 1) {
      return testing::AssertionFailure() << "not one triangle: " << content;
    }
    return is_near(bounds_of(model).size(), {1.5, 2, 0.5}) << content;
  }

  [[nodiscard]] ModelData::Surface surface_of(std::string_view statements) const {
    folder.write("my maps/a.mtl", "newmtl paint\n"s + std::string(statements));
    return ModelData::of(load("a.obj", "mtllib my maps/a.mtl\nusemtl paint\n"s + triangle_obj))
        .surfaces.at(0);
  }

  ScratchFolder folder;
  LoadOptions options;
};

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

TEST_F(Import, ReadsAnMtlWithItsOptionsAndItsOwnFolder) {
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
  EXPECT_EQ(surface_of("Tr 0.25").material.opacity, 0.75f);
  EXPECT_EQ(surface_of("map_d holes.png").material.alpha_mode, AlphaMode::mask);
  EXPECT_TRUE(contains(load("b.obj", "mtllib lost.mtl\n"s + triangle_obj).warnings()[0], "lost"));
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

TEST_F(Import, TellsTextAndBinaryStlApartByContent) {
  const std::string record = packed<float>({0, 0, 0, 0, 0, 0, 1.5f, 0, 0, 0, 2, 0.5f}) + "\0\0"s;
  const auto binary = [&](std::uint32_t count) {
    return fmt::format("{:80}", "solid facet") + packed<std::uint32_t>({count}) + record;
  };
  for (const std::string& file :
       {binary(1), binary(0), binary(1) + "more",
        "SOLID\rFACET NORMAL 0 0 0\rOUTER LOOP\rVERTEX 0 0 0 VERTEX 1,5 0 0\r"
        "VERTEX 0 2 .5\rENDLOOP\rENDFACET"s}) {
    EXPECT_TRUE(is_triangle("a.stl", file));
  }
  EXPECT_ERROR(load("a.stl", binary(4'000'000'000)), "truncated");
}

TEST_F(Import, ReadsAPlyWithAnyLineEndsAndBelievesNoCount) {
  const auto header = [](std::string_view format, std::string_view end, int faces) {
    return fmt::format(
        "ply{1}format {0} 1.0{1}element vertex 3{1}property float x{1}property float y{1}"
        "property float z{1}element face {2}{1}property list uchar int vertex_indices{1}"
        "end_header{1}",
        format, end, faces);
  };
  std::string data =
      packed<float>({0, 0, 0, 1.5f, 0, 0, 0, 2, 0.5f}) + '\3' + packed<int>({0, 1, 2});
  data[0] = '\n';
  for (const char* end : {"\n", "\r\n", "\r"}) {
    EXPECT_TRUE(is_triangle("a", header("binary_little_endian", end, 1) + data));
    EXPECT_TRUE(is_triangle("a", header("ASCII", end, 1) + "0 0 0 1,5 0 0\n\n0 2 0.5\n3 0 1 2"));
  }
  EXPECT_ERROR(load("a", header("binary_little_endian", "\n", 2'000'000'000) + data), "truncated");
  EXPECT_ERROR(load("a", header("ascii", "\n", 1) + "0 0 0"), "counts 3 vertex elements");
  const Model cloud = load("a", header("ascii", "\n", 0) + "0 0 0 1 0 0 0 1 0");
  EXPECT_EQ(ModelData::of(cloud).geometries.at(0).topology(), Topology::points);
}

TEST_F(Import, TakesColladasAxisAndUnitAndPaddedNumbers) {
  EXPECT_TRUE(is_triangle("a.xml", R"(<COLLADA version="1.4.1">
    <asset><unit meter="0,01"/><up_axis> Z_UP </up_axis></asset>
    <library_geometries><geometry id="g"><mesh>
      <source id="p"><float_array id="a" count="9">
          0 0 0   150,0 0 0
          0 -50 200 </float_array>
        <technique_common><accessor source="#a" count="3" stride="3"><param name="X"/>
          <param name="Y"/><param name="Z"/></accessor></technique_common></source>
      <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
      <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p> 0 1 2 </p>
      </triangles></mesh></geometry></library_geometries>
    <library_visual_scenes><visual_scene id="s"><node><instance_geometry url="#g"/></node>
    </visual_scene></library_visual_scenes>
    <scene><instance_visual_scene url="#s"/></scene></COLLADA>)"));
  EXPECT_ERROR(load("a.dae", "<COLLADA>\n<asset>"), "a.dae: line 2");
}

TEST_F(Import, TakesFbxsAxesAndUnitAndTurnsAnAnimatedJointOnlyOnce) {
  const Model model = load("a.fbx", R"(; FBX 7.4.0
FBXHeaderExtension: { FBXVersion: 7400
}
GlobalSettings: { Properties70: {
  P: "UpAxis", "int", "Integer", "",2
  P: "FrontAxis", "int", "Integer", "",1
  P: "FrontAxisSign", "int", "Integer", "",-1
  P: "UnitScaleFactor", "double", "Number", "",10
} }
Objects: {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *9 { a: 0,0,0,10,0,0,0,0,20
    }
    PolygonVertexIndex: *3 { a: 0,1,-3
  } }
  Model: 2, "Model::arm", "Mesh" { Properties70: {
    P: "PreRotation", "Vector3D", "Vector", "",0,0,90
  } }
  AnimationStack: 3, "AnimStack::Slide", "" {
  }
  AnimationLayer: 4, "AnimLayer::", "" {
  }
  AnimationCurveNode: 5, "AnimCurveNode::T", "" {
  }
  AnimationCurve: 6, "AnimCurve::", "" {
    KeyTime: *2 { a: 0,46186158000
    }
    KeyValueFloat: *2 { a: 0,30
  } }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
  C: "OO",4,3
  C: "OO",5,4
  C: "OP",5,2, "Lcl Translation"
  C: "OP",6,5, "d|X"
}
)");
  EXPECT_TRUE(is_near(bounds_of(model).size(), {0, 2, 1}));
  EXPECT_TRUE(is_near(bounds_of(model, 1_s).min, {3, 0, -1}));
}

TEST_F(Import, MovesAMayaJointWithItsParentsScaleButDoesNotStretchIt) {
  const Model model = load("a.fbx", R"(; FBX 7.4.0
FBXHeaderExtension: { FBXVersion: 7400
}
Objects: {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *9 { a: 0,0,0,100,0,0,0,100,0
    }
    PolygonVertexIndex: *3 { a: 0,1,-3
  } }
  Model: 2, "Model::arm", "LimbNode" { Properties70: {
    P: "Lcl Scaling", "Lcl Scaling", "", "A",3,1,1
  } }
  Model: 3, "Model::hand", "Mesh" { Properties70: {
    P: "InheritType", "enum", "", "",2
    P: "Lcl Translation", "Lcl Translation", "", "A",100,0,0
  } }
}
Connections: {
  C: "OO",2,0
  C: "OO",3,2
  C: "OO",1,3
}
)");
  EXPECT_TRUE(is_near(bounds_of(model).min, {3, 0, 0}));
  EXPECT_TRUE(is_near(bounds_of(model).max, {4, 1, 0}));
}

TEST_F(Import, TakesColladasLensesAndALampInWatts) {
  const auto camera = [](const char* id, const char* lens) {
    return fmt::format(
        R"(<camera id="{}"><optics><technique_common>{}</technique_common></optics></camera>)", id,
        lens);
  };
  const Model model = load(
      "a.dae",
      R"(<COLLADA version="1.4.1"><asset><unit meter="0.5"/></asset><library_cameras>)" +
          camera("a", "<perspective><yfov>60</yfov><aspect_ratio>2</aspect_ratio></perspective>") +
          camera("b", "<orthographic><xmag>6</xmag><aspect_ratio>2</aspect_ratio></orthographic>") +
          R"(</library_cameras><library_lights><light id="l"><technique_common>
    <point><color>1000 1000 1000</color></point></technique_common></light></library_lights>
    <library_visual_scenes><visual_scene id="s"><node id="m"><instance_camera url="#a"/></node>
      <node id="n"><instance_camera url="#b"/></node><node id="o"><instance_light url="#l"/></node>
    </visual_scene></library_visual_scenes>
    <scene><instance_visual_scene url="#s"/></scene></COLLADA>)");
  EXPECT_NEAR(std::get<Perspective>(model.cameras()[0].camera.lens).vertical_fov.in_degrees(), 60,
              1e-3);
  EXPECT_NEAR(std::get<Orthographic>(model.cameras()[1].camera.lens).height.in_meters(), 3, 1e-3);
  const Light& lamp = ModelData::of(model).lights.at(0).light;
  EXPECT_NEAR(lamp.color.red * lamp.intensity, 79.58, 0.01);
}

TEST_F(Import, TakesFbxsCameraAndPlaysItsBlendShapes) {
#ifdef SPINNEY_SANITIZE
  // Assimp 5.2.5's converter never frees its own copy of blend shapes' keys.
  const __lsan::ScopedDisabler leak_in_assimp;
#endif
  const Model model = load("a.fbx", R"(; FBX 7.4.0
FBXHeaderExtension: { FBXVersion: 7400
}
GlobalSettings: { Properties70: {
  P: "UnitScaleFactor", "double", "Number", "",100
} }
Objects: {
  Geometry: 1, "Geometry::face", "Mesh" {
    Vertices: *9 { a: 0,0,0,1,0,0,0,1,0
    }
    PolygonVertexIndex: *3 { a: 0,1,-3
  } }
  Model: 2, "Model::head", "Mesh" {
  }
  Deformer: 3, "Deformer::shapes", "BlendShape" {
  }
  Deformer: 4, "SubDeformer::smile", "BlendShapeChannel" {
  }
  Geometry: 5, "Geometry::smile", "Shape" {
    Indexes: *1 { a: 2
    }
    Vertices: *3 { a: 0,0,4
    }
    Normals: *3 { a: 0,0,0
  } }
  AnimationStack: 6, "AnimStack::Smile", "" {
  }
  AnimationLayer: 7, "AnimLayer::", "" {
  }
  AnimationCurveNode: 8, "AnimCurveNode::DeformPercent", "" {
  }
  AnimationCurve: 9, "AnimCurve::", "" {
    KeyTime: *2 { a: 0,46186158000
    }
    KeyValueFloat: *2 { a: 0,100
  } }
  Model: 10, "Model::eye", "Camera" {
  }
  NodeAttribute: 11, "NodeAttribute::eye", "Camera" { Properties70: {
    P: "FieldOfView", "FieldOfView", "", "A",90
    P: "AspectWidth", "double", "Number", "",200
    P: "AspectHeight", "double", "Number", "",100
  } }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
  C: "OO",3,1
  C: "OO",4,3
  C: "OO",5,4
  C: "OO",7,6
  C: "OO",8,7
  C: "OP",8,4, "DeformPercent"
  C: "OP",9,8, "d|DeformPercent"
  C: "OO",10,0
  C: "OO",11,10
}
)");
  EXPECT_TRUE(is_near(bounds_of(model).max, {1, 1, 0}));
  EXPECT_TRUE(is_near(bounds_of(model, 0.5_s).max, {1, 1, 2}));
  EXPECT_NEAR(std::get<Perspective>(model.cameras()[0].camera.lens).vertical_fov.in_degrees(),
              53.13, 0.01);
}

TEST_F(Import, TurnsAndScalesOnlyAFileThatDoesNotSay) {
  options = {.up = Axis::z, .unit = 10_cm};
  EXPECT_TRUE(is_near(bounds_of(load("a.obj", triangle_obj)).max, {0.15, 0.05, 0}));
  const Model square = load("a.gltf", GltfText().text());
  EXPECT_TRUE(is_near(bounds_of(square).max, {1, 1, 0}));
  EXPECT_TRUE(contains(square.warnings()[0], "ignored"));
}

TEST_F(Import, InAChildProcessGivesTheSameModelOrOneError) {
  options.import_process = {SPINNEY_PROGRAM};
  EXPECT_TRUE(is_triangle("a.obj", triangle_obj));
  EXPECT_ERROR(load("a.obj", "v 1 x 0"), R"(a.obj: line 1: "x" is not)");

  const auto run_instead = [&](const std::string& script, ImportProcess process) {
    process.program = folder.write("importer", "#!/bin/sh\n" + script);
    std::filesystem::permissions(process.program, std::filesystem::perms::owner_all);
    options.import_process = process;
    return load("a.obj", triangle_obj);
  };
  EXPECT_ERROR(run_instead("ulimit -c 0; kill -SEGV $$", {}), "a.obj: the importer crashed");
  EXPECT_ERROR(run_instead("exec sleep 60", {.time_limit = 0.05_s}), "time limit");
  EXPECT_ERROR(run_instead("exec sleep 60", {.max_bytes = 1}), "memory limit");
  EXPECT_ERROR(run_instead("exit 0", {}), "without an answer");
  options.import_process = {folder / "absent"};
  EXPECT_ERROR(load("a.obj", triangle_obj), "cannot be run");
}

}  // namespace
}  // namespace spinney::test
