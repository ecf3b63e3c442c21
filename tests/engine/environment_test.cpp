#include "support/shot.hpp"

namespace spinney::test {
namespace {

Shot ball_in(const Environment& environment, const DVec3& eye) {
  Shot shot;
  shot.add(make_sphere(), {.metallic = 0.5f, .roughness = 0.3f});
  shot.look(eye, DVec3(0));
  shot.options.environment = environment;
  shot.options.background = EnvironmentBackground();
  return shot;
}

TEST(Environment, TurnedWithTheCameraGivesTheSamePicture) {
  const Environment turned = Environment::studio().with_rotation(rotation_about({0, 1, 0}, 90_deg));
  const Image before = ball_in(Environment::studio(), {0, 1, 3}).picture();
  EXPECT_LE(largest_difference(ball_in(turned, {3, 1, 0}).picture(), before), 1);
  EXPECT_GT(largest_difference(ball_in(turned, {0, 1, 3}).picture(), before), 30);
  EXPECT_ERROR(turned.with_rotation(Quat(0, 0, 0, 0)), "with_rotation");
}

TEST(Environment, ScalesItsLightAndItsBackgroundByItsIntensity) {
  Shot dim = ball_in(Environment::studio().with_intensity(8).with_intensity(0.25f), {0, 1, 3});
  dim.options.exposure = 4;
  EXPECT_LE(largest_difference(dim.picture(), ball_in(Environment::studio(), {0, 1, 3}).picture()),
            1);
  EXPECT_ERROR(Environment::studio().with_intensity(-1), "with_intensity");
}

}  // namespace
}  // namespace spinney::test
