#include "support/picture_files.hpp"

#include "image/damage.hpp"

namespace spinney::test {
namespace {

TEST(PictureFiles, OfEachKindAreRefusedWhenCutAtAnyLengthThatLosesPixels) {
  for (const auto& [name, file] : sample_pictures()) {
    const bool has_spare_end = name.ends_with(".tif") || name == "tiled_parts.exr";
    EXPECT_TRUE(has_spare_end ? refuses_every_truncation_that_matters(file)
                              : refuses_every_truncation(file))
        << name;
  }
}

TEST(PictureFiles, OfEachKindSurviveRandomDamageAndPrintNothing) {
  for (const auto& [name, file] : sample_pictures()) {
    testing::internal::CaptureStderr();
    const testing::AssertionResult result = survives_damage(file, 150);
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "") << name;
    EXPECT_TRUE(result) << name;
  }
}

}  // namespace
}  // namespace spinney::test
