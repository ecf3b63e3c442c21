#include "cli/program.hpp"

namespace spinney::test {
namespace {

TEST_F(Program, TracesWithEachOptionOfQuality) {
  const std::string lit = "--ground --sun 20,40,2 ";
  const Image fast = draw(lit);
  const Image good = draw(lit + "--quality good");
  const Image best = draw(lit + "--quality best --paths 4 --denoise off");
  EXPECT_NE(good.pixels, fast.pixels);
  EXPECT_NE(best.pixels, good.pixels);
  EXPECT_EQ(draw(lit + "--quality best --paths 4 --denoise off --threads 3").pixels, best.pixels);
  for (const char* other :
       {"--paths 5", "--denoise on", "--noise-seed 1", "--aperture 0.2 --blur-samples 2"}) {
    EXPECT_NE(draw(lit + "--quality best --paths 4 --denoise off " + other).pixels, best.pixels)
        << other;
  }
  EXPECT_EQ(draw("--quality best --trace-time 0.01").size, fast.size);
}

TEST_F(Program, SaysWhenAnOptionOfQualityIsWrongOrIdle) {
  EXPECT_TRUE(refuses("render model.glb -o a.png --quality great", 2, "--quality"));
  EXPECT_TRUE(refuses("render model.glb -o a.png --quality best --paths 0", 2, "--paths"));
  EXPECT_TRUE(contains(run("render model.glb -o a.png --size 8x8 --paths 9").errors,
                       "--paths and --bounces need a --quality"));
}

TEST_F(Program, TracesInABatchAsItDoesAlone) {
  const std::string options = "--size 40x30 --quality best --paths 2";
  ASSERT_EQ(run("batch model.glb -o all " + options).status, 0);
  EXPECT_EQ(load_image(folder / "all/model.glb.png").pixels, draw(options).pixels);
}

TEST_F(Program, OpensEmbreeOnlyToTrace) {
  environment = "LD_DEBUG=files";
  EXPECT_FALSE(contains(run("render model.glb -o a.png --size 8x8").errors, "embree"));
  EXPECT_TRUE(
      contains(run("render model.glb -o a.png --size 8x8 --quality good").errors, "embree"));
}

}  // namespace
}  // namespace spinney::test
