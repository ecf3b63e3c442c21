#include <sys/resource.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/srgb.hpp"
#include "core/system/read_file.hpp"
#include "core/system/write_files.hpp"
#include "core/system/zeroed_vector.hpp"
#include "support/testing.hpp"

namespace spinney::test {
namespace {

TEST(Units, ConvertToMetresAndRadians) {
  EXPECT_EQ(250_cm, 2.5_m);
  EXPECT_EQ(2 * 1500_mm - 1_m, meters(2));
  EXPECT_DOUBLE_EQ((90_deg).in_radians(), pi / 2);
  EXPECT_DOUBLE_EQ(radians(pi).in_degrees(), 180);
}

TEST(ZeroedVector, IsZeroAndWritableFromEndToEndAtAnySize) {
  for (const std::size_t size : {1UL, (2UL << 20) - 1, 2UL << 20, (2UL << 20) + 1, 31UL << 17}) {
    for (int round = 0; round < 2; ++round) {
      ZeroedVector<std::uint8_t> bytes(size);
      EXPECT_EQ(bytes.front() | bytes[size / 2] | bytes.back(), 0) << size;
      bytes.front() = bytes[size / 2] = bytes.back() = 1;
    }
  }
}

TEST(Color, SurvivesTheRoundTripThroughLinearLight) {
  EXPECT_NEAR(srgb(128, 0, 0).red, 0.21586, 1e-5);
  for (int level = 0; level < 256; ++level) {
    EXPECT_EQ(srgb_level(srgb(static_cast<std::uint8_t>(level), 0, 0).red), level);
  }
}

TEST(Transform, ScalesThenRotatesThenTranslates) {
  const DAffine matrix = to_matrix({{10, 0, 0}, rotation_about({0, 0, 1}, 90_deg), {2, 3, 4}});
  EXPECT_TRUE(is_near(transform_point(matrix, {1, 0, 1}), {10, 2, 4}));
}

TEST(LookAt, PointsMinusZAtTheTargetAndStaysUpright) {
  const DAffine level = to_matrix(look_at({5, 1, 0}, {0, 1, 0}));
  EXPECT_TRUE(is_near(level[2], {1, 0, 0}));
  EXPECT_TRUE(is_near(level[1], {0, 1, 0}));
  const DAffine down = to_matrix(look_at({0, 5, 0}, {0, 0, 0}));
  EXPECT_TRUE(is_near(down[2], {0, 1, 0}));
  EXPECT_TRUE(is_near(down[1], {0, 0, -1}));
  EXPECT_ERROR(look_at({1, 2, 3}, {1, 2, 3}), "same point");
}

TEST(Decompose, GivesBackMirroredShearedAndSingularMatrices) {
  Random random(1);
  for (int trial = 0; trial < 500; ++trial) {
    DAffine matrix = to_matrix({random.in_cube(9), random.rotation(), random.in_cube(3)});
    const bool is_sheared = trial % 2 == 1;
    if (is_sheared) matrix[0] += 0.5 * matrix[1];
    for (int axis = 0; axis < 3; ++axis) {
      if (random.below(5) == 0) matrix[axis] = DVec3(0);
    }
    if (is_sheared && trial % 7 == 0) matrix[2] = matrix[0];
    const Decomposition parts = decompose(matrix);
    EXPECT_TRUE(is_sheared || !parts.inner);
    const DAffine again =
        compose(to_matrix(parts.outer), to_matrix(parts.inner.value_or(Transform{})));
    for (int column = 0; column < 4; ++column) {
      ASSERT_TRUE(is_near(again[column], matrix[column], 1e-3)) << trial;
    }
  }
}

TEST(LargestStretch, IsNeverTooSmall) {
  Random random(2);
  for (int trial = 0; trial < 300; ++trial) {
    const glm::dmat3 matrix(DVec3(random.in_cube(2)), DVec3(random.in_cube(2)),
                            DVec3(random.in_cube(2)));
    EXPECT_LE(glm::length(matrix * glm::normalize(DVec3(random.in_cube(1)))),
              largest_stretch(matrix));
  }
}

TEST(Errors, StayOnOneLineWhateverAFileCallsThings) {
  EXPECT_ERROR(with_place("a\nb", [] { fail("{}", "c\x1b[2J"); }), R"(a\x0ab: c\x1b[2J)");
}

TEST(Workers, ReallyRunAsManyThreadsAsAskedFor) {
  constexpr std::size_t count = 8;
  Workers workers(count);
  std::atomic<std::size_t> arrived = 0;
  // Each waits for all the others, so this ends only if all run at once.
  workers.for_each(count, [&](std::size_t, std::size_t) {
    for (++arrived; arrived < count;) std::this_thread::yield();
  });
  EXPECT_EQ(arrived, count);
  EXPECT_ERROR(Workers(-1), "threads is -1");
}

TEST(ParallelFor, ReportsTheFirstErrorInOrder) {
  Workers workers(4);
  for (int trial = 0; trial < 20; ++trial) {
    EXPECT_ERROR(workers.run([] {
      parallel_for(1000, [](std::size_t i) {
        if (i >= 400) fail("at {}.", i);
      });
    }),
                 "at 400.");
  }
}

TEST(MapFile, SaysWhyItCannot) {
  const ScratchFolder folder;
  EXPECT_EQ(as_text(read_file(folder.write("a", "text")).bytes), "text");
  EXPECT_TRUE(read_file(folder.write("empty", "")).bytes.empty());
  EXPECT_ERROR(read_file(folder / "none"), "No such file");
  EXPECT_ERROR(read_file(folder.path()), "folder");
}

TEST(WriteFiles, WritesAllOrNone) {
  const ScratchFolder folder;
  const std::filesystem::path kept = folder.write("kept", "old");
  const std::array files = {FileToWrite{kept, as_bytes("new")},
                            FileToWrite{folder / "none/b", as_bytes("b")}};
  EXPECT_ERROR(write_files(files), "none/b: cannot be written");
  EXPECT_EQ(folder.read("kept"), "old");
  EXPECT_EQ(folder.entry_count(), 1u);
  write_files(std::span(files).first(1));
  EXPECT_EQ(folder.read("kept"), "new");
}

TEST(WriteFiles, LeavesTheOldFileWhenRoomRunsOut) {
  const ScratchFolder folder;
  const std::array files = {FileToWrite{folder.write("kept", "old"), as_bytes("far too long")}};
  rlimit before{};
  ::getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small = {4, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ::setrlimit(RLIMIT_FSIZE, &small);
  const testing::AssertionResult failed =
      fails_with([&] { write_files(files); }, "kept: cannot be written");
  ::setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(failed);
  EXPECT_EQ(folder.read("kept"), "old");
  EXPECT_EQ(folder.entry_count(), 1u);
}

TEST(WriteFiles, WritesThroughALinkAndKeepsPermissions) {
  namespace fs = std::filesystem;
  const ScratchFolder folder;
  fs::permissions(folder.write("real", "old"), fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("real", folder / "link");
  write_files(std::array{FileToWrite{folder / "link", as_bytes("new")}});
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(folder.read("real"), "new");
  EXPECT_EQ(fs::status(folder / "real").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
}

}  // namespace
}  // namespace spinney::test
