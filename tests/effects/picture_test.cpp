#include <fmt/core.h>

#include "support/effect_text.hpp"
#include "support/shot.hpp"

namespace spinney::test {
namespace {

class EffectPicture : public testing::Test {
 protected:
  EffectPicture() { shot.options.background = Color{}; }

  Effect& play(const std::vector<EffectTree>& emitters, double frame = 0) {
    Effect& effect = shot.scene.set_effect(node, Effect(effect_of(emitters)));
    effect.set_time(frames(frame));
    return effect;
  }
  Effect& play(std::string_view settings, double frame = 0) {
    return play({emitter(settings)}, frame);
  }

  /// Around the pixels that are not black, in metres from the middle of the first view.
  Box lit_area() {
    const Image picture = shot.picture();
    Box box;
    for (int i = 0; i < 64 * 64; ++i) {
      const int x = i % 64;
      const int y = i / 64;
      if (picture.at(x, y) == black) continue;
      box.include(DVec3(x - 32, 32 - y, 0) / 32.0);
      box.include(DVec3(x - 31, 31 - y, 0) / 32.0);
    }
    return box;
  }

  static constexpr Pixel black = {0, 0, 0, 255};
  static constexpr Pixel white = {255, 255, 255, 255};
  Shot shot;
  Entity node = shot.scene.create();
};

TEST_F(EffectPicture, ColourGoesOverLifeAndFades) {
  const std::string eased = R"(Common/Life=10 Drawing/Sprite/ColorAll=2
      Drawing/Sprite/ColorAll_Easing/Start=200,0,100,255 Drawing/Sprite/ColorAll_Easing/End=0,100,100,255)";
  play(eased, 2.5);
  EXPECT_TRUE(is_near(shot.center(), {150, 25, 100, 255}));
  play("Drawing/ColorAll/Fixed=84,255,200,255 Drawing/ColorAll/Fixed/ColorSpace=1");
  EXPECT_TRUE(is_near(shot.center(), {0, 200, 0, 255}));
  const std::string faded =
      R"(Common/Life=40 RendererCommon/FadeInType=1 RendererCommon/FadeIn/Frame=8
      RendererCommon/FadeOutType=1 RendererCommon/FadeOut/Frame=10)";
  for (const auto& [frame, alpha] : {std::pair(2, 0.25f), {20, 1.0f}, {34, 0.6f}}) {
    play(faded, frame);
    EXPECT_TRUE(is_near(shot.center(), shown(Vec3(alpha)))) << frame;
  }
}

TEST_F(EffectPicture, BlendsLayOverAddSubtractAndMultiply) {
  shot.add_wall(unlit({0.5f, 0.5f, 0.1f}), -1);
  const auto blended = [&](int blend) {
    play(fmt::format("RendererCommon/AlphaBlend={} Drawing/Sprite/ColorAll_Fixed=255,0,255,51",
                     blend));
    return shot.center();
  };
  EXPECT_TRUE(is_near(blended(0), shown({1, 0, 1})));
  EXPECT_TRUE(is_near(blended(1), shown({0.6, 0.4, 0.28})));
  EXPECT_TRUE(is_near(blended(2), shown({0.7, 0.5, 0.3})));
  EXPECT_TRUE(is_near(blended(3), shown({0.3, 0.5, 0})));
  EXPECT_TRUE(is_near(blended(4), shown({0.5, 0.4, 0.1})));
}

TEST_F(EffectPicture, AddedLightShowsOverABackgroundAndInATransparentPicture) {
  play("RendererCommon/AlphaBlend=2 Drawing/Sprite/ColorAll_Fixed=255,0,0,51");
  shot.options.background = Color{0.1f, 0.3f, 0};
  EXPECT_TRUE(is_near(shot.center(), shown({0.3, 0.3, 0})));
  shot.options.background = TransparentBackground();
  EXPECT_TRUE(is_near(shot.center(), {255, 0, 0, 51}));
  shot.options.backplate = std::make_shared<Image>(Size{1, 1}, std::vector{shown({0.1, 0.3, 0})});
  EXPECT_TRUE(is_near(shot.center(), shown({0.3, 0.3, 0})));
}

TEST_F(EffectPicture, SubtractsFromAndMultipliesAGreyBackground) {
  shot.options.background = Color{0.5f, 0.5f, 0.5f};
  play("RendererCommon/AlphaBlend=3 Drawing/Sprite/ColorAll_Fixed=255,255,255,51");
  EXPECT_TRUE(is_near(shot.center(), shown(Vec3(0.3f))));
  play("RendererCommon/AlphaBlend=4 Drawing/Sprite/ColorAll_Fixed=0,0,0,51");
  EXPECT_TRUE(is_near(shot.center(), shown(Vec3(0.4f))));
}

TEST_F(EffectPicture, WindowsPickStepAndScrollThroughATexture) {
  const std::string textured = "RendererCommon/ColorTexture=sheet.png RendererCommon/Filter=0 ";
  const Pixel red = {255, 0, 0, 255};
  const Pixel green = {0, 255, 0, 255};
  const Pixel blue = {0, 0, 255, 255};
  play(textured);
  EXPECT_EQ(shot.pixel_at(0.25, 0.25), green);
  EXPECT_EQ(shot.pixel_at(-0.25, -0.25), blue);
  play(textured +
       "RendererCommon/UV=1 RendererCommon/UVFixed/Start=0,1 RendererCommon/UVFixed/Size=1,1");
  EXPECT_EQ(shot.center(), blue);
  play(
      textured +
          R"(RendererCommon/UV=3 RendererCommon/UVScroll/Size=1,1 RendererCommon/UVScroll/Speed=0.1,0)",
      10);
  EXPECT_EQ(shot.center(), green);
  const auto stepped = [&](int loop, int frame) {
    play(textured + fmt::format(R"(RendererCommon/UV=2 {0}Size=1,1 {0}FrameCountX=2 {0}FrameCountY=2
        {0}FrameLength/Value=3 {0}LoopType={1})",
                                "RendererCommon/UVAnimation/", loop),
         frame);
    return shot.center();
  };
  EXPECT_EQ(stepped(0, 5), green);
  EXPECT_EQ(stepped(0, 16), white);
  EXPECT_EQ(stepped(1, 13), red);
  EXPECT_EQ(stepped(2, 16), blue);
}

TEST_F(EffectPicture, BillboardsTurnAsTheirModesSay) {
  const auto size_in = [&](int mode) {
    play(
        fmt::format(
            R"(Drawing/Sprite/Billboard={} Scaling/Fixed/Scale=1,0.5,1 Rotation/Fixed/Rotation=0,60,90
        Location/Type=1 Location/PVA/Velocity=0,0.001,0)",
            mode),
        1);
    return lit_area().size();
  };
  // Its own x points up, and its own y to the left and toward the camera.
  EXPECT_TRUE(is_near(size_in(0), {1, 0.5, 0}, 0.04));
  EXPECT_TRUE(is_near(size_in(1), {0.25, 1, 0}, 0.04));
  EXPECT_TRUE(is_near(size_in(2), {0.25, 1, 0}, 0.04));
  EXPECT_TRUE(is_near(size_in(3), {0.5, 1, 0}, 0.04));
  EXPECT_TRUE(is_near(size_in(4), {1, 0.5, 0}, 0.04));
  shot.look({4, 0, 0}, DVec3(0), {Orthographic{2_m}});
  play("Drawing/Sprite/Billboard=1");
  EXPECT_TRUE(is_near(lit_area().size(), {1, 1, 0}, 0.04));
  play("Drawing/Sprite/Billboard=2");
  EXPECT_TRUE(lit_area().empty());
}

TEST_F(EffectPicture, ARingRunsFromItsInnerColourToItsOuter) {
  const std::string ring =
      R"(Drawing/Type=4 Drawing/Ring/VertexCount=64 Drawing/Ring/Outer_Fixed/Location=1,0
      Drawing/Ring/Inner_Fixed/Location=0.2,0 Drawing/Ring/CenterRatio_Fixed=0.25 )";
  play(ring);
  EXPECT_EQ(shot.center(), black);
  EXPECT_TRUE(is_near(shot.pixel_at(0.7, 0), shown(Vec3(0.5)), 4));
  EXPECT_TRUE(is_near(shot.pixel_at(0, 0.39), white, 8));
  play(ring + "Drawing/Ring/RingShape/Type=1 Drawing/Ring/RingShape/Crescent/EndingAngle_Fixed=90");
  EXPECT_TRUE(is_near(lit_area().center(), {-0.5, 0.5, 0}, 0.04));
  play("Drawing/Type=4 Drawing/Ring/Outer=1 Drawing/Ring/Outer_PVA/Velocity=0.1,0", 5);
  EXPECT_NEAR(bounds(shot.scene, shot.assets).max.y, 2.5, 1e-5);
}

TEST_F(EffectPicture, StripsJoinTheChildrenOfEachParent) {
  const auto trails = [&](const std::string& shape) {
    play({emitter(
             R"(Drawing/Type=0 Common/MaxGeneration/Value=2 Common/GenerationTime=0 Location/Type=1
                     Location/PVA/Velocity=0,0.1,0 GenerationLocation/Type=4 GenerationLocation/Line/Type=1
                     GenerationLocation/Line/Division=2 GenerationLocation/Line/PositionStart=-0.5,0,0
                     GenerationLocation/Line/PositionEnd=0.5,0,0)",
             {emitter("Common/MaxGeneration/Value=9 Common/LocationEffectType=1 "
                      "Scaling/Fixed/Scale=0.5,1,1 " +
                      shape)})},
         8);
    EXPECT_EQ(shot.pixel_at(0, 0.4), black);
    return lit_area().size();
  };
  EXPECT_TRUE(is_near(trails("Drawing/Type=3"), {1.5, 0.8, 0}, 0.04));
  EXPECT_TRUE(is_near(
      trails(R"(Drawing/Type=6 Drawing/Track/TrackSizeFor_Fixed=0 Drawing/Track/SplineDivision=4
      Drawing/Track/TrackSizeMiddle_Fixed=0.5)"),
      {1.5, 0.8, 0}, 0.07));
  EXPECT_EQ(shot.pixel_at(0.7, 0.1), black);
  EXPECT_EQ(shot.pixel_at(0.7, 0.77), white);
}

TEST_F(EffectPicture, AModelShowsItsFrontAndHasAnId) {
  const std::string wedge = "Drawing/Type=5 Drawing/Model/Model=wedge.fbx ";
  play(wedge);
  EXPECT_EQ(shot.center(), white);
  EXPECT_EQ(shot.pixel_at(0.8, 0.8), black);
  const Surfaces surfaces = shot.surfaces();
  EXPECT_EQ(surfaces.ids.at(32, 32), 1u);
  EXPECT_NEAR(surfaces.depth.at(32, 32), 4, 1e-4);
  play(wedge + "RendererCommon/AlphaBlend=2");
  EXPECT_EQ(shot.surfaces().ids.at(32, 32), 0u);
  play(wedge + "Drawing/Model/Culling=1");
  EXPECT_EQ(shot.center(), black);
}

TEST_F(EffectPicture, ParticlesKeepTheArtistsOrderButAreSortedWithTheScene) {
  play({emitter("Location/Fixed/Location=0,0,1 Drawing/Sprite/ColorAll_Fixed=255,0,0,102"),
        emitter("Location/Fixed/Location=0,0,-1 Drawing/Sprite/ColorAll_Fixed=0,255,0,102")});
  EXPECT_TRUE(is_near(shot.center(), shown({0.24, 0.4, 0})));
  shot.add_wall(unlit({0, 0, 1}, 0.5f));
  EXPECT_TRUE(is_near(shot.center(), shown({0.4, 0.12, 0.3})));
}

TEST_F(EffectPicture, FollowsItsNodeAndCanBeLeftOut) {
  play("Location/Fixed/Location=1,0,0");
  shot.scene.set_transform(node, {{0.25, 0, 0}, rotation_about({0, 0, 1}, 90_deg), Vec3(0.5)});
  EXPECT_TRUE(is_near(lit_area().min, {0, 0.25, 0}, 0.04));
  EXPECT_TRUE(is_near(bounds(shot.scene, shot.assets).max, {0.5, 0.75, 0.25}));
  EXPECT_EQ(triangle_count(shot.scene, shot.assets), 2u);
  shot.options.effects = false;
  EXPECT_TRUE(lit_area().empty());

  const RenderTarget target({8, 8}, 1);
  for (const bool effects : {true, false}) {
    Engine().process(shot.scene, shot.assets, {{{"", {{.target = target, .effects = effects}}}}});
    EXPECT_EQ(target.picture().at(4, 4).alpha, effects ? 255 : 0);
  }
  shot.scene.destroy(node);
  EXPECT_EQ(shot.scene.effect(shot.scene.create()), nullptr);
}

TEST_F(EffectPicture, IsTheSameHoweverTheTimeWasReached) {
  const EffectModel model = load_effect_text(busy_project().efkproj());
  const Duration time = frames(19.3);
  shot.scene.set_effect(node, Effect(model, 7)).set_time(time);
  const Image expected = shot.picture();
  EXPECT_EQ(shot.picture(3), expected);

  Engine engine({.threads = 1});
  Random random(1);
  Effect& effect = shot.scene.set_effect(node, Effect(model, 7));
  effect.set_loop(true);
  for (Duration left = model.length() + time; left > Duration();) {
    const Duration step = std::min(left, frames(random.between(0, 3)));
    engine.process(shot.scene, shot.assets, {.elapsed = step});
    left = left - step;
  }
  EXPECT_EQ(shot.picture(), expected);
  effect.set_time(frames(40));
  EXPECT_NE(shot.picture(), expected);
  effect.set_seed(8);
  effect.set_time(time);
  EXPECT_NE(shot.picture(), expected);
  effect.set_seed(7);
  EXPECT_EQ(shot.picture(), expected);
  shot.scene.set_effect(node, Effect(load_effect_text(busy_project().efkefc()), 7)).set_time(time);
  EXPECT_EQ(shot.picture(), expected);
}

}  // namespace
}  // namespace spinney::test
