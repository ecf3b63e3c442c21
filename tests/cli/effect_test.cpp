#include "cli/program.hpp"
#include "formats/common/json.hpp"
#include "support/effect_text.hpp"

namespace spinney::test {
namespace {

TEST_F(Program, TakesAnEffectAsItTakesAModel) {
  // Nothing shows before frame 30, or after frame 50.
  folder.write("in/late.efkefc",
               project_of({emitter(R"(Common/GenerationTimeOffset=30 Common/Life=20
      Location/Type=1 Location/PVA/Velocity=0.01..0.05,0,0 Sound/Type=1)")},
                          "EndFrame=60")
                   .efkefc());
  const Outcome outcome = run("info in/late.efkefc --json");
  EXPECT_TRUE(contains(outcome.errors, "warning: in/late.efkefc: Node[0]: sound is not played"));
  const JsonDocument info(outcome.output);
  EXPECT_EQ(info.root()["animations"].items()[0]["seconds"].number(), 1);
  EXPECT_EQ(info.root()["particles"].number(), 1);
  EXPECT_NEAR(info.root()["time"].number(), 40 / 60.0, 1e-6);

  const auto picture = [&](std::string_view options) {
    return decode_image(
        as_bytes(run(fmt::format("render in/late.efkefc -o - --size 40x30 {}", options)).output));
  };
  EXPECT_EQ(picture("").at(20, 15).alpha, 255);
  EXPECT_EQ(picture("--time 0.2").at(20, 15).alpha, 0);
  EXPECT_NE(picture("--eye 0,0,4 --target 0,0,0"), picture("--eye 0,0,4 --target 0,0,0 --seed 1"));

  ASSERT_EQ(run("render in/late.efkefc -o f%d.png --fps 6 --size 40x30").status, 0);
  EXPECT_EQ(folder.read("f0.png"), folder.read("f2.png"));
  EXPECT_NE(folder.read("f3.png"), folder.read("f5.png"));
  EXPECT_FALSE(std::filesystem::exists(folder / "f6.png"));

  folder.write("in/late.efk", "SKFE");
  folder.write("in/LOUD.EFK", "SKFE");
  EXPECT_EQ(run("batch in -o all --size 8x8").status, 0);
  EXPECT_TRUE(std::filesystem::exists(folder / "all/late.efkefc.png"));
  EXPECT_TRUE(refuses("render in/late.efk -o a.png", 1, "use the .efkefc or .efkproj"));
  EXPECT_TRUE(refuses("convert in/late.efkefc a.glb", 1, "an effect cannot be converted"));
}

}  // namespace
}  // namespace spinney::test
