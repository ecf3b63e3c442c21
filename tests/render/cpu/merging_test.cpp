#include "support/shot.hpp"

namespace spinney::test {
namespace {

/// Fills the first view with cells of about a pixel and a half. Every other column of vertices
/// stands out by `pleat`.
GeometryData make_fine_sheet(float pleat) {
  constexpr std::uint32_t cells = 45;
  GeometryData data;
  for (std::uint32_t y = 0; y <= cells; ++y) {
    for (std::uint32_t x = 0; x <= cells; ++x) {
      const Vec2 place = Vec2(x, y) / float{cells};
      data.positions.emplace_back(2.0f * place - 1.0f, x % 2 == 0 ? 0 : pleat);
      data.colors.emplace_back(place, 0.5f, 1);
      if (x == cells || y == cells) continue;
      const std::uint32_t own = y * (cells + 1) + x;
      const std::uint32_t above = own + cells + 1;
      data.indices.insert(data.indices.end(), {own, own + 1, above + 1, own, above + 1, above});
    }
  }
  return data;
}

GeometryData without_shared_vertices(const GeometryData& data) {
  GeometryData apart{.flat_shading = true};
  for (const std::uint32_t index : data.indices) {
    apart.positions.push_back(data.positions[index]);
    apart.colors.push_back(data.colors[index]);
  }
  return apart;
}

Shot::Drawn draw_from_the_side(const GeometryData& data) {
  Shot shot;
  shot.options.samples = 4;
  shot.add(Geometry(data), {});
  shot.add_light({.intensity = 3}, look_at({2, 0, 1}, DVec3(0)));
  return shot.draw_counting(true);
}

TEST(FragmentMerging, ShadesASmoothSurfaceAboutOnceAPixel) {
  const GeometryData sheet = make_fine_sheet(0);
  const std::size_t pixels = Shot().options.size.area();
  for_each_instruction_set([&] {
    const Shot::Drawn merged = draw_from_the_side(sheet);
    const Shot::Drawn apart = draw_from_the_side(without_shared_vertices(sheet));
    EXPECT_LT(merged.counters[cpu::shaded_fragments], pixels * 3 / 2);
    EXPECT_GT(apart.counters[cpu::shaded_fragments], pixels * 2);
    EXPECT_LE(largest_difference(merged.picture, apart.picture), 1);
  });
}

TEST(FragmentMerging, LeavesTheCreasesOfFlatShadingAntiAliased) {
  GeometryData pleats = make_fine_sheet(0.008f);
  pleats.flat_shading = true;
  EXPECT_EQ(largest_difference(draw_from_the_side(pleats).picture,
                               draw_from_the_side(without_shared_vertices(pleats)).picture),
            0);
}

TEST(FragmentMerging, LeavesASeamAntiAliased) {
  // Black meets white in the middle of the pixel to the right of the centre.
  constexpr float seam = 1.0f / 64;
  GeometryData halves{.indices = {0, 1, 2, 3, 4, 5}};
  halves.positions = {{-2, 0, 0},    {seam, -2, 0}, {seam, 2, 0},
                      {seam, -2, 0}, {2, 0, 0},     {seam, 2, 0}};
  halves.colors.assign(3, Vec4(0, 0, 0, 1));
  halves.colors.resize(6, Vec4(1));
  Shot shot;
  shot.options.samples = 4;
  shot.add(Geometry(halves), unlit());
  EXPECT_EQ(shot.center().red, 188);
}

}  // namespace
}  // namespace spinney::test
