#include <thread>

#include "support/animated_gltf.hpp"
#include "support/shot.hpp"

namespace spinney::test {
namespace {

namespace fs = std::filesystem;

class Jobs : public testing::Test {
 protected:
  ScratchFolder folder;
  RenderJob job = {.model = folder.write("in/puppet.glb", make_puppet().glb()),
                   .size = Size{24, 16}};

  [[nodiscard]] BatchJob batch_into(std::string_view name) const {
    return {.inputs = {folder / "in"}, .folder = folder / name, .each = {.size = job.size}};
  }
};

TEST_F(Jobs, DrawWhatTheEngineDoesAndNeedNoFile) {
  Scene scene;
  Assets assets;
  instantiate(scene, assets, load_model(job.model));
  const RenderResult result = run_job(job);
  EXPECT_EQ(largest_difference(result.picture, render(scene, assets, {.size = {24, 16}})), 0);
  EXPECT_TRUE(result.files.empty());
}

TEST_F(Jobs, HaveFilledTheCacheWhenTheyEndOrFail) {
  for (const int threads : {1, 2}) {
    job.loading = {.threads = threads, .cache = {.folder = folder / "cache"}};
    run_job(job);
    EXPECT_TRUE(load_model(job.model, job.loading).is_from_cache());
    clear_cache(job.loading.cache);
    const JobContext context = {
        .on_picture = [](const Image&, const RenderOptions&) { throw Error("no more"); }};
    EXPECT_ERROR(run_job(job, context), "no more");
    EXPECT_TRUE(load_model(job.model, job.loading).is_from_cache());
    clear_cache(job.loading.cache);
  }
}

TEST_F(Jobs, TellOfEachFrameAndFileOfAFilm) {
  job.outputs = {.picture = folder / "f%d.png", .depth = folder / "d.npy"};
  job.motion = {.clip = "Slide", .fps = 2};
  Progress progress;
  std::vector<double> shares;
  const RenderResult result =
      run_job(job, {.progress = &progress, .on_picture = [&](const Image&, const RenderOptions&) {
                      shares.push_back(progress.share());
                    }});
  EXPECT_EQ(result.files, (std::vector{folder / "f0.png", folder / "d_0000.npy", folder / "f1.png",
                                       folder / "d_0001.npy"}));
  EXPECT_EQ(largest_difference(result.picture, load_image(folder / "f1.png")), 0);
  EXPECT_EQ(shares, (std::vector{0.5, 1.0}));  // It follows the drawing of each picture.
  EXPECT_EQ(progress.share(), 1);
}

TEST_F(Jobs, StopWhenCancelled) {
  job.outputs.picture = folder / "film.png";
  job.motion.is_turntable = true;
  Progress progress;
  const JobContext context = {.progress = &progress,
                              .on_step = [&](std::size_t, std::size_t) { progress.cancel(); }};
  EXPECT_KIND(run_job(job, context), cancelled);
  EXPECT_FALSE(fs::exists(job.outputs.picture));
  EXPECT_KIND(run_job(batch_into("out"), context), cancelled);
}

TEST_F(Jobs, RefuseWhatCannotWorkByTheNamesOfItsOptions) {
  EXPECT_ERROR(run_job(RenderJob{.model = job.model, .camera = {.target = DVec3(0)}}),
               "`camera.target` needs `camera.eye`");
  EXPECT_KIND(run_job(RenderJob{.model = job.model, .samples = 2}), misuse);
  EXPECT_KIND(run_job(RenderJob{.model = job.model, .motion = {.fps = 0}}), misuse);
  EXPECT_KIND(run_job(RenderJob{.model = job.model, .motion = {.clip = "Absent"}}), misuse);
  EXPECT_KIND(run_job(RenderJob{.model = job.model, .camera = {.name = "Absent"}}), misuse);
  EXPECT_KIND(run_job(RenderJob{.model = job.model, .outputs = {"-"}}), misuse);
  EXPECT_KIND(run_job(RenderJob{.model = job.model, .vulkan = VulkanOptions()}), device);
  EXPECT_KIND(run_job(RenderJob{.model = job.model, .camera = {.orbit = Orbit{.fill = 0}}}),
              misuse);
  EXPECT_KIND(run_job(RenderJob{.model = job.model, .camera = {.fov = 180_deg}}), misuse);
  BatchJob batch = batch_into("out");
  batch.views = {{"../up"}};
  EXPECT_KIND(run_job(batch), misuse);
  batch.views.clear();
  batch.each.environment = folder / "absent.hdr";
  EXPECT_KIND(run_job(batch), missing_file);
}

TEST_F(Jobs, RunBatchesBesideBusyThreads) {
  folder.write("in/square.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  folder.write("in/spoilt.glb", "glTF");
  const Image expected = run_job(job).picture;
  const std::jthread busy([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) EXPECT_EQ(largest_difference(run_job(job).picture, expected), 0);
  });
  BatchResult other;
  std::jthread second([&] { other = run_job(batch_into("other")); });
  const BatchResult result = run_job(batch_into("out"));
  second.join();
  EXPECT_EQ(std::tuple(result.drawn, result.skipped, other.drawn), std::tuple(2, 0, 2));
  ASSERT_EQ(result.failures.size(), 1);
  EXPECT_TRUE(contains(result.failures[0], "spoilt.glb: "));
  EXPECT_TRUE(fs::exists(result.report) && fs::exists(result.contact_sheet));
  EXPECT_EQ(largest_difference(load_image(folder / "out/puppet.glb.png"), expected), 0);
  EXPECT_EQ(run_job(batch_into("out")).skipped, 2);
}

TEST_F(Jobs, ConvertAPoseAndDescribeAFile) {
  run_job(
      ConvertJob{.model = job.model, .output = folder / "slid.glb", .clip = "Slide", .time = 1_s});
  const SubjectInfo info = info_of({.model = folder / "slid.glb"});
  EXPECT_EQ(info.triangles, 2);
  EXPECT_NEAR(info.bounds.min.x, 2, 1e-5);
}

TEST(JobText, GivesBackExactlyTheJobThatWasWritten) {
  const RenderJob job = {
      .model = "caf\xe9.glb",
      .size = Size{3, 5},
      .background = srgb(1, 2, 3),
      .tone_map = ToneMap::aces,
      .exposure = 0.1f,
      .camera = {.orbit = Orbit{radians(1), 10_deg},
                 .pose = OpenCvPose{glm::dmat3(1, 2, 3, 4, 5, 6, 7, 8, 9)}},
      .sun = JobSun(),
      .shadows = false,
      .motion = {.clip = 2},
      .loading = {.scene = "2", .up = Axis::minus_z, .limits = {.time = seconds(INFINITY)}},
      .streaming = {UINT64_MAX},
      .vulkan = VulkanOptions()};
  const std::string text =
      to_json(BatchJob{.inputs = {"a", "b"}, .each = job, .views = views_round(7)});
  const auto batch = std::get<BatchJob>(job_from_json(text));
  EXPECT_EQ(to_json(batch), text);
  const RenderJob& read = batch.each;
  EXPECT_EQ(read.model, job.model);
  EXPECT_EQ(read.camera.orbit.value_or(Orbit()).azimuth, radians(1));
  EXPECT_EQ(read.camera.pose.value_or(OpenCvPose()).rotation[0][1], 2);
  EXPECT_EQ(batch.views.at(3).azimuth, views_round(7)[3].azimuth);
  EXPECT_EQ(std::get<Color>(read.background.value_or(Color())), srgb(1, 2, 3));
  EXPECT_TRUE(read.sun && read.vulkan && read.shadows == false && read.exposure == 0.1f);
  EXPECT_TRUE(read.motion.clip.value_or("").is_index() &&
              !read.loading.scene.value_or(0).is_index());
  EXPECT_EQ(read.streaming.max_bytes, UINT64_MAX);
}

TEST(JobText, OfVersion1StillOpens) {
  const auto job =
      std::get<RenderJob>(job_from_json(R"({"spinney_job": 1, "render": {"model": "a.glb",
      "outputs": {"picture": "a.png"}, "size": {"width": 64, "height": 48}, "background": "environment",
      "camera": {"orbit": {"azimuth": 90}}, "motion": {"time": 0.5}, "loading": {"up": "-z", "cache": {"use": "read"}}}})"));
  EXPECT_EQ(job.outputs.picture, "a.png");
  EXPECT_EQ(job.size, (Size{64, 48}));
  EXPECT_EQ(job.camera.orbit.value_or(Orbit()).azimuth, 90_deg);
  EXPECT_EQ(job.motion.time, 0.5_s);
  EXPECT_EQ(std::pair(job.loading.up, job.loading.cache.use),
            std::pair(std::optional(Axis::minus_z), CacheUse::read));
  EXPECT_TRUE(job.loading.import_process);
}

TEST(JobText, IsRefusedWithThePlaceOfItsFault) {
  const auto read = [](const std::string& body) {
    return job_from_json(R"({"spinney_job": 1, "render": )" + body + "}");
  };
  EXPECT_ERROR(read(R"({"camera": {"eyes": []}})"), "render.camera.eyes: this key is unknown");
  EXPECT_ERROR(read(R"({"loading": {"import_process": {"program": "sh"}}})"), "is unknown");
  EXPECT_ERROR(read(R"({"samples": 1.5})"), "render.samples");
  EXPECT_ERROR(read(R"({"motion": {"seed": -1}})"), "out of range");
  EXPECT_ERROR(read(R"({"tone_map": "filmic"})"), "not one of its choices");
  EXPECT_KIND(read("[1]"), bad_file);
  EXPECT_ERROR(job_from_json(R"({"spinney_job": 2, "render": {}})"), "version 2");
}

TEST_F(Jobs, PoseASubjectThatWasLoadedOnceForEachJob) {
  job.camera = {.eye = DVec3(1, 0.5, 6), .target = DVec3(1, 0.5, 0)};
  Subject subject = load_subject(job);
  Engine engine = make_engine(job);
  const auto draws_as_if_fresh = [&](const JobMotion& motion) {
    job.motion = motion;
    return largest_difference(run_job(job, subject, engine).picture, run_job(job).picture) == 0;
  };
  EXPECT_TRUE(draws_as_if_fresh({.time = 0.8_s}));
  EXPECT_TRUE(draws_as_if_fresh({.clip = "Nod", .time = 1_s}));
  EXPECT_TRUE(draws_as_if_fresh({.is_film = true, .fps = 3}));
  EXPECT_TRUE(draws_as_if_fresh({}));
}

}  // namespace
}  // namespace spinney::test
