#include "support/fields.hpp"

namespace spinney::test {
namespace {

class PaintedGround : public testing::Test {
 protected:
  PaintedGround() {
    set_ground(field, {-64, -64}, 129, [](int, int) { return 0; });
    field.set_layers(std::vector<TerrainLayer>(8));
  }

  [[nodiscard]] Image weights() const {
    return field.copy_paint({{-64, -64}, {64, 64}}, {1, 2, 3, 7}).weights;
  }

  Field field{{.region_size = 32}};
};

TEST_F(PaintedGround, HasASoftEdgeAlongALineAcrossRegions) {
  field.paint_ground(1, {.points = {{-40, 0}, {40, 0}, {40, 30}}, .radius = 4_m});
  for (const double x : {-40.0, -32.0, -0.1, 0.0, 31.9}) {
    EXPECT_EQ(field.paint_at(1, {x, -2}), 1);
    EXPECT_NEAR(field.paint_at(1, {x, 3}), 0.5, 0.01);
    EXPECT_EQ(field.paint_at(1, {x, 4}), 0);
  }
  EXPECT_NEAR(field.paint_at(1, {-43, 0}), 0.5, 0.01);
  EXPECT_EQ(field.paint_at(1, {40, 20}), 1);
  EXPECT_EQ(field.paint_at(2, {0, 0}), 0);
}

TEST_F(PaintedGround, MixesByStrengthOnceForEachStroke) {
  field.paint_ground(1, {.points = {{0, 0}}, .radius = 9_m});
  field.paint_ground(2, {.points = {{-5, 0}, {5, 0}, {0, 5}, {0, -5}}, .strength = 0.25});
  EXPECT_NEAR(field.paint_at(1, {0, 0}), 0.75, 0.01);
  EXPECT_NEAR(field.paint_at(2, {0, 0}), 0.25, 0.01);
  field.unpaint_ground(BrushStroke{.points = {{0, 0}}, .strength = 0.5});
  EXPECT_NEAR(field.paint_at(1, {0, 0}), 0.375, 0.01);
  for (int i = 0; i < 45; ++i) field.paint_ground(3, {.points = {{9, 9}}, .strength = 0.1});
  EXPECT_EQ(field.paint_at(3, {9, 9}), 1);
}

TEST_F(PaintedGround, TakesMemoryOnlyWhereThereIsPaintOnGround) {
  const FieldUsage bare = field.usage();
  field.paint_ground(7, {.points = {{-1e12, 16}, {16, 16}}});
  EXPECT_EQ(field.usage().regions, bare.regions);
  EXPECT_NEAR(static_cast<double>(field.usage().resident_bytes - bare.resident_bytes), 3 * 4400,
              300);
  field.unpaint_ground(BrushStroke{.points = {{0, 0}}, .radius = 1000_m});
  EXPECT_EQ(field.usage().resident_bytes, bare.resident_bytes);
}

TEST_F(PaintedGround, TakesSplatMapsWhoseWeightsAddUp) {
  const Rectangle place = {{-20, -20}, {20, 20}};
  field.paint_ground(6, {.points = {{0, 0}}, .radius = 200_m});
  field.paint_ground({{{1, 2}, {{102, 51, 9, 255}, {255, 255, 9, 255}}}, place, {1, 2}});
  EXPECT_NEAR(field.paint_at(1, {0, -15}), 0.4, 1e-6);
  EXPECT_NEAR(field.paint_at(6, {0, -15}), 0.4, 1e-6);
  EXPECT_NEAR(field.paint_at(1, {0, 15}), 0.5, 0.01);
  EXPECT_EQ(field.paint_at(6, {0, 15}), 0);
  EXPECT_EQ(field.paint_at(6, {21, 0}), 1);

  // A line of one pixel, far finer than the paint, keeps its area.
  Image fine({1, 400});
  fine.at(0, 203).red = 255;
  field.paint_ground({fine, place, {3}});
  double width = 0;
  for (int i = -4; i <= 4; ++i) width += field.paint_at(3, {0, i * 0.5}) * 0.5;
  EXPECT_NEAR(width, 0.1, 0.01);
}

TEST_F(PaintedGround, IsPutBackExactlyFromACopy) {
  field.set_spacing(0.7_m);
  field.paint_ground(1, {.points = {{-50, -30}, {50, 44}}, .radius = 9_m, .softness = 1});
  field.paint_ground(7, {.points = {{30, 30}}, .radius = 20_m, .strength = 0.6});
  const Image before = weights();
  const Rectangle area = {{9.3, 9.3}, {60, 60}};
  const std::array copies = {field.copy_paint(area, {0, 1, 2, 3}),
                             field.copy_paint(area, {4, 5, 6, 7})};
  field.paint_ground(2, {.points = {{35, 35}}, .radius = 24_m});
  EXPECT_NE(weights(), before);
  for (const SplatMap& copy : copies) field.paint_ground(copy);
  EXPECT_EQ(weights(), before);
}

TEST_F(PaintedGround, RefusesWhatIsOutOfRangeAndChangesNothing) {
  const Image before = weights();
  const Image pixel = {{1, 1}, {{255, 0, 0, 0}}};
  const Rectangle place = {{0, 0}, {9, 9}};
  EXPECT_ERROR(field.paint_ground(8, {.points = {{0, 0}}}), "layer 8 is past the last of 8");
  EXPECT_ERROR(field.paint_ground(1, {}), "no points");
  EXPECT_ERROR(field.paint_ground(1, {.points = {{0, 0}, {NAN, 0}}}), "not finite");
  EXPECT_ERROR(field.paint_ground(1, {.points = {{0, 0}}, .radius = 0_m}), "radius");
  EXPECT_ERROR(field.paint_ground(1, {.points = {{0, 0}}, .strength = 2}), "strength is 2");
  EXPECT_ERROR(field.paint_ground({pixel, place, {}}), "from 1 to 4");
  EXPECT_ERROR(field.paint_ground({pixel, place, {1, 9}}), "layer 9");
  EXPECT_ERROR(field.paint_ground({pixel, {}, {1}}), "a width and a depth");
  EXPECT_ERROR(field.paint_ground({Image(), place, {1}}), "0x0 weights");
  EXPECT_ERROR(field.copy_paint({{0, 0}, {1e6, 1}}, {1}), "Field::copy_paint");
  EXPECT_ERROR(field.set_layers({{.normal_scale = NAN}}), "layer 0");
  EXPECT_EQ(weights(), before);
}

}  // namespace
}  // namespace spinney::test
