#include "support/shot.hpp"

namespace spinney::test {
namespace {

TEST(BlinnPhong, PeaksAtItsSpecularColourAndIsLitByAmbientLightAndTheEnvironment) {
  const Material material = {.shading = Shading::blinn_phong,
                             .base_color = {0.5f, 0, 0},
                             .shininess = 8,
                             .ambient_color = {0.5f, 1, 1},
                             .specular_color = {0, 0.4f, 0}};
  const auto lit_by = [&](LightType type, const DVec3& from) {
    Shot shot;
    shot.add_wall(material);
    shot.add_light({.type = type, .intensity = 3.14159f}, look_at(from, DVec3(0)));
    return shot.center();
  };
  EXPECT_TRUE(is_near(lit_by(LightType::directional, {0, 0, 1}), shown({0.5, 0.4, 0})));
  // At 60 degrees the cosine is a half, and that of the half angle to the eighth is 0.75⁴.
  EXPECT_TRUE(is_near(lit_by(LightType::directional, direction_at(60_deg, 0_deg)),
                      shown({0.25, 0.2 * std::pow(0.75, 4), 0})));
  EXPECT_TRUE(is_near(lit_by(LightType::ambient, {0, 0, 1}), shown({0.25, 0, 0})));
  Shot shot;
  shot.add_wall(material);
  shot.options.environment = Environment(HdrImage{{2, 1}, {{1, 1, 1}, {1, 1, 1}}});
  EXPECT_TRUE(is_near(shot.center(), shown({0.5, 0.2, 0})));
}

}  // namespace
}  // namespace spinney::test
