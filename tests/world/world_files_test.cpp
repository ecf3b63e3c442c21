#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <map>
#include <thread>

#include "core/parallel.hpp"
#include "foliage/field_data.hpp"
#include "scene/scene_data.hpp"
#include "support/fields.hpp"
#include "support/meadow_places.hpp"

namespace spinney::test {
namespace {

namespace fs = std::filesystem;

const Setting evening = {Sunlight{.elevation = 20_deg},
                         Sky{.clouds = 0},
                         Fog{{0.5f, 0.5f, 1}, LinearFog{10_m, 90_m}},
                         {{"hill", {5, 12, 30}, {0, 0, 0}}}};

Image picture_of(World world) {
  Scene scene;
  instantiate(scene, std::move(world.field), world.setting);
  return render(scene, {}, {.size = {96, 64}});
}

class WorldFiles : public testing::Test {
 protected:
  WorldFiles() { save_world(path, field, evening); }

  [[nodiscard]] std::map<std::string, fs::file_time_type> files() const {
    std::map<std::string, fs::file_time_type> times;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
      if (entry.is_regular_file()) {
        times[entry.path().lexically_relative(folder.path())] = entry.last_write_time();
      }
    }
    return times;
  }

  [[nodiscard]] std::string file_named(std::string_view start) const {
    return files().lower_bound("wood/" + std::string(start))->first;
  }

  [[nodiscard]] std::vector<std::string> saved_listing() const {
    World world = load_world(path);
    return listing_of(world.field);
  }

  Workers one_thread{1};
  ScratchFolder folder;
  fs::path path = folder / "wood";
  Field field = [&] {
    Field made;
    one_thread.run([&] { made = make_small_wood(); });  // A test may then fork.
    return made;
  }();
};

TEST_F(WorldFiles, HoldAllThatShowsAndCanBeMoved) {
  fs::rename(path, folder / "moved");
  World world = load_world(folder / "moved");
  EXPECT_EQ(world.field.usage().resident_regions, 0);
  EXPECT_EQ(world.field.plant_count(), field.plant_count());
  EXPECT_EQ(world.field.type(0).name, field.type(0).name);
  EXPECT_EQ(world.field.type(1).collider.value_or(PlantCollider()).radius, 20_cm);
  save_world(folder / "copy", world.field, world.setting);
  fs::remove_all(folder / "moved");
  EXPECT_EQ(picture_of(load_world(folder / "copy")), picture_of({make_small_wood(), evening}));
}

TEST_F(WorldFiles, AreWrittenOnlyWhereSomethingChanged) {
  folder.write("wood/models/scan_2024061512304500.png", "a user's");
  const auto before = files();
  World world = load_world(path);
  world.field.load();
  world.field.paint(0, Disc{{16, 16}, 3_m}, {.density = 1});
  EXPECT_EQ(world.field.usage().modified_cells, 1);
  save_world(path, world.field, world.setting);
  EXPECT_EQ(world.field.usage().modified_cells, 0);
  std::vector<std::string> written;
  for (const auto& [name, time] : files()) {
    if (!before.contains(name) || before.at(name) != time) written.push_back(name.substr(0, 17));
  }
  EXPECT_EQ(written, (std::vector<std::string>{"wood/manifest.tom", "wood/regions/0_0_"}));
  EXPECT_EQ(files().size(), before.size());
}

/// Returns false if the work ended before it had made that many stops at system calls.
bool kill_at_stop(int stop, FunctionRef<void()> work) {
  const pid_t child = ::fork();
  if (child == 0) {
    ::ptrace(PTRACE_TRACEME, 0, nullptr, nullptr);
    std::raise(SIGSTOP);
    work();
    std::_Exit(0);
  }
  int status = 0;
  ::waitpid(child, &status, WUNTRACED);
  for (int i = 0; i < stop && WIFSTOPPED(status); ++i) {
    if (::ptrace(PTRACE_SYSCALL, child, nullptr, nullptr) != 0) break;
    ::waitpid(child, &status, 0);
  }
  if (!WIFSTOPPED(status)) return false;
  ::kill(child, SIGKILL);
  ::waitpid(child, &status, 0);
  return true;
}

TEST_F(WorldFiles, AreTheOldWorldOrTheNewWhereverASaveIsKilled) {
  one_thread.run([&] {
    fs::copy(path, folder / "pristine", fs::copy_options::recursive);
    const std::vector<std::string> old_plants = listing_of(field);
    field.paint(field.add_type({.levels = {{card({0, 1, 1})}}}), Disc{{0, 16}, 3_m},
                {.density = 1});
    const std::vector<std::string> new_plants = listing_of(field);
    std::map<std::vector<std::string>, int> outcomes;
    // Each call stops twice: as it is entered, and as it is left.
    for (int stop = 0;
         stop < 5000 && kill_at_stop(stop, [&] { save_world(path, field); }); stop += 2) {
      ++outcomes[saved_listing()];
      fs::remove_all(path);
      fs::copy(folder / "pristine", path, fs::copy_options::recursive);
    }
    EXPECT_EQ(saved_listing(), new_plants);
    EXPECT_EQ(outcomes.size(), 2);
    EXPECT_GT(outcomes[old_plants], 20);
    EXPECT_GT(outcomes[new_plants], 3);
  });
}

TEST_F(WorldFiles, StayAsTheyWereWhenTheDiskIsFull) {
  const auto before = files();
  field.paint(0, Disc{{-16, -16}, 3_m}, {.density = 1});
  field.paint(0, Disc{{16, 16}, 15_m}, {.density = 5});
  rlimit limit{};
  ::getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit tight = {50'000, limit.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  ::setrlimit(RLIMIT_FSIZE, &tight);
  EXPECT_ERROR(save_world(path, field), ".region: cannot be written");
  ::setrlimit(RLIMIT_FSIZE, &limit);
  EXPECT_EQ(files(), before);
  save_world(path, field);
  EXPECT_EQ(saved_listing(), listing_of(field));
}

TEST_F(WorldFiles, NameADamagedRegionAndLeaveItAlone) {
  const std::string name = file_named("regions/0_0_");
  const std::string whole = folder.read(name);
  Random random(4);
  for (int i = 0; i < 60; ++i) {
    std::string damaged = whole;
    const auto place =
        static_cast<std::size_t>(i < 40 ? i : random.below(static_cast<int>(whole.size())));
    if (i % 2 == 0) damaged[place] ^= 4;
    if (i % 2 == 1) damaged.resize(place);
    folder.write(name, damaged);
    EXPECT_ERROR(saved_listing(), name);
  }
  const std::string damaged = folder.read(name);
  World world = load_world(path);
  EXPECT_ERROR(world.field.paint(0, Disc{{16, 16}, 3_m}, {}), "is damaged");
  world.field.paint(0, Disc{{-16, -16}, 3_m}, {.density = 1});
  EXPECT_ERROR(save_world(folder / "copy", world.field), name);
  save_world(path, world.field);
  EXPECT_EQ(folder.read(name), damaged);
  EXPECT_FALSE(fs::exists(folder / "copy"));
}

TEST_F(WorldFiles, AreRefusedByNameWhenNewerOrDamaged) {
  const std::string region = file_named("regions/");
  folder.write(region, folder.read(region).replace(8, 1, "\3"));
  EXPECT_ERROR(saved_listing(), region + ": this is a region of version 3");

  const std::string manifest = folder.read("wood/manifest.toml");
  folder.write("wood/manifest.toml", "spinney_world = 3\nnovelty = true");
  EXPECT_ERROR(load_world(path), "manifest.toml: this is a world of version 3");
  EXPECT_ERROR(save_world(path, field), "is left as it is");
  folder.write("wood/manifest.toml", manifest.substr(0, manifest.rfind("[[region]]")));
  EXPECT_ERROR(load_world(path), "truncated");
  folder.write("wood/manifest.toml", std::string(manifest).insert(manifest.find("models/"), "../"));
  EXPECT_ERROR(load_world(path), "one of the world's own files");
  folder.write("wood/manifest.toml", manifest);
  folder.write(file_named("models/"), "x");
  EXPECT_ERROR(load_world(path), "checksum is wrong");
}

TEST_F(WorldFiles, AreHeldToTheLimitsOfALoad) {
  EXPECT_ERROR(load_world(path, {.limits = {.vertices = 3}}), "`limits.vertices`");
  EXPECT_ERROR(load_world(path, {.limits = {.memory_bytes = 100}}), "`limits.memory_bytes`");
}

TEST_F(WorldFiles, StreamWithinABudgetButNeverDropAnEdit) {
  World world = load_world(path);
  Field& streamed = world.field;
  const std::uint64_t budget = field.usage().resident_bytes * 3 / 8;
  streamed.set_streaming({budget});
  streamed.update({-20, 0, -20});
  const auto is_resident = [&](double at) {
    return FieldData::of(streamed).ground_at({at, at}).has_value();
  };
  EXPECT_TRUE(is_resident(-20) && !is_resident(20));
  for (int tries = 0; tries < 10'000 && !is_resident(20); ++tries) {
    streamed.update({20, 0, 20}, false);
    EXPECT_LE(streamed.usage().resident_bytes, budget);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  EXPECT_TRUE(!is_resident(-20) && is_resident(20));

  streamed.erase(Disc{{16, 16}, 10_m});
  streamed.set_streaming({0});
  streamed.update({-20, 0, -20});
  EXPECT_EQ(streamed.usage().resident_regions, 1);
  save_world(path, streamed);
  streamed.update({-20, 0, -20});
  EXPECT_EQ(streamed.usage().resident_regions, 0);
  streamed.load();
  EXPECT_TRUE(streamed.find(Disc{{16, 16}, 10_m}).empty());
}

TEST_F(WorldFiles, HoldPaintMapsAndWhatMeadowsKeepOff) {
  const Texture map(Image{{1, 1}, {{200, 90, 220, 255}}}, ColorSpace::linear);
  field.set_layers({{},
                    {.color = {1, 0, 0},
                     .normal_map = map,
                     .normal_scale = 2,
                     .roughness_map = map,
                     .is_automatic = false,
                     .name = "path"}});
  field.paint_ground(1, {.points = {{-30, -5}, {30, 25}}, .radius = 4_m});
  field.add_meadow(2, {.density = 2,
                       .min_distance = 30_cm,
                       .clearances = {{0, 2_m}, {{}, 1_m}},
                       .avoided_layers = {1}});
  field.erase_meadows(Disc{{5, 20}, 6_m});
  field.erase_meadows(Rectangle{{-INFINITY, -INFINITY}, {0, INFINITY}}, {.share = 0.5, .seed = 3});
  save_world(path, field, evening);
  World world = load_world(path);
  const Disc near = {{0, 0}, 24_m};
  EXPECT_EQ(world.field.layers()[1].name, "path");
  EXPECT_EQ(world.field.paint_at(1, {0, 10}), 1);
  EXPECT_EQ(meadow_places(world.field, near), meadow_places(field, near));
  EXPECT_EQ(picture_of(load_world(path)), picture_of({std::move(field), evening}));

  world.field.set_layers({{}});
  save_world(path, world.field);
  EXPECT_EQ(load_world(path).field.meadow_count(), 2);
}

TEST(VersionOneWorld, KeepsItsPlantsWhenItIsPaintedAndSavedOver) {
  const ScratchFolder folder;
  fs::copy(SPINNEY_TEST_FILES "/version_1_world", folder / "old", fs::copy_options::recursive);
  World world = load_world(folder / "old");
  const Disc near = {{0, 0}, 24_m};
  const std::vector<std::string> plants = listing_of(world.field);
  const std::vector<GroundPoint> grass = meadow_places(world.field, near);
  // They are those that the same calls plant today.
  Field regrown = make_small_wood();
  ASSERT_EQ(grass.size(), meadow_places(regrown, near).size());
  for (std::size_t type = 0; type < 2; ++type) {
    const std::vector<GroundPoint> stored = stored_places(world.field, type);
    const std::vector<GroundPoint> fresh = stored_places(regrown, type);
    ASSERT_EQ(stored.size(), fresh.size());
    for (std::size_t i = 0; i < stored.size(); ++i) {
      EXPECT_LT(glm::distance(stored[i], fresh[i]), 1e-5);
    }
  }

  world.field.paint_ground(1, {.points = {{16, 16}}});  // The other regions stay of version 1.
  save_world(folder / "old", world.field, world.setting);
  Field reopened = load_world(folder / "old").field;
  EXPECT_EQ(reopened.paint_at(1, {16, 16}), 1);
  EXPECT_EQ(listing_of(reopened), plants);
  EXPECT_EQ(meadow_places(reopened, near), grass);
}

/// An older Spinney grew this world from the recipe beside it, and drew its picture and its depth.
/// It has a textured model with automatic levels, a list, a clearing, a meadow and a sky.
class VersionOneShrubs : public testing::Test {
 protected:
  [[nodiscard]] static Shot shot_of(World world) {
    Shot shot;
    shot.options = {.size = {128, 96}, .environment = make_environment(world.setting)};
    shot.options.background = EnvironmentBackground();
    instantiate(shot.scene, std::move(world.field), world.setting);
    return shot;
  }

  /// The share of pixels whose depth is not the old one.
  [[nodiscard]] double share_moved(World world) const {
    const Raster<float> old = load_gray_image(files / "depth.png");
    const Raster<float> depth = shot_of(std::move(world)).surfaces().depth;
    double moved = 0;
    for (std::size_t i = 0; i < old.pixels.size(); ++i) {
      moved += std::abs(depth.pixels.at(i) - old.pixels[i] * 65.535f) > 0.01f ? 1 : 0;
    }
    return moved / static_cast<double>(old.pixels.size());
  }

  fs::path files = SPINNEY_TEST_FILES "/version_1_shrubs";
  World old_world = load_world(files / "world");
};

TEST_F(VersionOneShrubs, ShowTheSamePlantsInTheSamePlaces) {
  EXPECT_EQ(listing_of(old_world.field).size(), 98);
  EXPECT_EQ(old_world.field.type(0).levels.size(), 3);
  // Cut-outs now keep their coverage through the mips, which changes 1.5% of the pixels.
  EXPECT_LT(share_moved(load_world(files / "world")), 0.025);
  old_world.field.remove_meadow(0);
  EXPECT_GT(share_moved(std::move(old_world)), 0.1);
}

TEST_F(VersionOneShrubs, KeepTheirSky) {
  const Image old = load_image(files / "picture.png");
  const Image picture = shot_of(std::move(old_world)).picture();
  const auto top_of = [](const Image& image) {
    return Image{{128, 4}, {image.pixels.begin(), image.pixels.begin() + 128 * 4}};
  };
  EXPECT_LE(largest_difference(top_of(picture), top_of(old)), 2);
}

TEST_F(VersionOneShrubs, LoseNothingWhenTheyAreSavedOver) {
  const ScratchFolder folder;
  fs::copy(files / "world", folder / "world", fs::copy_options::recursive);
  World world = load_world(folder / "world");
  save_world(folder / "world", world.field, world.setting);
  EXPECT_TRUE(folder.read("world/manifest.toml").starts_with("spinney_world = 2"));
  World reopened = load_world(folder / "world");
  EXPECT_EQ(listing_of(reopened.field), listing_of(old_world.field));
  EXPECT_EQ(shot_of(std::move(reopened)).picture(), shot_of(std::move(old_world)).picture());
}

TEST_F(VersionOneShrubs, AreGrownAgainByTheirRecipe) {
  Field grown = grow_world(files / "recipe.toml").field;
  ASSERT_EQ(grown.plant_count(), old_world.field.plant_count());
  const std::vector<PlantId> ids = grown.find();
  const std::vector<PlantId> old_ids = old_world.field.find();
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const Plant plant = grown.plant(ids[i]);
    const Plant old = old_world.field.plant(old_ids[i]);
    EXPECT_EQ(plant.type, old.type);
    EXPECT_TRUE(is_near(plant.transform.translation, old.transform.translation, 1e-4));
    EXPECT_NEAR(plant.transform.rotation.y, old.transform.rotation.y, 1e-5);
    EXPECT_NEAR(plant.transform.scale.x, old.transform.scale.x, 1e-5);
  }
  const Disc near = {{0, 0}, 24_m};
  EXPECT_EQ(meadow_places(grown, near), meadow_places(old_world.field, near));
}

TEST(VersionOneWorld, StillOpensWhole) {
  World world = load_world(SPINNEY_TEST_FILES "/version_1_world");
  EXPECT_EQ(listing_of(world.field).size(), 290);
  const Image expected = load_image(SPINNEY_TEST_FILES "/version_1_world.png");
  EXPECT_LT(count_differing(picture_of(std::move(world)), expected, 8), 30);
}

TEST(LoadedWorld, AnswersQueriesBeforeAnythingHasLoadedIt) {
  const ScratchFolder folder;
  Shot before;
  Field& grown = put_in(before, make_small_wood());
  save_world(folder.path(), grown);
  const auto reopened = [&] {
    Shot shot;
    put_in(shot, load_world(folder.path()).field).set_streaming({0});
    return shot;
  };
  const auto field_of = [](Shot& shot) -> Field& {
    return **SceneData::of(shot.scene).fields.components().begin();
  };

  Shot shot = reopened();
  ASSERT_TRUE(grown.height_at({3, -7}));
  EXPECT_EQ(field_of(shot).height_at({3, -7}), grown.height_at({3, -7}));
  EXPECT_EQ(field_of(shot).normal_at({-3, 7}), grown.normal_at({-3, 7}));

  shot = reopened();
  const DVec3 trunk = grown.plant(grown.find()[0]).transform.translation;
  for (const Ray& ray :
       {Ray{{5, 50, 5}, {0.1, -1, -0.4}}, Ray{trunk + DVec3(0.01, 0.3, 0.5), {0, 0, -1}}}) {
    const std::vector<RayHit> expected = raycast(before.scene, before.assets, ray);
    const std::vector<RayHit> hits = raycast(shot.scene, shot.assets, ray);
    ASSERT_EQ(hits.size(), expected.size());
    for (std::size_t i = 0; i < hits.size(); ++i) {
      EXPECT_EQ(hits[i].distance, expected[i].distance);
      EXPECT_EQ(hits[i].plant.has_value(), expected[i].plant.has_value());
    }
  }
  EXPECT_FALSE(raycast(shot.scene, shot.assets, {{5, 50, 5}, {0, -1, 0}}).empty());

  shot = reopened();
  Field& field = field_of(shot);
  std::vector<PlantId> ids;
  std::jthread other([&] { ids = field.find(); });
  EXPECT_EQ(field.find().size(), grown.plant_count());
  other.join();
  EXPECT_EQ(field.usage().resident_regions, 0);
  field.remove(ids.front());
  field.move(ids.back(), {{1, 2, 3}});
  EXPECT_EQ(field.find().size(), grown.plant_count() - 1);
}

}  // namespace
}  // namespace spinney::test
