#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <random>
#include <spinney/spinney.hpp>
#include <string>

#include "core/function_ref.hpp"

namespace spinney::test {

[[nodiscard]] testing::AssertionResult contains(std::string_view text, std::string_view part);

/// That `work` throws a `spinney::Error` of one line with `part` in it.
[[nodiscard]] testing::AssertionResult fails_with(FunctionRef<void()> work, std::string_view part);

#define EXPECT_ERROR(expression, part) \
  EXPECT_TRUE(::spinney::test::fails_with([&] { static_cast<void>(expression); }, part))

/// Empty if `work` throws no `spinney::Error`.
[[nodiscard]] std::optional<ErrorKind> kind_thrown_by(FunctionRef<void()> work);

#define EXPECT_KIND(expression, kind)                                                \
  EXPECT_EQ(::spinney::test::kind_thrown_by([&] { static_cast<void>(expression); }), \
            ErrorKind::kind)

[[nodiscard]] testing::AssertionResult is_near(const DVec3& actual, const DVec3& expected,
                                               double tolerance = 1e-5);

/// In levels, of any channel of any pixel.
[[nodiscard]] int largest_difference(const Image& first, const Image& second);
/// The pixels that differ by more than `tolerance`.
[[nodiscard]] int count_differing(const Image& first, const Image& second, int tolerance);
[[nodiscard]] testing::AssertionResult is_near(Pixel actual, Pixel expected, int tolerance = 1);

/// An opaque pixel of this linear colour.
[[nodiscard]] Pixel shown(const Vec3& linear);

/// A folder that is removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path operator/(std::string_view name) const {
    return path_ / name;
  }

  /// Makes the folders on the way.
  std::filesystem::path write(std::string_view name, std::string_view content) const;
  [[nodiscard]] std::string read(std::string_view name) const;
  [[nodiscard]] std::size_t entry_count() const;

 private:
  std::filesystem::path path_;
};

/// Seeded, so that a failure comes again.
class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  int below(int end) { return static_cast<int>(engine_() % static_cast<unsigned>(end)); }
  float between(float low, float high) {
    return glm::mix(low, high, static_cast<float>(below(1 << 24)) / 0x1p24f);
  }
  Vec3 in_cube(float reach) {
    return {between(-reach, reach), between(-reach, reach), between(-reach, reach)};
  }
  Quat rotation() {
    const Angle angle = degrees(between(0, 360));  // Compilers differ in the order of arguments.
    return rotation_about(in_cube(1) + Vec3(0, 1e-3f, 0), angle);
  }
  Color color() { return {between(0, 1), between(0, 1), between(0, 1)}; }
  Image image(Size size);

 private:
  std::mt19937 engine_;
};

}  // namespace spinney::test
