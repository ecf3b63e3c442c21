#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include "core/srgb.hpp"
#include "render/cpu/reference_rasterizer.hpp"
#include "support/shot.hpp"

namespace spinney::test {
namespace {

/// Not a whole number of tiles or blocks.
constexpr Size view_size = {138, 74};

/// One metre is one pixel and the eye is at the origin, so vertices reach the rasterizer unrounded.
Shot make_pixel_shot(int samples) {
  Shot shot;
  shot.options.size = view_size;
  shot.options.samples = samples;
  shot.options.camera = Viewpoint{.camera = {Orthographic{meters(view_size.height)}}};
  return shot;
}

Vec3 position_of(const ReferenceVertex& vertex) {
  return {static_cast<float>(vertex.x) / 256 - view_size.width / 2.0f,
          view_size.height / 2.0f - static_cast<float>(vertex.y) / 256, vertex.depth};
}

/// Runs a property with a fixed seed.
template <class Property>
void check_property(int trials, const Property& property) {
  rc::detail::TestParams parameters;
  parameters.seed = 20;
  parameters.maxSuccess = trials;
  rc::detail::TestListenerAdapter quiet;
  const rc::detail::TestResult result =
      rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters, quiet);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << report.str();
}

/// A jittered grid of triangles that covers the picture. Its corners sit on multiples of `grain`
/// subpixels; a coarse grain puts many edges and corners exactly on samples.
std::vector<std::array<Vec3, 3>> make_sheet(Random& random, int cell, int grain) {
  const Size cells = {view_size.width * 256 / cell + 3, view_size.height * 256 / cell + 3};
  Raster<Vec3> corners{{cells.width + 1, cells.height + 1}, {}};
  const auto jittered = [&](int index) {
    return ((index - 1) * cell + random.below(cell / 4)) / grain * grain;
  };
  for (int y = 0; y <= cells.height; ++y) {
    for (int x = 0; x <= cells.width; ++x) {
      corners.pixels.push_back(position_of({jittered(x), jittered(y), -5}));
    }
  }
  std::vector<std::array<Vec3, 3>> triangles;
  for (int y = 0; y < cells.height; ++y) {
    for (int x = 0; x < cells.width; ++x) {
      std::array quad = {corners.at(x, y), corners.at(x, y + 1), corners.at(x + 1, y + 1),
                         corners.at(x + 1, y)};
      std::ranges::rotate(quad, quad.begin() + random.below(4));
      triangles.push_back({quad[0], quad[1], quad[2]});
      triangles.push_back({quad[0], quad[2], quad[3]});
    }
  }
  return triangles;
}

TEST(Rasterizer, CoversEachSampleOfASharedEdgeExactlyOnce) {
  check_property(24, [] {
    Random random(*rc::gen::resize(100, rc::gen::arbitrary<unsigned>()));
    const int cell = *rc::gen::element(640, 1100, 4000, 40000, 1500000);
    const int grain = *rc::gen::element(1, 32, 128);
    const int samples = *rc::gen::element(1, 4);
    GeometryData data;
    for (const std::array<Vec3, 3>& triangle : make_sheet(random, cell, grain)) {
      data.positions.insert(data.positions.end(), triangle.begin(), triangle.end());
      data.colors.insert(data.colors.end(), 3, Vec4(to_vector(random.color()), 1));
    }
    const auto draw = [&](float opacity) {
      Shot shot = make_pixel_shot(samples);
      Material material = unlit({1, 1, 1}, opacity);
      material.side = Side::both;
      shot.add(Geometry(data), material);
      return shot.picture();
    };

    // Blended, a sample that is covered twice or never shows in alpha.
    const Image blended = draw(0.4f);
    RC_ASSERT(std::ranges::all_of(blended.pixels, [](Pixel pixel) { return pixel.alpha == 102; }));

    // Opaque, one that is covered twice changes hands when the order is reversed.
    const Image forward = draw(1);
    RC_ASSERT(std::ranges::all_of(forward.pixels, [](Pixel pixel) { return pixel.alpha == 255; }));
    std::ranges::reverse(data.positions);
    std::ranges::reverse(data.colors);
    RC_ASSERT(largest_difference(draw(1), forward) == 0);
  });
}

TEST(Rasterizer, CoversEachSampleOnceFromInsideAClippedSolid) {
  check_property(30, [] {
    Random random(*rc::gen::resize(100, rc::gen::arbitrary<unsigned>()));
    const int segments = *rc::gen::element(1, 2, 8, 32);
    Shot shot = make_pixel_shot(4);
    Material material = unlit({1, 1, 1}, 0.4f);
    material.side = Side::back;
    shot.add(make_box({2_m, 2_m, 2_m, segments, segments, segments}), material);
    const Vec3 eye = random.in_cube(0.99f);
    shot.look(eye, eye + random.in_cube(1), {Perspective{degrees(*rc::gen::element(1, 60, 150))}});
    const Image picture = shot.picture();
    RC_ASSERT(std::ranges::all_of(picture.pixels, [](Pixel pixel) { return pixel.alpha == 102; }));
  });
}

/// Triangles from far under a pixel to the guard band, some as exact twins, in runs that each make
/// a mesh.
std::vector<ReferenceTriangle> make_soup(Random& random, std::size_t meshes, std::size_t run) {
  std::vector<ReferenceTriangle> triangles;
  for (std::size_t mesh = 0; mesh < meshes; ++mesh) {
    const int reach = mesh == 0 ? 4000000 : std::array{100, 400, 900, 2500, 9000}[mesh % 5];
    const int grain = mesh % 2 == 0 ? 1 : 32;
    const glm::ivec2 center(random.below(256 * view_size.width),
                            random.below(256 * view_size.height));
    for (std::size_t i = 0; i < run; ++i) {
      const glm::ivec2 place = center + glm::ivec2(random.below(5000), random.below(5000));
      const auto corner = [&] {
        return ReferenceVertex{(place.x + random.below(2 * reach) - reach) / grain * grain,
                               (place.y + random.below(2 * reach) - reach) / grain * grain,
                               mesh == 0 ? random.between(-90, -60) : random.between(-70, -1)};
      };
      triangles.push_back(mesh > 5 && i == 0 ? triangles[triangles.size() - 1 - 4 * run]
                                             : ReferenceTriangle{corner(), corner(), corner()});
    }
  }
  return triangles;
}

struct Soup {
  static constexpr std::size_t run = 12;
  std::vector<ReferenceTriangle> triangles;
  std::vector<Vec3> colors;
  Shot shot;

  Soup(unsigned seed, int samples, Side side, AlphaMode mode) : shot(make_pixel_shot(samples)) {
    Random random(seed);
    triangles = make_soup(random, 60, run);
    for (std::size_t first = 0; first < triangles.size(); first += run) {
      GeometryData data;
      for (const ReferenceTriangle& triangle : std::span(triangles).subspan(first, run)) {
        colors.push_back(to_vector(random.color()));
        for (const ReferenceVertex& vertex : triangle) {
          data.positions.push_back(position_of(vertex));
        }
        data.colors.insert(data.colors.end(), 3, Vec4(colors.back(), 1));
      }
      shot.add(Geometry(data), {.shading = Shading::unlit, .alpha_mode = mode, .side = side});
    }
  }
};

TEST(Rasterizer, MatchesTheScalarReferenceInIdsAndDepthOnEveryInstructionSet) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    const Side side = seed % 2 == 0 ? Side::both : Side::front;
    Soup soup(seed, 1, side, seed < 4 ? AlphaMode::opaque : AlphaMode::mask);
    const Raster<ReferenceSample> expected =
        rasterize_plainly(soup.triangles, view_size, 128, 128, side == Side::both);
    for_each_instruction_set([&] {
      const Surfaces surfaces = soup.shot.surfaces();
      for (std::size_t i = 0; i < view_size.area(); ++i) {
        const ReferenceSample sample = expected.pixels[i];
        ASSERT_EQ(
            surfaces.ids.pixels[i],
            sample.triangle < 0 ? 0 : static_cast<std::size_t>(sample.triangle) / Soup::run + 1)
            << seed << ", " << i;
        ASSERT_EQ(surfaces.depth.pixels[i], -sample.depth) << seed << ", " << i;
      }
    });
  }
}

TEST(Rasterizer, MatchesTheScalarReferenceAtFourSamplesOnEveryInstructionSet) {
  for (unsigned seed = 0; seed < 4; ++seed) {
    Soup soup(seed, 4, Side::both, seed < 2 ? AlphaMode::opaque : AlphaMode::mask);
    soup.shot.options.background = Color{};
    std::vector<Vec3> sums(view_size.area(), Vec3(0));
    for (const auto& [x, y] : {std::pair(96, 32), {224, 96}, {32, 160}, {160, 224}}) {
      const Raster<ReferenceSample> samples =
          rasterize_plainly(soup.triangles, view_size, x, y, true);
      for (std::size_t i = 0; i < view_size.area(); ++i) {
        if (samples.pixels[i].triangle >= 0) {
          sums[i] += soup.colors[static_cast<std::size_t>(samples.pixels[i].triangle)] / 4.0f;
        }
      }
    }
    Image expected{view_size, {}};
    for (const Vec3& sum : sums) expected.pixels.push_back(shown(sum));
    for_each_instruction_set(
        [&] { EXPECT_LE(largest_difference(soup.shot.picture(), expected), 1) << seed; });
  }
}

}  // namespace
}  // namespace spinney::test
