#include "assets/keyframes.hpp"

#include "support/testing.hpp"

namespace spinney::test {
namespace {

float value_at(const Keyframes& keys, double time) {
  float value = 0;
  sample(keys, time, {&value, 1});
  return value;
}

TEST(Keyframes, HoldTheirEndsAndJumpAtARepeatedTime) {
  Keyframes keys = {Interpolation::linear, {0.1f, 1, 1, 2}, {5, 14, 20, 30}};
  EXPECT_EQ(value_at(keys, -3), 5);
  EXPECT_FLOAT_EQ(value_at(keys, 0.5), 9);
  EXPECT_EQ(value_at(keys, 1), 20);
  EXPECT_EQ(value_at(keys, 9), 30);
  keys = {Interpolation::step, {0, 0.1f, 1}, {1, 2, 3}};
  EXPECT_EQ(value_at(keys, 0.099), 1);
  EXPECT_EQ(value_at(keys, 0.1), 2);
  EXPECT_EQ(value_at(keys, 0.999), 2);
}

TEST(Keyframes, ACubicSplineGivesACubicExactly) {
  const auto cubic = [](float t) { return t * t * t - 2 * t; };
  Keyframes keys = {Interpolation::cubic_spline, {0, 0.5f, 3}};
  for (const float t : keys.times) {
    keys.values.insert(keys.values.end(), {3 * t * t - 2, cubic(t), 3 * t * t - 2});
  }
  for (const float t : {0.2f, 0.5f, 1.0f, 2.7f}) EXPECT_NEAR(value_at(keys, t), cubic(t), 1e-5);
}

TEST(Keyframes, RotationsGoTheShortWayAtAnEvenPace) {
  const Quat far = -rotation_about({0, 1, 0}, 120_deg);
  const Keyframes keys = {Interpolation::linear, {0, 4}, {0, 0, 0, 1, far.x, far.y, far.z, far.w}};
  EXPECT_TRUE(is_near(sample_rotation(keys, 1) * Vec3(0, 0, 1), direction_at(30_deg, 0_deg)));
}

}  // namespace
}  // namespace spinney::test
