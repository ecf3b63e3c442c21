#include "cli/program.hpp"
#include "formats/common/json.hpp"
#include "support/sample_robot.hpp"

namespace spinney::test {
namespace {

TEST_F(Program, PosesARobotAndConvertsItInThatPose) {
  folder.write("arm.urdf", sample_robot);
  ASSERT_EQ(run("convert arm.urdf arm.spny --joints turn=-1 --joints 'slide=9, spin=2'").status, 0);
  const JsonDocument info(run("info arm.spny --json --joints spin=3").output);
  const auto value_at = [&](std::size_t index) {
    return info.root()["joints"].items()[index]["value"].number();
  };
  EXPECT_EQ(value_at(1), -1);
  EXPECT_EQ(value_at(2), 1);
  EXPECT_EQ(value_at(4), 3);
  EXPECT_TRUE(contains(run("info arm.urdf").output, "slide (prismatic at 0.5, from 0.5 to 1)"));
  EXPECT_NE(run("render arm.urdf -o - --size 40x30").output,
            run("render arm.urdf -o - --size 40x30 --joints turn=1").output);
  EXPECT_TRUE(refuses("info arm.urdf --joints knee=1", 1, "arm.urdf: there is no joint \"knee\""));
  EXPECT_TRUE(refuses("info arm.urdf --joints turn", 2, "--joints: expected NAME=VALUE"));
}

TEST_F(Program, DrawsARobotAgainWhenAMeshInItsPackageChanges) {
  folder.write("in/r.urdf", R"(<robot name="r"><link name="a"><visual><geometry>
      <mesh filename="package://kit/a.obj"/></geometry></visual></link></robot>)");
  folder.write("parts/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n");
  EXPECT_TRUE(refuses("info in/r.urdf", 1, "give the folder of \"kit\" with --package"));
  EXPECT_TRUE(refuses("info in/r.urdf --package kit", 2, "--package: expected NAME=DIR"));
  const auto batch = [&] {
    return run("batch in -o all --size 8x8 --package kit=parts --package more=in").output;
  };
  EXPECT_TRUE(contains(batch(), "1 drawn"));
  EXPECT_TRUE(contains(batch(), "1 already there"));
  folder.write("parts/a.obj", "v 0 0 0\nv 20 0 0\nv 0 10 10\nf 1 2 3\n");
  EXPECT_TRUE(contains(batch(), "1 drawn"));
}

}  // namespace
}  // namespace spinney::test
