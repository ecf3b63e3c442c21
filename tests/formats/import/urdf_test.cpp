#include <numbers>

#include "formats/import/import.hpp"
#include "support/sample_robot.hpp"

namespace spinney::test {
namespace {

constexpr double quarter_turn = std::numbers::pi / 2;

/// One in a scene, with places in the axes of ROS.
struct Robot {
  explicit Robot(const Model& model) : instance(instantiate(scene, assets, model)) {}

  void set(const std::vector<JointValue>& values) { set_joints(scene, instance.root, values); }
  [[nodiscard]] std::vector<JointState> joints() const { return joints_of(scene, instance.root); }

  [[nodiscard]] DVec3 place(std::string_view link, const DVec3& point = DVec3(0)) const {
    const auto found =
        std::ranges::find(instance.nodes, link, [&](Entity node) { return scene.name(node); });
    if (found == instance.nodes.end()) return DVec3(NAN);
    const DVec3 world = scene.world_matrix(*found) * glm::dvec4(point, 1);
    return {world.x, -world.z, world.y};
  }

  Assets assets;
  Scene scene;
  ModelInstance instance;
};

std::string robot_of(std::string_view content) {
  return fmt::format("<robot name=\"r\">\n{}\n</robot>", content);
}

std::string robot_showing(std::string_view shape, std::string_view more = "") {
  return robot_of(fmt::format(R"(<link name="a"><visual><geometry>{}</geometry>{}</visual></link>)",
                              shape, more));
}

std::string robot_with_mesh(std::string_view name, std::string_view more = "") {
  return robot_showing(fmt::format(R"(<mesh filename="{}"/>)", name), more);
}

std::string joint_text(std::string_view parent, std::string_view child,
                       std::string_view more = "") {
  return fmt::format(
      R"(<joint name="{1}" type="continuous"><parent link="{0}"/><child link="{1}"/>{2}</joint>)",
      parent, child, more);
}

class Urdf : public Import {
 protected:
  Urdf() { options.cache.folder = folder / "cache"; }

  [[nodiscard]] Model load_at(std::string_view name, std::string_view content) const {
    return load_model(folder.write(name, content), options);
  }
  [[nodiscard]] Model sample() const { return load_at("sample.urdf", sample_robot); }

  /// Its highest corner, in the axes of ROS.
  [[nodiscard]] static DVec3 reach_of(const Model& model) {
    const Box box = bounds_of(model);
    return {box.max.x, -box.min.z, box.max.y};
  }

  [[nodiscard]] static Material first_material(const Model& model) {
    const ModelData& data = ModelData::of(model);
    return data.material_of(data.meshes.at(0).at(0).surface);
  }

  const DVec3 triangle_reach = {1.5, 2, 0.5};
};

TEST_F(Urdf, PlacesLinksAsWorkedOutByHand) {
  Robot robot(sample());
  EXPECT_TRUE(is_near(robot.place("tip"), {2.5, 0, 1}));  // At the slide's nearer limit.
  EXPECT_TRUE(is_near(robot.place("wheel", {1, 2, 3}), {3, 4, 2}));
  robot.set({{"turn", quarter_turn}, {"spin", 5 * quarter_turn}});
  robot.set({{"slide", 0.75}});
  EXPECT_TRUE(is_near(robot.place("tip"), {0, 2.75, 1}));
  EXPECT_TRUE(is_near(robot.place("wheel", {1, 2, 3}), {2, 4, -3}));
}

TEST_F(Urdf, ListsMovableJointsInTheFilesOrder) {
  const Robot robot(sample());
  const std::vector<JointState> joints = robot.joints();
  ASSERT_EQ(joints.size(), 5u);
  EXPECT_TRUE(joints[0].is_mimic);
  EXPECT_EQ(joints[2].name, "slide");
  EXPECT_EQ(joints[2].type, JointType::prismatic);
  EXPECT_EQ(robot.scene.name(joints[2].link), "tip");
  EXPECT_EQ(joints[2].value, 0.5);
  EXPECT_EQ(joints[2].upper, 1);
  EXPECT_EQ(joints[4].upper, std::nullopt);
  EXPECT_TRUE(Robot(load("a.obj", triangle_obj)).joints().empty());
}

TEST_F(Urdf, MimicJointsFollowTheClampedValueThroughChains) {
  Robot robot(sample());
  EXPECT_TRUE(is_near(robot.place("tab"), {1.5, 0, 0}));
  robot.set({{"turn", 10}});
  EXPECT_EQ(robot.joints()[1].value, 2);
  EXPECT_EQ(robot.joints()[3].value, -0.75);
  EXPECT_TRUE(is_near(robot.place("tab"), {-0.5, 0, 0}));
}

TEST_F(Urdf, AWrongJointValueChangesNothing) {
  Robot robot(sample());
  EXPECT_ERROR(robot.set({{"turn", 1}, {"0", 1}}), R"(are "turn", "slide", "spin")");
  EXPECT_ERROR(robot.set({{"turn", 1}, {"tab", 1}}), R"("tab" mimics "turn")");
  EXPECT_KIND(robot.set({{"turn", 1}, {"spin", NAN}}), misuse);
  EXPECT_ERROR(joints_of(robot.scene, robot.instance.nodes[0]), "not the root of a model");
  EXPECT_EQ(robot.joints()[1].value, 0);
  EXPECT_TRUE(is_near(robot.place("tip"), {2.5, 0, 1}));
}

TEST_F(Urdf, JointsSurviveTheCacheSavingOptimizingAndMirroring) {
  const auto tip_of = [](const Model& model) {
    Robot robot(model);
    static_cast<void>(optimize_scene(robot.scene, robot.assets));
    robot.set({{"turn", quarter_turn / 3}, {"slide", 9}});
    return robot.place("tip") + robot.place("tab");
  };
  const DVec3 expected = tip_of(sample());
  ASSERT_TRUE(sample().is_from_cache());
  EXPECT_TRUE(is_near(tip_of(sample()), expected));
  EXPECT_TRUE(is_near(tip_of(with_other_handedness(sample())), expected * DVec3(-1, 1, 1)));

  Robot posed(sample());
  posed.set({{"turn", 1}});
  static_cast<void>(instantiate(posed.scene, posed.assets, sample()));
  EXPECT_TRUE(save_scene(folder / "a.spny", posed.scene, posed.assets).empty());
  const Model saved = load_model(folder / "a.spny");
  EXPECT_EQ(Robot(saved).joints().at(1).value, 1);
  EXPECT_EQ(Robot(saved).joints().at(6).name, "turn#2");
  EXPECT_TRUE(is_near(tip_of(saved), expected));
  EXPECT_TRUE(Robot(to_static(saved)).joints().empty());
  EXPECT_TRUE(contains(save_model(folder / "a.glb", sample()).at(1), "only .spny keeps"));
}

TEST_F(Urdf, DrawsPrimitivesAndNoCollisionShapes) {
  EXPECT_TRUE(is_near(reach_of(sample()), {2.75, 1, 1.25}));
  const std::string cylinder =
      robot_showing(R"(<cylinder radius="1" length="6"/>)", R"(<origin xyz="1 0 0"/>)");
  EXPECT_TRUE(is_near(reach_of(load("a.urdf", cylinder)), {2, 1, 3}));
}

TEST_F(Urdf, TakesMeshesInTheAxesOfRos) {
  folder.write("a.obj", triangle_obj);
  const Model triangle = load("a.obj", triangle_obj);
  for (const char* name : {"a.stl", "a.glb"}) save_model(folder / name, triangle);
  EXPECT_TRUE(is_near(reach_of(load("r.urdf", robot_with_mesh("a.obj"))), triangle_reach));
  EXPECT_TRUE(is_near(reach_of(load("r.urdf", robot_with_mesh("a.glb"))), {1.5, 0, 2}));
  const std::string scaled = robot_showing(R"(<mesh filename="a.stl" scale="2 -1 4"/>)");
  EXPECT_TRUE(is_near(reach_of(load("r.urdf", scaled)), {3, 0, 2}));

  for (const char* up : {"X_UP", "Y_UP", "Z_UP"}) {
    folder.write("a.dae", fmt::format(R"(<COLLADA version="1.4.1">
<asset><unit meter="0.5"/><up_axis>{}</up_axis></asset>
<library_geometries><geometry id="g"><mesh><source id="p">
<float_array id="f" count="9">0 0 0 3 0 0 0 4 1</float_array><technique_common>
<accessor source="#f" count="3" stride="3"><param name="X" type="float"/>
<param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries><library_visual_scenes><visual_scene id="s">
<node name="a"><instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>)",
                                      up));
    const Model model =
        load("r.urdf", robot_with_mesh("a.dae", R"(<material><color rgba="0 1 0 1"/></material>)"));
    EXPECT_TRUE(is_near(reach_of(model), triangle_reach)) << up;
    EXPECT_EQ(first_material(model).base_color, (Color{0, 1, 0}));
  }
}

TEST_F(Urdf, AMeshKeepsItsOwnMaterial) {
  const std::string green = R"(<material name="g"><color rgba="0 1 0 0.5"/></material>)";
  folder.write("m/plain.obj", triangle_obj);
  folder.write("m/own.obj", "mtllib own.mtl\nusemtl blue\n"s + triangle_obj);
  folder.write("m/own.mtl", "newmtl blue\nKd 0 0 1\n");
  const Material worn = first_material(load("r.urdf", robot_with_mesh("m/plain.obj", green)));
  EXPECT_EQ(worn.base_color, (Color{0, 1, 0}));
  EXPECT_EQ(worn.alpha_mode, AlphaMode::blend);
  EXPECT_EQ(first_material(load_at("r.urdf", robot_with_mesh("m/own.obj", green))).name, "blue");

  // The cache sees a change in what a mesh reads.
  folder.write("m/own.mtl", "newmtl blue\nKd 1 0 1\n");
  EXPECT_EQ(first_material(load_model(folder / "r.urdf", options)).base_color, (Color{1, 0, 1}));
}

TEST_F(Urdf, ReadsNamedMaterialsAndTextures) {
  EXPECT_EQ(first_material(sample()).base_color, (Color{1, 0, 0}));
  folder.write("t.png", png_of_color({1, 2, 3, 255}));
  const Model model =
      load("r.urdf", robot_showing(R"(<box size="1 1 1"/>)",
                                   R"(<material><texture filename="t.png"/></material>)"));
  EXPECT_TRUE(is_near(map_of(model, base_color_slot).at(0, 0), Pixel{1, 2, 3, 255}));
}

TEST_F(Urdf, FindsPackagesThatAreGivenOrLieAbove) {
  const std::string robot = robot_with_mesh("package://kit/parts/a.obj");
  folder.write("far/parts/a.obj", triangle_obj);
  folder.write("other/parts/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n");
  EXPECT_ERROR(load_at("robots/r.urdf", robot), R"(give the folder of "kit" with `packages`)");
  EXPECT_KIND(load_at("robots/r.urdf", robot), missing_file);
  options.packages = {{"kit", folder / "far"}};
  EXPECT_TRUE(is_near(reach_of(load_at("robots/r.urdf", robot)), triangle_reach));
  EXPECT_EQ(find_side_file(folder / "robots/r.urdf", "package://kit/parts/a.obj", options),
            std::filesystem::canonical(folder / "far/parts/a.obj"));
  options.packages = {{"kit", folder / "other"}};
  EXPECT_TRUE(is_near(reach_of(load_at("robots/r.urdf", robot)), {1, 1, 1}));

  options.packages = {};
  folder.write("far/package.xml", "<package><name> kit </name></package>");
  EXPECT_TRUE(load_at("far/x/y/r.urdf", robot).warnings().empty());
  EXPECT_ERROR(load_at("far/r.urdf", robot_with_mesh("package://kit/gone.obj")),
               "far, the package that was found");
  folder.write("kit/meshes/a.obj", triangle_obj);
  const std::string usual = robot_with_mesh("package://kit/meshes/a.obj");
  EXPECT_TRUE(load_at("kit/x/y/r.urdf", usual).warnings().empty());
  EXPECT_TRUE(load_at("kit/urdf/r.urdf", robot_with_mesh("../meshes/a.obj")).warnings().empty());
  const Model renamed = load_at("kit/urdf/r.urdf", robot_with_mesh("package://old/meshes/a.obj"));
  ASSERT_EQ(renamed.warnings().size(), 1u);
  EXPECT_TRUE(contains(renamed.warnings()[0], "for the package \"old\""));
}

TEST_F(Urdf, ReadsNothingOutsideWhatIsAllowed) {
  const std::filesystem::path secret = folder.write("home/private/a.obj", triangle_obj);
  const auto load_naming = [&](std::string_view uri) {
    return load_at("home/kit/urdf/r.urdf", robot_with_mesh(uri));
  };
  folder.write("home/kit/package.xml", "<package><name>kit</name></package>");
  folder.write("home/kit/parts/b.obj", triangle_obj);
  std::filesystem::create_symlink(secret, folder / "home/kit/link.obj");
  for (const bool is_given : {false, true}) {
    if (is_given) options.packages = {{"kit", folder / "home/kit"}};
    for (const char* uri : {"package://home/private/a.obj", "package://private/a.obj",
                            "package://kit/../private/a.obj", "package://kit/link.obj",
                            "package://../private/a.obj", "../../private/a.obj"}) {
      EXPECT_ERROR(load_naming(uri), uri);
    }
    EXPECT_ERROR(load_naming("file://" + secret.string()), "is not followed");
  }
  options.packages = {};
  options.asset_root = folder / "home/kit/urdf";
  EXPECT_ERROR(load_naming("package://kit/parts/b.obj"), "`packages`");
  options.asset_root = folder / "home";
  EXPECT_TRUE(is_near(reach_of(load_naming("package://private/a.obj")), triangle_reach));
}

TEST_F(Urdf, SharesAMeshAlongAVeryLongChain) {
  folder.write("a.obj", triangle_obj);
  constexpr int count = 20000;
  std::string text;
  for (int i = 0; i <= count; ++i) {
    text += fmt::format(
        R"(<link name="{}"><visual><geometry><mesh filename="a.obj"/></geometry></visual></link>)",
        i);
    if (i == 0) continue;
    text += joint_text(std::to_string(i - 1), std::to_string(i),
                       i < count ? fmt::format(R"(<mimic joint="{}" offset="1"/>)", i + 1) : "");
  }
  const Model model = load("r.urdf", robot_of(text));
  EXPECT_EQ(ModelData::of(model).geometries.size(), 1u);
  EXPECT_EQ(ModelData::of(model).joints.at(0).value, count - 1);
  options.limits.nodes = count;
  EXPECT_KIND(load("r.urdf", robot_of(text)), limit);
}

TEST_F(Urdf, SaysWhatIsWrongAndWhere) {
  const std::string links = R"(<link name="a"/><link name="b"/><link name="c"/>)";
  const std::string first = links + joint_text("a", "b");
  folder.write("self.urdf", robot_with_mesh("self.urdf"));
  const std::vector<std::pair<std::string, std::string>> cases = {
      {robot_of(""), "line 1: the robot has no links"},
      {robot_of(links + links), R"(line 2: there are two links named "a")"},
      {robot_of(first), R"(line 2: the links "a" and "c" are both roots)"},
      {robot_of(first + joint_text("a", "d")), R"(line 2: there is no link named "d")"},
      {robot_of(first + joint_text("c", "b")), R"(line 2: the link "b" is the child of two)"},
      {robot_of(first + joint_text("c", "c")), R"(line 2: the joints above the link "c" form)"},
      {robot_of(first + joint_text("a", "c", R"(<mimic joint="c"/>)")),
       R"(line 2: the joint "c" mimics itself)"},
      {robot_of(first + joint_text("a", "c", R"(<axis xyz="0 0 0"/>)")), "line 2: the axis of"},
      {robot_showing(R"(<box size="1 2"/>)"),
       R"(line 2: the size of <box> is "1 2", but must be 3)"},
      {robot_showing(R"(<sphere radius="${r}"/>)"), R"(line 2: "${r}" is a macro of xacro)"},
      {robot_of("<xacro:arm/>"), R"(line 2: "xacro:arm" is a macro of xacro)"},
      {robot_with_mesh("self.urdf"), R"(line 2: "self.urdf": this is a robot, not a mesh)"},
  };
  for (const auto& one : cases) {
    EXPECT_ERROR(load("r.urdf", one.first), "r.urdf: " + one.second);
    EXPECT_KIND(load("r.urdf", one.first), bad_file);
  }
}

TEST_F(Urdf, RefusesAFileCutAtAnyLength) {
  for (std::size_t length = 0; length < sample_robot.size(); ++length) {
    EXPECT_KIND(load("r.urdf", sample_robot.substr(0, length)), bad_file) << length;
  }
}

TEST_F(Urdf, AModelKnowsWhetherItsUpIsStated) {
  EXPECT_TRUE(sample().states_up());
  EXPECT_FALSE(to_static(load("a.obj", triangle_obj)).states_up());
  options.unit = 2_m;
  save_model(folder / "a.spny", load("a.obj", triangle_obj));
  EXPECT_FALSE(load_model(folder / "a.spny").states_up());
  options.up = Axis::y;
  EXPECT_TRUE(load("a.obj", triangle_obj).states_up());
}

}  // namespace
}  // namespace spinney::test
