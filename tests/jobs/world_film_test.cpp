#include <cstring>

#include "support/testing.hpp"

namespace spinney::test {
namespace {

class WorldFilm : public testing::Test {
 protected:
  void grow(const std::string& tables) {
    World world = grow_world_from_text("terrain = {size = 64, height = 1}\n" + tables, "a.toml");
    save_world(job.model, world.field, world.setting);
  }

  const std::string flight = R"(
[[camera]]
eye = [0, 4, 20]
target = [0, 0, 0]
duration = 2
path = [{eye = [8, 4, 20], target = [8, 0, 0]}]
[[camera]]
name = "still"
eye = [0, 4, 20]
target = [0, 0, 0]
)";
  ScratchFolder folder;
  RenderJob job = {.model = folder / "world", .size = Size{24, 16}};
};

TEST_F(WorldFilm, PlaysTheDayAndThePathAndEachFrameIsTheStillOfItsTime) {
  grow("day = {hour = 12, until = 24, duration = 1}\nsky = {clouds = 0}\n" + flight);
  job.motion = {.is_film = true, .fps = 1};
  std::vector<Image> pictures;
  const RenderResult film =
      run_job(job, {.on_picture = [&](const Image& picture, const RenderOptions&) {
                pictures.push_back(picture);
              }});
  ASSERT_EQ(film.frame_count, 2);
  EXPECT_TRUE(is_near(film.cameras[1].viewpoint.pose.translation, {4, 4, 20}));
  EXPECT_GT(pictures[0].at(12, 0).green, 2 * pictures[1].at(12, 0).green);
  job.motion = {.time = 1_s};
  EXPECT_EQ(run_job(job).picture, pictures[1]);

  job.camera.name = "still";
  const Image midnight = run_job(job).picture;
  job.motion = {.time = 5_s, .is_film = true, .fps = 1};
  EXPECT_EQ(run_job(job).frame_count, 4);  // The clock runs on past the day's duration.
  job.motion = {.is_film = true, .fps = 1};
  job.hour = 0;
  const RenderResult later = run_job(job);
  EXPECT_EQ(later.frame_count, 1);
  EXPECT_EQ(later.picture, midnight);
}

TEST_F(WorldFilm, SetsTheWindsTimeForEachFrameAndPutsItBack) {
  grow("[wind]\n");
  job.motion = {.is_film = true, .fps = 2, .shutter = 0.5};
  job.blur_samples = 2;
  Subject subject = load_subject(job);
  subject.set_time(7_s);
  Engine engine;
  std::vector<double> times;
  run_job(job, subject, engine, {.on_picture = [&](const Image&, const RenderOptions& options) {
            times.push_back(subject.field()->time().in_seconds());
            options.shutter(0.5);
            EXPECT_EQ(subject.field()->time().in_seconds(), times.back() + 0.125);
          }});
  EXPECT_EQ(times, (std::vector{0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5}));
  EXPECT_EQ(subject.field()->time(), 7_s);
}

TEST_F(WorldFilm, HasTheFlowOfItsCamerasPathInAStill) {
  grow(flight);
  job.motion = {.time = 1_s, .flow_to = 0.25_s};
  job.outputs.flow = folder / "flow.npy";
  run_job(job);
  const std::string file = folder.read("flow.npy");
  Vec2 last{};
  std::memcpy(&last, file.data() + file.size() - sizeof last, sizeof last);
  EXPECT_LT(last.x, -1);
  EXPECT_NEAR(last.y, 0, 0.01);
}

TEST_F(WorldFilm, NeedsSomethingThatMoves) {
  grow("");
  job.motion.is_film = true;
  EXPECT_ERROR(run_job(job), "nothing moves in this world");
  job.motion = {.clip = "Run"};
  EXPECT_ERROR(run_job(job), "a world has no clips");
  job.motion = {};
  job.hour = 25;
  EXPECT_ERROR(run_job(job), "`hour` is 25");
}

}  // namespace
}  // namespace spinney::test
