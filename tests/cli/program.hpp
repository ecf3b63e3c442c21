#pragma once

#include <fmt/core.h>
#include <sys/wait.h>

#include "core/bytes.hpp"
#include "support/gltf_text.hpp"

namespace spinney::test {

struct Outcome {
  int status;
  std::string output;
  std::string errors;
};

/// Runs the real program, in a folder that has "model.glb".
class Program : public testing::Test {
 protected:
  Program() {
    GltfText file;
    file.members["cameras"] = R"([{"name": "front", "perspective": {"yfov": 1, "znear": 0.1}}])";
    file.members["extensions"] =
        R"({"KHR_lights_punctual": {"lights": [{"type": "directional"}]}})";
    file.members["nodes"] = R"([{"name": "a \"square\"\n", "mesh": 0},
        {"name": "rig", "camera": 0, "translation": [0.5, 0.5, 4], "extensions": {"KHR_lights_punctual": {"light": 0}}}])";
    file.members.erase("scenes");
    folder.write("model.glb", file.glb());
  }

  [[nodiscard]] Outcome run(std::string_view arguments) const {
    const std::string command =
        fmt::format("cd '{}' && {} '{}' >out 2>err {}", folder.path().string(), environment,
                    program, arguments);
    const int status = std::system(command.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, folder.read("out"), folder.read("err")};
  }

  [[nodiscard]] Image draw(std::string_view options) const {
    const Outcome outcome = run(fmt::format("render model.glb -o - --size 40x30 {}", options));
    EXPECT_EQ(outcome.errors, "");
    return decode_image(as_bytes(outcome.output));
  }

  [[nodiscard]] testing::AssertionResult refuses(std::string_view arguments, int status,
                                                 std::string_view part) const {
    const Outcome outcome = run(arguments);
    if (outcome.status != status || !outcome.output.empty() ||
        std::ranges::count(outcome.errors, '\n') != 1) {
      return testing::AssertionFailure()
             << arguments << " ended with " << outcome.status << ": " << outcome.errors;
    }
    return contains(outcome.errors, part);
  }

  /// The values of a .npy file whose header is as given.
  template <class Value>
  [[nodiscard]] Raster<Value> read_npy(std::string_view name, std::string_view header) const {
    const std::string file = folder.read(name);
    EXPECT_TRUE(file.starts_with(std::string("\x93NUMPY\1\0\x76\0", 10) + std::string(header)))
        << file.substr(0, 128);
    Raster<Value> raster{{40, 30}, std::vector<Value>(1200)};
    EXPECT_EQ(file.size(), 128 + 1200 * sizeof(Value));
    file.copy(reinterpret_cast<char*>(raster.pixels.data()), 1200 * sizeof(Value), 128);
    return raster;
  }

  ScratchFolder folder;
  std::string program = SPINNEY_PROGRAM;
  std::string environment;  ///< Settings, as a shell takes them before a command.
};

}  // namespace spinney::test
