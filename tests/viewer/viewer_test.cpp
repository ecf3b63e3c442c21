// Drives the real window, on a display of its own. SPINNEY_KEEP_SCREENS names a folder for copies
// of what it sees.

#include <chrono>
#include <thread>

#include "cli/program.hpp"
#include "support/animated_gltf.hpp"
#include "support/effect_text.hpp"

namespace spinney::test {
namespace {

constexpr Size screen_size = {640, 400};

/// It polls, with room for a slow machine.
bool eventually(FunctionRef<bool()> holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return true;
}

class Window : public Program {
 protected:
  void SetUp() override {
    shell(
        "Xvfb -displayfd 1 -screen 0 640x400x24 -fbdir . -nolisten tcp -noreset >display "
        "2>xvfb.log & echo $! >xvfb.pid");
    ASSERT_TRUE(eventually([&] { return folder.read("display").ends_with('\n'); }))
        << folder.read("xvfb.log");
    environment = fmt::format(
        "env -u WAYLAND_DISPLAY DISPLAY=:{} SDL_VIDEODRIVER=x11 SDL_RENDER_DRIVER=software "
        "SDL_FRAMEBUFFER_ACCELERATION=0 ASAN_OPTIONS=detect_leaks=0 SPINNEY_VULKAN_VALIDATE=1 "
        "MESA_SHADER_CACHE_DISABLE=true",
        std::stoi(folder.read("display")));
  }
  void TearDown() override {
    EXPECT_EQ(folder.read("complaints"), "");
    shell("[ -e status ] || kill -9 $(cat viewer.pid); kill $(cat xvfb.pid)");
    eventually([&] { return !std::filesystem::exists(folder / "Xvfb_screen0"); });
  }

  void shell(std::string_view command) const {
    EXPECT_EQ(
        std::system(fmt::format("cd '{}' || exit; {}", folder.path().string(), command).c_str()), 0)
        << command;
  }
  void act(std::string_view actions) const {
    shell(fmt::format("{} xdotool {}", environment, actions));
  }
  void drag(int x, int y, int to_x, int to_y, int button = 1) const {
    act(fmt::format(
        "mousemove {} {} sleep 0.1 mousedown {} sleep 0.1 mousemove {} {} sleep 0.1 mouseup {}", x,
        y, button, to_x, to_y, button));
  }

  void open(std::string_view arguments) const {
    shell(
        fmt::format("rm -f status; ({} '{}' view {} --size 640x400 >said 2>complaints & echo $! "
                    ">viewer.pid; wait $!; echo $? >status) &",
                    environment, SPINNEY_PROGRAM, arguments));
    ASSERT_TRUE(eventually([&] { return screen().at(630, 390) != Pixel{0, 0, 0, 255}; }))
        << folder.read("complaints");
    act("mousemove 600 380 search --name Spinney windowfocus sleep 0.3");
  }
  void drop(std::string_view name) const {
    shell(fmt::format("{0} timeout 60 '{1}' $({0} xdotool search --name Spinney) 'file://{2}'",
                      environment,
                      std::filesystem::path(SPINNEY_PROGRAM).replace_filename("drop_file").string(),
                      (folder / name).string()));
  }
  [[nodiscard]] bool says(std::string_view part) const {
    return eventually([&] { return folder.read("said").find(part) != std::string::npos; });
  }
  [[nodiscard]] bool ends_well() const {
    return eventually([&] { return folder.read("status") == "0\n"; });
  }

  /// Xvfb keeps it as an XWD file, which ends with the pixels.
  [[nodiscard]] Image screen() const {
    const std::string file = folder.read("Xvfb_screen0");
    Image image = {screen_size, {}};
    for (std::size_t at = file.size() - 4 * screen_size.area(); at < file.size(); at += 4) {
      const auto [blue, green, red, unused] = read_unaligned<Pixel>(as_bytes(file).data() + at);
      image.pixels.push_back({red, green, blue, 255});
    }
    return image;
  }
  void keep_screen(std::string_view name) const {
    if (const char* place = std::getenv("SPINNEY_KEEP_SCREENS")) {
      save_image(fmt::format("{}/{}.png", place, name), screen());
    }
  }

  /// What the line that L prints draws, over the viewer's grey.
  [[nodiscard]] Image picture_of_render_line() {
    const std::size_t before = folder.read("said").size();
    act("key l");
    EXPECT_TRUE(eventually(
        [&] { return folder.read("said").find("spinney render", before) != std::string::npos; }));
    const std::string said = folder.read("said");
    const std::size_t start = said.rfind("spinney render") + 8;
    EXPECT_EQ(
        run(said.substr(start, said.find('\n', start) - start) + " --background 383c42").status, 0);
    return load_image(folder / "view.png");
  }

  /// That the screen comes to be this picture, below the text and but for the pointer.
  [[nodiscard]] bool comes_to_show(const Image& picture) const {
    return eventually([&] {
      Image seen = screen();
      std::copy_n(picture.pixels.begin(), screen_size.index(0, 110), seen.pixels.begin());
      return count_differing(seen, picture, 2) < 300;
    });
  }
};

TEST_F(Window, OrbitsPicksAndPhotographsAModel) {
  open("model.glb --backend cpu");
  const Image first = picture_of_render_line();
  EXPECT_TRUE(comes_to_show(first));
  act("mousemove 320 220 click 1");
  EXPECT_TRUE(says(R"(node "a "square")"));
  drag(320, 220, 420, 250);
  drag(320, 220, 380, 220, 3);
  act("click 5");
  const Image turned = picture_of_render_line();
  EXPECT_GT(count_differing(turned, first, 8), 20'000);
  EXPECT_TRUE(comes_to_show(turned));
  keep_screen("model");

  act("key c p");
  ASSERT_TRUE(says("saved spinney-1.png"));
  EXPECT_EQ(
      count_differing(
          load_image(folder / "spinney-1.png"),
          decode_image(as_bytes(run("render model.glb -o - --size 640x400 --camera front").output)),
          0),
      0);
  act("key x");
  EXPECT_TRUE(eventually([&] { return screen().at(340, 210) == Pixel{56, 60, 66, 255}; }));
  keep_screen("wireframe");
  act("key Escape");
  EXPECT_TRUE(ends_well());
}

TEST_F(Window, TracesThePictureOfAStillCamera) {
  open("model.glb --backend cpu --ground --paths 1 --bounces 0 --denoise off --quality best");
  const Image best = picture_of_render_line();
  EXPECT_TRUE(comes_to_show(best));
  keep_screen("best");
  act("key r");
  ASSERT_TRUE(says("quality fast"));
  act("key r");
  ASSERT_TRUE(says("quality good"));
  drag(320, 220, 420, 250);
  const Image good = picture_of_render_line();
  EXPECT_GT(count_differing(good, best, 8), 20'000);
  EXPECT_TRUE(comes_to_show(good));
  act("key Escape");
  EXPECT_TRUE(ends_well());
}

TEST_F(Window, OpensADroppedFile) {
  folder.write("bar.glb", make_puppet().glb());
  open("model.glb --backend cpu");
  const Image first = picture_of_render_line();
  drop("bar.glb");
  ASSERT_TRUE(says("opened"));
  const Image dropped = picture_of_render_line();
  EXPECT_GT(count_differing(dropped, first, 8), 20'000);
  EXPECT_TRUE(comes_to_show(dropped));
  act("key Escape");
  EXPECT_TRUE(ends_well());
}

TEST_F(Window, PlaysAndPausesAClipOnVulkan) {
  folder.write("bar.glb", make_puppet().glb());
  open("bar.glb --backend vulkan");
  const Image rest = picture_of_render_line();
  act("key space sleep 0.6");
  EXPECT_TRUE(eventually([&] { return count_differing(screen(), rest, 8) > 80'000; }));
  act("key space");
  ASSERT_TRUE(says("paused at"));
  EXPECT_TRUE(comes_to_show(picture_of_render_line()));
  act("key Escape");
  EXPECT_TRUE(ends_well());
}

TEST_F(Window, PlaysAndPausesAnEffect) {
  folder.write("busy.efkefc",
               project_of({emitter(R"(Common/MaxGeneration/Infinite=True Common/Life=30
      Location/Type=1 Location/PVA/Velocity=-0.05..0.05,-0.05..0.05,0 RendererCommon/AlphaBlend=2
      Drawing/Sprite/ColorAll_Fixed=255,120,30,60)")})
                   .efkefc());
  open("busy.efkefc --backend cpu --time 0.5 --seed 3");
  const Image first = picture_of_render_line();
  EXPECT_GT(first.at(320, 200).red, 150);
  EXPECT_TRUE(comes_to_show(first));
  act("key space sleep 0.6 key space");
  ASSERT_TRUE(says("paused at"));
  const Image later = picture_of_render_line();
  EXPECT_GT(count_differing(later, first, 8), 5000);
  EXPECT_TRUE(comes_to_show(later));
  keep_screen("effect");
  act("key Escape");
  EXPECT_TRUE(ends_well());
}

TEST_F(Window, PlaysAndPausesAWorldsDayAndWind) {
  folder.write("a.toml", R"(terrain = {size = 100, height = 2}
type = {species = "conifer", height = 8}
scatter = {type = "conifer", density = 0.003}
day = {hour = 12, until = 18, duration = 1}
wind = {strength = 20}
camera = {eye = [0, 6, 50], target = [0, 5, 0]})");
  ASSERT_EQ(run("grow a.toml -o land").status, 0);
  open("land --backend cpu --background transparent");
  const Image noon = picture_of_render_line();
  EXPECT_TRUE(comes_to_show(noon));
  act("key space sleep 0.8 key space");
  ASSERT_TRUE(says("paused at"));
  const Image later = picture_of_render_line();
  EXPECT_GT(count_differing(later, noon, 8), 5000);
  EXPECT_TRUE(comes_to_show(later));
  act("key Escape");
  EXPECT_TRUE(ends_well());
}

TEST_F(Window, PaintsUndoesAsksSavesAndReopensAWorld) {
  folder.write("a.toml", R"(terrain = {size = 300, height = 10}
type = {species = "conifer", height = 8}
sun = {}
camera = {eye = [0, 45, 70], target = [0, 5, 0]})");
  ASSERT_EQ(run("grow a.toml -o land").status, 0);
  const auto saved_plants = [&] { return load_world(folder / "land").field.plant_count(); };
  open("land --backend cpu");
  const Image bare = picture_of_render_line();
  act("mousemove 320 300 click 1");
  EXPECT_TRUE(says("the ground at"));
  act("key b");
  drag(200, 300, 300, 280);
  act("key ctrl+z");
  ASSERT_TRUE(says("undone"));
  EXPECT_TRUE(comes_to_show(bare));
  drag(250, 300, 400, 280);
  act("keydown ctrl keydown s keyup ctrl");
  ASSERT_TRUE(says("saved land"));
  act("sleep 0.2 keyup s");  // The S of a Ctrl+S must not fly, or the view will differ below.
  const std::uint64_t painted = saved_plants();
  EXPECT_GT(painted, 10);
  const Image planted = picture_of_render_line();
  EXPECT_GT(count_differing(planted, bare, 8), 5000);
  EXPECT_TRUE(comes_to_show(planted));

  act("key v");
  drag(250, 300, 251, 300);
  act("key Escape");
  ASSERT_TRUE(says("unsaved edits"));
  act("sleep 1");
  keep_screen("question");
  act("key d s n");  // Keys that fly are no answer.
  ASSERT_TRUE(ends_well());
  EXPECT_EQ(saved_plants(), painted);

  open("land --backend cpu");
  EXPECT_TRUE(comes_to_show(planted));
  act("keydown w sleep 0.6 keyup w");
  const Image nearer = picture_of_render_line();
  EXPECT_GT(count_differing(nearer, planted, 8), 2000);
  EXPECT_TRUE(comes_to_show(nearer));
  keep_screen("world");
  act("key Escape");
  EXPECT_TRUE(ends_well());
}

TEST_F(Window, PaintsUnpaintsAndUndoesTheGroundOfAWorldWithoutPlants) {
  folder.write("a.toml", R"(terrain = {size = 300, height = 10}
layer = [{}, {name = "path", color = "#c04020", automatic = false}]
sun = {}
camera = {eye = [0, 45, 70], target = [0, 5, 0]})");
  ASSERT_EQ(run("grow a.toml -o land").status, 0);
  open("land --backend cpu");
  const Image bare = picture_of_render_line();
  act("key g t");
  drag(200, 300, 420, 260);
  act("key ctrl+s");
  ASSERT_TRUE(says("saved land"));
  const Image painted = picture_of_render_line();
  EXPECT_GT(count_differing(painted, bare, 8), 10'000);
  EXPECT_TRUE(comes_to_show(painted));
  keep_screen("ground");

  act("key u");
  drag(300, 220, 300, 340);
  EXPECT_TRUE(eventually([&] { return screen().at(300, 282) == bare.at(300, 282); }));
  act("key ctrl+z");
  EXPECT_TRUE(comes_to_show(painted));
  act("key ctrl+z");
  EXPECT_TRUE(comes_to_show(bare));
  act("key Escape n");
  EXPECT_TRUE(ends_well());
}

TEST_F(Program, PointsToRenderWhereThereIsNoDisplay) {
  environment =
      "env -u DISPLAY -u WAYLAND_DISPLAY XDG_RUNTIME_DIR=/absent ASAN_OPTIONS=detect_leaks=0";
  EXPECT_TRUE(refuses("view model.glb", 1, R"(no display to open a window on; "spinney render")"));
}

}  // namespace
}  // namespace spinney::test
