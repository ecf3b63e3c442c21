#include "support/shot.hpp"

namespace spinney::test {
namespace {

constexpr Clear keep_all = {.color = false, .depth = false};

/// What the shot's own options would draw.
RenderPass pass_of(const Shot& shot, const RenderTarget& target) {
  return {.target = target,
          .camera = shot.options.camera,
          .environment = shot.options.environment,
          .background = shot.options.background,
          .tone_map = shot.options.tone_map};
}

void process(Shot& shot, std::vector<RenderPass> passes) {
  Engine().process(shot.scene, shot.assets, {{{"test", std::move(passes)}}});
}

TEST(Pass, AloneDrawsWhatRenderDoes) {
  Shot shot = make_busy_shot(1);
  const RenderTarget target(shot.options.size, 4);
  process(shot, {pass_of(shot, target)});
  EXPECT_EQ(target.picture(), shot.picture());
}

TEST(Pass, InTwoPartsOverKeptSamplesDrawsWhatOneDoes) {
  for (const Camera& camera : {Camera(), Camera{Orthographic{9_m}}}) {
    Random random(1);
    Shot shot;
    std::array<std::vector<Entity>, 2> parts;
    for (std::size_t i = 0; i < 20; ++i) {
      parts[i % 2].push_back(shot.add(make_torus(), {.base_color = random.color()},
                                      {random.in_cube(3), random.rotation()}));
    }
    shot.options = {.size = {150, 100}, .background = Color{0.1f, 0.2f, 0.3f}};
    shot.look({0, 0, 14}, {0, 0, 0}, camera);
    const RenderTarget target(shot.options.size, 4);
    std::vector passes(3, pass_of(shot, target));
    passes[0].entities = parts[0];
    passes[1].entities = std::vector<Entity>();
    passes[2].entities = parts[1];
    passes[1].clear = passes[2].clear = keep_all;
    for_each_instruction_set([&] {
      process(shot, passes);
      EXPECT_LE(largest_difference(target.picture(), shot.picture()), 1);
    });
  }
}

TEST(Pass, ClearsColourAndDepthEachOnItsOwn) {
  Shot shot;
  const Entity near = shot.add(make_plane(), unlit({1, 0, 0}), {{0, 0, 1}});
  const Entity far = shot.add_wall(unlit({0, 1, 0}, 0.5f));
  const RenderTarget target({64, 64});
  const auto center_and_corner = [&](Clear clear) {
    std::vector passes(2, pass_of(shot, target));
    passes[0].entities = {near};
    passes[0].background = Color{0, 0, 1};
    passes[1].entities = {far};
    passes[1].background = Color{0, 0, 0};
    passes[1].clear = clear;
    process(shot, passes);
    return std::pair(target.picture().at(32, 32), target.picture().at(1, 1));
  };
  EXPECT_EQ(center_and_corner({}), std::pair(shown({0, 0.5, 0}), shown({0, 0.5, 0})));
  EXPECT_EQ(center_and_corner({.color = false}),
            std::pair(shown({0.5, 0.5, 0}), shown({0, 0.5, 0.5})));
  EXPECT_EQ(center_and_corner({.depth = false}), std::pair(shown({0, 0, 0}), shown({0, 0.5, 0})));
  EXPECT_EQ(center_and_corner(keep_all), std::pair(shown({1, 0, 0}), shown({0, 0.5, 0.5})));
}

TEST(Pass, WinsATieWithAnEarlierOneAndWearsItsOverride) {
  Shot shot;
  shot.add(make_sphere(), unlit({1, 0, 0}));
  shot.look({1, 2, 5}, {0, 0, 0});
  const RenderTarget target({64, 64}, 4);
  std::vector passes(2, pass_of(shot, target));
  passes[1].clear = keep_all;
  passes[1].material_override = shot.assets.materials.add(unlit({0, 1, 0}));
  process(shot, passes);
  EXPECT_EQ(target.picture().at(32, 32), shown({0, 1, 0}));
  EXPECT_TRUE(std::ranges::none_of(target.picture().pixels, &Pixel::red));
}

TEST(Pass, KeepsColourButNotDepthFromTheFrameBefore) {
  Shot shot;
  const Entity node = shot.add(make_plane(), unlit({1, 0, 0}), {{0, 0, 1}});
  const RenderTarget target({64, 64}, 4);
  RenderPass pass = pass_of(shot, target);
  pass.clear = keep_all;
  process(shot, {pass, pass});
  shot.scene.destroy(node);
  shot.add_wall(unlit({0, 1, 0}, 0.5f));
  process(shot, {pass});
  EXPECT_TRUE(is_near(target.picture().at(32, 32), shown({0.5, 0.5, 0})));
  EXPECT_EQ(target.picture().at(1, 1).alpha, 128);
}

TEST(Pass, DrawsAndClearsOnlyItsViewport) {
  Shot shot = make_busy_shot(1);
  const Image alone = shot.picture();
  const RenderTarget target({300, 200}, 4);
  for (const bool is_drawn_over : {false, true}) {
    std::vector passes = {
        RenderPass{
            .target = target, .camera = Viewpoint(), .layers = 0, .background = Color{1, 0, 0}},
        pass_of(shot, target)};
    passes[1].viewport = Viewport{71, 33, alone.size};
    if (is_drawn_over) {
      passes.push_back({.target = target, .clear = keep_all, .camera = Viewpoint(), .layers = 0});
    }
    process(shot, passes);
    Image expected{target.size(), std::vector(target.size().area(), shown({1, 0, 0}))};
    for (int y = 0; y < alone.size.height; ++y) {
      std::copy_n(&alone.at(0, y), alone.size.width, &expected.at(71, 33 + y));
    }
    EXPECT_LE(largest_difference(target.picture(), expected), 1);
  }
}

TEST(Pass, TakesSubtreesAndLayersButAllLights) {
  Shot shot;
  const Entity parent = shot.scene.create();
  const Entity lit = shot.add_wall({}, 0);
  const Entity other_layer = shot.add_wall(unlit({0, 1, 0}), 1);
  shot.add_light({});
  shot.scene.set_layers(other_layer, 2);
  const Image expected = shot.picture();
  shot.add_wall(unlit({1, 0, 0}), 2);
  for (const Entity child : {lit, other_layer}) shot.scene.set_parent(child, parent);

  RenderPass pass = pass_of(shot, RenderTarget({64, 64}));
  pass.entities = {parent, lit};
  process(shot, {pass});
  EXPECT_EQ(pass.target.picture(), expected);
  pass.layers = 2;
  process(shot, {pass});
  EXPECT_EQ(pass.target.picture().at(9, 9), shown({0, 1, 0}));
}

TEST(Pass, ResolvesIntoATargetThatALaterPassUsesAsATexture) {
  Shot shot;
  const RenderTarget resolved({64, 64});
  const Entity subject =
      shot.add(make_torus({.radius = 0.6_m, .tube = 0.3_m}), unlit({1, 0.5f, 0}), {{0.1, 0.3, 0}});
  Material screen = unlit();
  screen.base_color_map = {shot.assets.textures.add(resolved.texture())};
  std::vector passes = {pass_of(shot, RenderTarget({64, 64}, 4)),
                        pass_of(shot, RenderTarget({64, 64}))};
  passes[0].entities = {subject};
  passes[0].resolve_target = resolved;
  passes[1].entities = {shot.add_wall(screen)};
  for (const Color& background : {Color{0, 0, 1}, Color{0, 1, 0}}) {
    passes[0].background = background;
    process(shot, passes);
    EXPECT_EQ(resolved.picture(), passes[0].target.picture());
    EXPECT_EQ(resolved.picture().at(0, 63),
              shown({background.red, background.green, background.blue}));
    EXPECT_LE(largest_difference(passes[1].target.picture(), resolved.picture()), 1);
  }
}

TEST(Pass, GivesATextureWithNoDarkFringe) {
  Shot shot;
  const RenderTarget target({16, 16});
  const Texture texture = target.texture();
  shot.add(make_plane(), unlit());
  process(shot, {pass_of(shot, target)});
  EXPECT_EQ(texture.to_image().at(3, 8), (Pixel{255, 255, 255, 0}));
}

TEST(Pass, IsNamedInItsErrors) {
  Shot shot;
  const auto with = [&](FunctionRef<void(RenderPass&)> change, int samples = 4) {
    std::vector passes(2, pass_of(shot, RenderTarget({8, 8}, samples)));
    change(passes[1]);
    process(shot, passes);
  };
  EXPECT_ERROR(with([](RenderPass& pass) { pass.viewport = Viewport{1, 0, {8, 8}}; }),
               "expression \"test\", pass 1: a viewport of 8x8 at (1, 0)");
  EXPECT_ERROR(with([](RenderPass& pass) { pass.resolve_target = RenderTarget({8, 9}); }),
               "size of 8x8");
  EXPECT_ERROR(with([](RenderPass& pass) { pass.resolve_target = RenderTarget({8, 8}); }, 1),
               "not multisampled");
  EXPECT_ERROR(with([](RenderPass& pass) { pass.entities = {Scene().create()}; }),
               "pass 1: entities: entity 0 is unknown");
  EXPECT_ERROR(with([](RenderPass& pass) { pass.material_override = Assets().materials.add({}); }),
               "material_override");
  EXPECT_ERROR(RenderTarget({8, 8}, 2), "samples is 2");
  EXPECT_ERROR(Engine().process(shot.scene, shot.assets, {.elapsed = -1_s}), "elapsed is -1");
}

TEST(Frame, ChoosesLevelsOfDetailOnceFromTheMainCamera) {
  Shot shot;
  Lod lod;
  lod.add_level({shot.add_wall(unlit({1, 0, 0})), 0_m});
  lod.add_level({shot.add_wall(unlit({0, 1, 0})), 10_m});
  shot.scene.set_lod(shot.scene.create(), lod);
  const RenderPass near = pass_of(shot, RenderTarget({8, 8}));
  shot.look({0, 0, 20}, {0, 0, 0}, {Orthographic{2_m}});
  const RenderPass far = pass_of(shot, RenderTarget({8, 8}));
  process(shot, {near, far});
  EXPECT_EQ(near.target.picture().at(4, 4), shown({0, 1, 0}));
  Engine().process(shot.scene, shot.assets, {.expressions = {{"", {far}}}, .lod_eye = DVec3(0)});
  EXPECT_EQ(far.target.picture().at(4, 4), shown({1, 0, 0}));
}

}  // namespace
}  // namespace spinney::test
