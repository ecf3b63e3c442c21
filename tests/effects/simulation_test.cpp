// Expected values are worked out by hand, from what the editor's settings mean.

#include "effects/simulation.hpp"

#include <fmt/core.h>

#include <sstream>

#include "effects/axes.hpp"
#include "effects/sines.hpp"
#include "support/effect_text.hpp"
#include "support/testing.hpp"

namespace spinney::test {
namespace {

using particles::Particle;

/// Emitters count from 1, depth first.
std::vector<Particle> particles_at(const EffectModel& model, double frame, std::size_t number = 1,
                                   std::uint32_t seed = 0) {
  Effect effect(model, seed);
  effect.set_time(frames(frame));
  const std::span all = EffectSimulation::of(effect).particles_of(number);
  return {all.begin(), all.end()};
}

Affine matrix_at(std::string_view settings, double frame) {
  return particles_at(effect_of({emitter(settings)}), frame).at(0).matrix;
}

std::vector<unsigned> ages_at(const EffectModel& model, double frame, std::size_t number = 1) {
  std::vector<unsigned> ages;
  for (const Particle& particle : particles_at(model, frame, number)) ages.push_back(particle.age);
  return ages;
}

using Ages = std::vector<unsigned>;

TEST(Births, KeepToTheirDelayIntervalCountAndLife) {
  const EffectModel model = effect_of({emitter(R"(Common/MaxGeneration/Value=3 Common/Life=6
      Common/GenerationTimeOffset=4 Common/GenerationTime=2.5)")});
  // They are due at 4, 6.5 and 9.
  EXPECT_EQ(ages_at(model, 3), Ages());
  EXPECT_EQ(ages_at(model, 4), Ages({0}));
  EXPECT_EQ(ages_at(model, 6), Ages({2}));
  EXPECT_EQ(ages_at(model, 10), Ages({6, 3, 1}));
  EXPECT_EQ(ages_at(model, 11), Ages({4, 2}));
  EXPECT_EQ(ages_at(model, 15), Ages({6}));
  EXPECT_EQ(ages_at(model, 16), Ages());
}

TEST(Births, AreTheSameWhenTimeStepsBackAndForth) {
  const EffectModel model = effect_of(
      {emitter("Common/MaxGeneration/Infinite=True Common/GenerationTime=7 Common/Life=30")});
  Effect effect(model);
  for (int frame = 60; frame < 400; frame += 9) {
    for (const int wanted : {frame + 40, frame}) effect.set_time(frames(wanted));
    Ages ages;
    for (const Particle& particle : EffectSimulation::of(effect).particles_of(1)) {
      ages.push_back(particle.age);
    }
    ASSERT_EQ(ages, ages_at(model, frame));
  }
}

TEST(Births, KeepTheirOrderWhenManyEndAtRandomWithOrWithoutChildren) {
  const std::string settings = R"(Common/MaxGeneration/Infinite=True Common/GenerationTime=0.05
      Common/Life=1..30)";
  const auto seeds_of = [](const std::vector<Particle>& all) {
    std::vector<std::uint64_t> seeds;
    for (const Particle& particle : all) {
      if (particle.moment().age <= particle.life) seeds.push_back(particle.seed);
    }
    return seeds;
  };
  const std::vector wanted = seeds_of(
      particles_at(effect_of({emitter(settings + " Common/Removal/WhenLifeIsExtinct=False")}), 40));
  ASSERT_GT(wanted.size(), 200u);
  for (const EffectModel& model :
       {effect_of({emitter(settings)}), effect_of({emitter(settings, {emitter("")})})}) {
    const std::vector<Particle> living = particles_at(model, 40);
    EXPECT_EQ(living.size(), wanted.size());
    EXPECT_EQ(seeds_of(living), wanted);
  }
}

TEST(ParticleMotion, SamplesEachKindOfQuantityAsItIsDefined) {
  using Kind = particles::Quantity::Kind;
  particles::Quantity quantity = {.start = {{1, 2, 3, 4}, {5, 2, 7, 9}},
                                  .velocity = {Vec4(-1), Vec4(2)},
                                  .acceleration = {Vec4(0.3f)},
                                  .end = {Vec4(-8), Vec4(0)}};
  quantity.curves[1].points = {{0, 1}, {20, 5}};
  for (const Kind kind : {Kind::steady, Kind::accelerated, Kind::eased, Kind::curved}) {
    quantity.kind = kind;
    const particles::QuantitySampler sampler(quantity);
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
      const Float4 value = sampler.at(scrambled(seed), {7, 30});
      EXPECT_EQ(Vec4(to_vec3(value), value[3]), quantity.at(scrambled(seed), {7, 30}));
    }
  }
}

TEST(ParticleMotion, HasAccurateSinesAfterManyTurnsAndBoundedOnesAlways) {
  for (int step = -3000; step <= 3000; ++step) {
    const auto base = static_cast<float>(step);
    const Float4 angles = {base * 0.37f, base * 45, base * 1234.5f, base * 1e30f};
    const auto [sine, cosine] = particles::sines_of(angles);
    for (int i = 0; i < 3; ++i) {
      ASSERT_NEAR(sine[i], std::sin(glm::radians(double{angles[i]})), 2e-7) << angles[i];
      ASSERT_NEAR(cosine[i], std::cos(glm::radians(double{angles[i]})), 2e-7) << angles[i];
    }
    ASSERT_NEAR(std::hypot(sine[3], cosine[3]), 1, 1e-5);
  }
}

TEST(ParticleMotion, TurnsAboutAllThreeAxesAsOriginsDo) {
  const particles::Range angles = {Vec4(-400), Vec4(400)};
  const particles::Emitter spinner = {.motion = {.rotation = {.start = angles}}};
  std::array<Particle, 7> run;
  for (std::size_t i = 0; i < run.size(); ++i) run[i].seed = i;
  particles::Mover(spinner).place(run);
  for (const Particle& particle : run) {
    const glm::mat3 wanted =
        particles::turn_by(angles.at(luck_of(particle.seed, particles::Purpose::rotation)));
    for (int i = 0; i < 3; ++i) EXPECT_TRUE(is_near(particle.matrix[i], wanted[i]));
  }
}

TEST(Births, GoByEachParentsAgeAndEndWithIt) {
  const EffectModel model = effect_of({emitter(
      "Common/MaxGeneration/Value=2 Common/GenerationTime=3 Common/Life=4",
      {emitter("Common/MaxGeneration/Infinite=True Common/GenerationTime=2 Common/Life=50"),
       emitter("Common/RemoveWhenParentIsRemoved=True")})});
  // The parents live from 0 to 4 and from 3 to 7, and bear at 0, 2, 4 and at 3, 5, 7.
  EXPECT_EQ(ages_at(model, 20, 2), Ages({20, 18, 17, 16, 15, 13}));
  EXPECT_EQ(ages_at(model, 4, 3), Ages({4, 1}));
  EXPECT_EQ(ages_at(model, 5, 3), Ages({2}));
}

TEST(Births, AParentCanLastAsLongAsItsChildren) {
  const EffectModel model = effect_of({emitter(
      R"(Common/Life=1 Common/Removal/WhenLifeIsExtinct=False Common/Removal/WhenAllChildrenAreRemoved=True)",
      {emitter("Common/Generation/GenerationTimeOffset=5 Common/Life=10")})});
  EXPECT_EQ(ages_at(model, 16), Ages({16}));
  EXPECT_EQ(ages_at(model, 17), Ages());
}

TEST(Births, StopAtTheLimit) {
  Effect effect(effect_of({emitter("Common/MaxGeneration/Infinite=True Common/GenerationTime=0")}));
  effect.set_time(frames(1));
  EXPECT_EQ(effect.particle_count(), Effect::max_particles);
  EXPECT_TRUE(effect.has_reached_limit());
  EXPECT_FALSE(Effect(effect_of({emitter("")})).has_reached_limit());
  const Effect rings(
      effect_of({emitter(R"(Common/MaxGeneration/Infinite=True Common/GenerationTime=0
      Drawing/Type=4 Drawing/Ring/VertexCount=99)")}));
  EXPECT_EQ(rings.particle_count(), 2'000'000u / 300);
}

TEST(ParticleMotion, IsFixedAcceleratedOrEased) {
  EXPECT_TRUE(is_near(matrix_at("Location/Fixed/Location=1,2,3", 7)[3], {1, 2, 3}));
  EXPECT_TRUE(is_near(matrix_at(R"(Location/Type=1 Location/PVA/Location=1,0,0
      Location/PVA/Velocity=0.5,2,0 Location/PVA/Acceleration=0,-0.1,0.02)",
                                10)[3],
                      {6, 15, 1}));
  const std::string eased = "Common/Life=20 Location/Type=2 Location/Easing/End=8,0,0 ";
  EXPECT_NEAR(matrix_at(eased, 5)[3].x, 2, 1e-5);
  // Slopes of tan 75° and tan 15° differ by 2√3, and halfway an eighth of that is added.
  EXPECT_NEAR(
      matrix_at(eased + "Location/Easing/StartSpeed=30 Location/Easing/EndSpeed=-30", 10)[3].x,
      4 + 2 * std::sqrt(3), 1e-4);
  for (const auto& [type, expected] :
       {std::pair(10, 0.5), {21, 4.625}, {32, 0.25}, {50, -0.55}, {61, 3.78125}}) {
    EXPECT_NEAR(matrix_at(eased + fmt::format("Location/Easing/Type={}", type), 5)[3].x, expected,
                1e-4)
        << type;
  }
}

TEST(ParticleMotion, FollowsCurvesInFramesOrInSharesOfItsLife) {
  const auto curve = [](std::string_view settings) {
    std::string all = "Common/Life=50 Location/Type=3";
    std::istringstream words{std::string(settings)};
    for (std::string word; words >> word;) all += " Location/LocationFCurve/FCurve/Keys/" + word;
    return all;
  };
  const std::string line = "X/Key0/InterpolationType=1 X/Key1/Frame=20 X/Key1/Value=10 ";
  EXPECT_NEAR(matrix_at(curve(line), 4)[3].x, 4, 1e-5);  // 8% of its life.
  EXPECT_NEAR(matrix_at(curve(line + "Timeline=0"), 4)[3].x, 2, 1e-5);
  EXPECT_NEAR(matrix_at(curve(line + "Timeline=0"), 24)[3].x, 10, 1e-5);
  EXPECT_NEAR(matrix_at(curve(line + "Timeline=0 X/EndType=1"), 24)[3].x, 2, 1e-4);
  EXPECT_NEAR(matrix_at(curve(line + "Timeline=0 X/EndType=2"), 24)[3].x, 8, 1e-4);
  EXPECT_NEAR(particles_at(effect_of({emitter(curve(line))}, "ToolVersion=1.43"), 4)[0].matrix[3].x,
              2, 1e-5);
  // Level handles at thirds make 27 × (3t² − 2t³).
  EXPECT_NEAR(matrix_at(curve(R"(Timeline=0 X/Sampling=1 X/Key0/RightX=10 X/Key1/Frame=30
      X/Key1/Value=27 X/Key1/LeftX=20)"),
                        10)[3]
                  .x,
              7, 1e-3);
}

TEST(ParticleMotion, TurnsAboutZThenXThenYAndScalesFirst) {
  const Affine turned = matrix_at("Rotation/Fixed/Rotation=90,90,90 Scaling/Fixed/Scale=2,3,4", 0);
  EXPECT_TRUE(is_near(turned[0], {2, 0, 0}));  // x → y → z → x
  EXPECT_TRUE(is_near(turned[1], {0, 0, 3}));  // y → −x → −x → z
  const Affine spun =
      matrix_at(R"(Rotation/Type=3 Rotation/AxisPVA/Axis=0,0,5 Rotation/AxisPVA/Velocity=9
      Scaling/Type=3 Scaling/SinglePVA/Velocity=0.1)",
                10);
  EXPECT_TRUE(is_near(spun[0], {0, 2, 0}));
  EXPECT_TRUE(is_near(spun[2], {0, 0, 2}));
}

TEST(ParticleMotion, FallsAndIsDrawnToTheTarget) {
  // 1 + 2 + 3 + 4 steps of the force.
  EXPECT_TRUE(is_near(matrix_at("LocationAbs/Type=1 LocationAbs/Gravity/Gravity=0,-0.1,0", 4)[3],
                      {0, -1, 0}));
  EXPECT_TRUE(is_near(
      matrix_at(R"(LocationAbs/LocalForceField1/Type=8 LocationAbs/LocalForceField1/Rotation=0,0,90
      LocationAbs/LocalForceField1/Gravity/Gravity=0,-0.1,0)",
                4)[3],
      {1, 0, 0}));
  Effect effect(effect_of(
      {emitter("LocationAbs/LocalForceField2/Type=9 LocationAbs/LocalForceField2/Power=0.5")},
      "Behavior/TargetLocation=30,40,0"));
  effect.set_time(frames(4));
  EXPECT_TRUE(is_near(EffectSimulation::of(effect).particles_of(1)[0].matrix[3], {3, 4, 0}));
  effect.set_target({0, 0, -9});
  EXPECT_TRUE(is_near(EffectSimulation::of(effect).particles_of(1)[0].matrix[3], {0, 0, -5}));
}

TEST(ParticleMotion, StartsOnCirclesLinesAndSpheres) {
  const auto born = [](const std::string& settings) {
    return particles_at(
        effect_of({emitter("Common/MaxGeneration/Value=200 Common/GenerationTime=0 " + settings)}),
        2);
  };
  const std::vector circle = born(R"(GenerationLocation/Type=3 GenerationLocation/Circle/Radius=2
      GenerationLocation/Circle/Division=4 GenerationLocation/Circle/Type=1
      GenerationLocation/EffectsRotation=True Location/Type=1 Location/PVA/Velocity=0,0.5,0)");
  EXPECT_TRUE(is_near(circle[0].matrix[3], {0, 3, 0}));
  EXPECT_TRUE(is_near(circle[5].matrix[3], {-3, 0, 0}));
  const std::vector line =
      born(R"(GenerationLocation/Type=4 GenerationLocation/Line/PositionEnd=4,0,8
      GenerationLocation/Line/Division=5 GenerationLocation/Line/Type=2)");
  EXPECT_TRUE(is_near(line[1].matrix[3], {3, 0, 6}));
  const std::vector along =
      born(R"(GenerationLocation/Type=4 GenerationLocation/Line/PositionEnd=0,4,0
      GenerationLocation/Line/Type=1 GenerationLocation/EffectsRotation=True Location/Fixed/Location=2,1,0)");
  EXPECT_TRUE(is_near(along[0].matrix[3], {-1, 2, 0}));
  Box box;
  for (const Particle& particle :
       born(R"(GenerationLocation/Type=1 GenerationLocation/Sphere/Radius=3
      GenerationLocation/Sphere/RotationX=0..90 GenerationLocation/Sphere/RotationY=0..360)")) {
    EXPECT_NEAR(glm::length(particle.matrix[3]), 3, 1e-5);
    box.include(particle.matrix[3]);
  }
  EXPECT_TRUE(is_near(box.min, {-3, 0, -3}, 0.3));
  EXPECT_TRUE(is_near(box.max, {3, 3, 3}, 0.3));
}

TEST(ParticleMotion, DrawsEachNumberOfARangeEvenlyAndApart) {
  const EffectModel model =
      effect_of({emitter(R"(Common/MaxGeneration/Value=4000 Common/GenerationTime=0
      GenerationLocation/Point/Location=2..4,-1..1,0)")});
  DVec3 sums(0);
  for (const Particle& particle : particles_at(model, 0)) {
    const Vec3 place = particle.matrix[3];
    sums += DVec3(place.x, place.y * place.y, (place.x - 3) * place.y);
  }
  EXPECT_TRUE(is_near(sums / 4000.0, {3, 1 / 3.0, 0}, 0.03));
  EXPECT_NE(particles_at(model, 0, 1, 1)[0].matrix, particles_at(model, 0, 1, 2)[0].matrix);
}

TEST(Inheritance, TakesEachPartAlwaysAtBirthOrNever) {
  // At frame 5 the parent is at x = 5, turned 45° and 1.5 in size; at frame 10, at 10, 90° and 2.
  const auto child_at = [](int location, int rotation, int scale) {
    const EffectTree child = emitter(fmt::format(
        R"(Common/GenerationTimeOffset=5 Location/Fixed/Location=1,0,0 Common/LocationEffectType={}
           Common/RotationEffectType={} Common/ScaleEffectType={})",
        location, rotation, scale));
    const EffectModel model = effect_of({emitter(R"(Location/Type=1 Location/PVA/Velocity=1,0,0
        Rotation/Type=1 Rotation/PVA/Velocity=0,0,9 Scaling/Type=3 Scaling/SinglePVA/Velocity=0.1)",
                                                 {child})});
    return particles_at(model, 10, 2).at(0).matrix[3];
  };
  const double slant = std::sqrt(0.5);
  EXPECT_TRUE(is_near(child_at(2, 2, 2), {10, 2, 0}));
  EXPECT_TRUE(is_near(child_at(1, 1, 1), {5 + 1.5 * slant, 1.5 * slant, 0}));
  EXPECT_TRUE(is_near(child_at(0, 0, 0), {1, 0, 0}));
  EXPECT_TRUE(is_near(child_at(1, 2, 0), {5, 1, 0}));
  EXPECT_TRUE(is_near(child_at(2, 0, 1), {11.5, 0, 0}));
}

TEST(Inheritance, SpreadsBirthsAlongAFastParentsWayAndLeavesOrphansThere) {
  const EffectModel model = effect_of({emitter(
      "Common/Life=3 Location/Type=1 Location/PVA/Velocity=8,0,0",
      {emitter(
           "Common/MaxGeneration/Value=4 Common/GenerationTime=0.25 Common/LocationEffectType=1"),
       emitter("")})});
  EXPECT_TRUE(is_near(particles_at(model, 9, 2).at(3).matrix[3], {6, 0, 0}));
  EXPECT_TRUE(is_near(particles_at(model, 9, 3).at(0).matrix[3], {32, 0, 0}));
}

TEST(Inheritance, MultipliesColours) {
  const auto tint = [](int bond) {
    const EffectModel model = effect_of({emitter(
        R"(Common/Life=10 Drawing/Sprite/ColorAll=2 Drawing/Sprite/ColorAll_Easing/End=0,255,51,255)",
        {emitter(fmt::format("Common/GenerationTimeOffset=2 RendererCommon/ColorInheritType={}",
                             bond))})});
    return Vec3(particles_at(model, 5, 2).at(0).inherited_color);
  };
  EXPECT_TRUE(is_near(tint(0), {1, 1, 1}));
  EXPECT_TRUE(is_near(tint(1), {0.8, 1, 0.84}));
  EXPECT_TRUE(is_near(tint(2), {0.5, 1, 0.6}));
}

TEST(Effect, PlaysPausesStopsLoopsAndEnds) {
  Effect effect(effect_of({emitter("Common/Life=20")}, "EndFrame=30"));
  effect.set_speed(2);
  effect.advance(frames(4));
  effect.pause();
  effect.advance(frames(4));
  EXPECT_NEAR(effect.time().in_frames(), 8, 1e-9);
  effect.play();
  effect.advance(frames(7));
  EXPECT_FALSE(effect.is_playing());
  EXPECT_EQ(effect.particle_count(), 0u);

  effect.play();
  EXPECT_EQ(effect.particle_count(), 1u);
  effect.set_loop(true);
  effect.advance(frames(12));
  effect.advance(frames(5));
  EXPECT_TRUE(effect.is_playing());
  EXPECT_EQ(EffectSimulation::of(effect).particles_of(1)[0].age, 4u);

  effect.stop();
  effect.set_seed(5);
  effect.advance(frames(1));
  EXPECT_EQ(effect.particle_count(), 0u);
  EXPECT_ERROR(effect.set_speed(-1), "Effect::set_speed: the speed is -1");
  EXPECT_ERROR(effect.set_time(601_s), "must be from 0 to 600 s");
  EXPECT_ERROR(effect.set_target(Vec3(NAN)), "not finite");
}

}  // namespace
}  // namespace spinney::test
