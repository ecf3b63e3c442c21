#include "formats/assimp/trust.hpp"
#include "formats/import/import.hpp"

namespace spinney::test {
namespace {

std::string collada_triangle(const char* positions = "0 0 0 1.5 0 0 0 2 0.5",
                             const char* transform = "") {
  return fmt::format(R"(<COLLADA version="1.4.1"><library_geometries><geometry id="g"><mesh>
      <source id="p"><float_array id="a" count="9">{}</float_array>
        <technique_common><accessor source="#a" count="3" stride="3"><param name="X"/>
          <param name="Y"/><param name="Z"/></accessor></technique_common></source>
      <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
      <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p>
      </triangles></mesh></geometry></library_geometries>
    <library_visual_scenes><visual_scene id="s"><node>{}<instance_geometry url="#g"/></node>
    </visual_scene></library_visual_scenes>
    <scene><instance_visual_scene url="#s"/></scene></COLLADA>)",
                     positions, transform);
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

TEST_F(Import, KeepsTheDetailOfColladaAtMapCoordinates) {
  const char* near = "0 0 0 0.03 0 0 0 2 0";
  for (const std::string& file :
       {collada_triangle("5400000.01 0 0 5400000.04 0 0 5400000.01 2 0"),
        collada_triangle(near, "<translate>5400000.01 0 0</translate><rotate>1 0 0 90</rotate>"),
        collada_triangle(near, "<matrix>1 0 0 5400000.01 0 1 0 0 0 0 1 0 0 0 0 1</matrix>")}) {
    const Box box = bounds_of(load("a.dae", file));
    EXPECT_NEAR(box.min.x, 5400000.01, 1e-6);
    EXPECT_NEAR(box.size().x, 0.03, 1e-6);
  }
}

TEST(Assimp, IsRefusedUnlessItIsTheVersionOfTheHeadersAndAKnownOne) {
  EXPECT_NO_THROW(assimp::check_trusted("5.2.4", {5, 2, 4}));
  EXPECT_NO_THROW(assimp::check_trusted("6.0.5", {6, 0, 5}));
  EXPECT_ERROR(assimp::check_trusted("5.4.1", {5, 4, 3}),
               "built for Assimp 5.4.1, but 5.4.3 is installed");
  EXPECT_KIND(assimp::check_trusted("7.0.0", {7, 0, 0}), system);
}

TEST_F(Import, InAChildProcessGivesTheSameModelOrOneError) {
  options.import_process = {SPINNEY_PROGRAM};
  EXPECT_TRUE(is_triangle("a.dae", collada_triangle()));
  EXPECT_ERROR(load("a.dae", "<COLLADA><"), "a.dae: line 1: the XML is malformed");

  const auto run_instead = [&](const std::string& script, ImportProcess process) {
    process.program = folder.write("importer", "#!/bin/sh\n" + script);
    std::filesystem::permissions(process.program, std::filesystem::perms::owner_all);
    options.import_process = process;
    return load("a.dae", collada_triangle());
  };
  EXPECT_ERROR(run_instead("ulimit -c 0; kill -SEGV $$", {}), "a.dae: the importer crashed");
  EXPECT_ERROR(run_instead("exec sleep 60", {.time_limit = 0.05_s}), "time limit");
  EXPECT_ERROR(run_instead("exec sleep 60", {.max_bytes = 1}), "memory limit");
  EXPECT_ERROR(run_instead("exit 0", {}), "without an answer");
  options.import_process = {folder / "absent"};
  EXPECT_ERROR(load("a.dae", collada_triangle()), "cannot be run");
  EXPECT_TRUE(is_triangle("a.obj", triangle_obj));  // Our own readers need no child.
}

}  // namespace
}  // namespace spinney::test
