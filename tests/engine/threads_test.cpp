#include <thread>

#include "support/fields.hpp"

namespace spinney::test {
namespace {

/// The threads start on a scene that has not been updated.
void expect_threads_to_draw_as_one_does(const std::function<Shot()>& make) {
  const auto draw = [](Shot& shot, std::size_t view) {
    RenderOptions options = shot.options;
    options.camera = Viewpoint{look_at({1, 3, 4 + 9 * view}, DVec3(0))};
    return Engine({2}).render(shot.scene, shot.assets, options);
  };
  Shot shared = make();
  std::array<std::array<Image, 4>, 4> pictures;
  {
    std::vector<std::jthread> threads;
    threads.reserve(pictures.size());
    for (std::size_t view = 0; view < pictures.size(); ++view) {
      threads.emplace_back([&, view] {
        for (Image& picture : pictures[view]) picture = draw(shared, view);
      });
    }
  }
  Shot alone = make();
  for (std::size_t view = 0; view < pictures.size(); ++view) {
    const Image expected = draw(alone, view);
    for (const Image& picture : pictures[view]) EXPECT_EQ(largest_difference(picture, expected), 0);
  }
}

TEST(SeveralThreads, DrawOneScene) {
  expect_threads_to_draw_as_one_does([] { return make_busy_shot(3); });
}

TEST(SeveralThreads, EachSeeTheirOwnLevelsOfDetailAndPlants) {
  expect_threads_to_draw_as_one_does([] {
    Shot shot;
    Lod lod;
    lod.add_level({shot.add(make_box(3_m), unlit({1, 0, 0})), 0_m});
    lod.add_level({shot.add(make_box(3_m), unlit({0, 0, 1})), 18_m});
    shot.scene.set_lod(shot.scene.create(), lod);
    put_in(shot, make_small_wood(), {{0, -6, 0}});
    return shot;
  });
}

}  // namespace
}  // namespace spinney::test
