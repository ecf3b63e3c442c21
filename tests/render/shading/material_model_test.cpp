#include "render/shading/material_model.hpp"

#include "core/srgb.hpp"
#include "render/shading/rectangle_light.hpp"
#include "support/shot.hpp"

namespace spinney::test {
namespace {

Material any_material(Random& random, int kind) {
  Material material = {.base_color = random.color(),
                       .metallic = random.between(0, 1),
                       .roughness = random.between(0.15f, 1)};
  if (kind == 0) return material;  // The kernels have a path of their own for it.
  material.specular_color = random.color();
  if (kind == 1) {
    material.shading = Shading::blinn_phong;
    material.shininess = random.between(1, 60);
    material.ambient_color = random.color();
    return material;
  }
  if (kind == 2) material.shading = Shading::specular_glossiness;
  material.specular = random.between(0, 1);
  material.ior = random.between(1, 2.5f);
  if (kind % 2 == 1) material.sheen_color = random.color();
  material.sheen_roughness = random.between(0, 1);
  if (kind > 3) material.clearcoat = random.between(0, 1);
  material.clearcoat_roughness = random.between(0.15f, 1);
  if (kind == 6 || kind == 10) material.transmission = random.between(0, 1);
  if (kind == 7 || kind == 10) {
    material.iridescence = random.between(0.3f, 1);
    material.iridescence_ior = random.between(1, 2.4f);
    material.iridescence_thickness_max = random.between(0, 1000);
  }
  if (kind == 8 || kind == 10) {
    material.anisotropy = random.between(0.3f, 1);
    material.anisotropy_rotation = degrees(random.between(0, 360));
  }
  if (kind >= 9) {
    material.diffuse_transmission = random.between(0.2f, 1);
    material.diffuse_transmission_color = random.color();
  }
  return material;
}

enum class Source : std::uint8_t { sun, ambient, environment, rectangle };

/// Lights the shot's one surface with white light, and returns what the model says it sends.
Vec3 light_and_predict(Shot& shot, const glsl::Bsdf& bsdf, Source source, const Vec3& to_light) {
  static const Environment even(HdrImage{{8, 4}, std::vector(32, Color{1, 1, 1})});
  if (source == Source::sun) {
    shot.add_light({.intensity = 1}, look_at(to_light, DVec3(0)));
    return with_coat(bsdf, reflect_direct(bsdf, to_light),
                     Vec3(coat_reflect_direct(bsdf, to_light)));
  }
  if (source == Source::ambient) {
    shot.add_light({.type = LightType::ambient, .intensity = pi_f});
    return with_coat(bsdf, reflect_ambient(bsdf, Vec3(1)) + transmit_ambient(bsdf, Vec3(1)),
                     Vec3(0));
  }
  if (source == Source::rectangle) {
    // It is wide enough to cross the horizon at times.
    const Transform pose = look_at(to_light, DVec3(0));
    shot.add_light({.type = LightType::rectangle, .width = 6_m, .height = 1_m}, pose);
    const Vec3 half_width = pose.rotation * Vec3(3, 0, 0);
    const Vec3 half_height = pose.rotation * Vec3(0, 0.5f, 0);
    return with_coat(bsdf, reflect_rectangle(bsdf, to_light, half_width, half_height),
                     Vec3(coat_reflect_rectangle(bsdf, to_light, half_width, half_height)));
  }
  shot.options.environment = even;
  shot.options.background = EnvironmentBackground();
  return with_coat(bsdf,
                   reflect_environment(bsdf, Vec3(1), Vec3(1)) + transmit(bsdf) +
                       transmit_environment(bsdf, Vec3(1)),
                   Vec3(coat_albedo(bsdf)));
}

TEST(MaterialModel, IsWhatTheVectorKernelsDraw) {
  Random random(1);
  for (int round = 0; round < 440; ++round) {
    SCOPED_TRACE(round);
    const Material material = any_material(random, round % 11);
    const auto source = static_cast<Source>(round % 4);
    const Vec3 normal = glm::normalize(random.in_cube(1) + Vec3(0, 0, 1.3f));
    const Transform pose = look_at(DVec3(0), -normal);
    const Vec3 tangent =
        pose.rotation * rotation_about({0, 0, 1}, material.anisotropy_rotation) * Vec3(1, 0, 0);
    const glsl::Bsdf bsdf = bsdf_of(glsl::factors_of(material), glsl::lobes_of(material), normal,
                                    normal, tangent, {0, 0, 1});
    Shot shot;
    shot.options.size = {9, 9};  // The middle pixel is on the origin.
    shot.options.background = Color();
    shot.add(make_plane({100_m, 100_m}), material, pose);
    const float side = material.diffuse_transmission > 0 && round % 8 < 4 ? -1 : 1;
    const Vec3 radiance = light_and_predict(shot, bsdf, source,
                                            glm::normalize(side * normal + random.in_cube(0.55f)));
    // Near white, a level is under 1% of the radiance.
    const float exposure = 0.8f / glsl::largest(radiance);
    shot.options.exposure = exposure;
    for_each_instruction_set(
        [&] { EXPECT_TRUE(is_near(shot.center(), shown(radiance * exposure))); });
  }
}

constexpr Vec3 up = {0, 1, 0};

/// With the normal along y and the tangent along x.
glsl::Bsdf level_bsdf(const Material& material, const Vec3& to_eye) {
  return bsdf_of(glsl::factors_of(material), glsl::lobes_of(material), up, up, {1, 0, 0}, to_eye);
}

/// Over the upper hemisphere.
double integral_of(FunctionRef<double(const Vec3&)> function) {
  constexpr int steps = 200;
  double sum = 0;
  for (int ring = 0; ring < steps; ++ring) {
    const Angle elevation = radians(std::asin((ring + 0.5) / steps));
    for (int step = 0; step < steps; ++step) {
      sum += function(direction_at(360_deg * step / steps, elevation));
    }
  }
  return sum * 2 * pi / (steps * steps);
}

TEST(MaterialModel, ReflectsAsMuchOfAWhiteEnvironmentAsItsBrdfSumsTo) {
  for (const float roughness : {0.4f, 0.7f, 1.0f}) {
    const glsl::Bsdf metal = level_bsdf({.metallic = 1, .roughness = roughness}, {0.6f, 0.8f, 0});
    const double sum = integral_of([&](const Vec3& way) { return reflect_direct(metal, way).x; });
    const glsl::Scattering scattering = scattering_of(metal, Vec3(1), 1);
    EXPECT_NEAR(sum, scattering.single.x, 0.005);
    EXPECT_NEAR(scattering.single.x + scattering.multiple.x, 1, 1e-4);
  }
}

TEST(Iridescence, CancelsGreenInAQuarterWaveCoatingAndNotInAHalfWaveOne) {
  const auto green_under = [](float waves) {
    const float ior = std::sqrt(1.5f);
    const Material coated = {
        .iridescence = 1, .iridescence_ior = ior, .iridescence_thickness_max = waves * 550 / ior};
    return level_bsdf(coated, up).f0.y;
  };
  EXPECT_LT(green_under(0.25f), 0.002);
  EXPECT_NEAR(green_under(0.5f), 0.04, 0.004);
  EXPECT_FLOAT_EQ(green_under(0), 0.04f);
}

TEST(Iridescence, OfAThickFilmIsGreyAndSumsItsTwoFaces) {
  const Material coated = {
      .iridescence = 1, .iridescence_ior = 3, .iridescence_thickness_max = 1e30f};
  const double top = 0.25;
  const double bottom = 1.0 / 9;
  EXPECT_TRUE(is_near(level_bsdf(coated, up).f0,
                      DVec3((top + bottom - 2 * top * bottom) / (1 - top * bottom))));
}

TEST(Anisotropy, IsThePlainLobeWithoutStrengthAndNeverAddsLight) {
  Random random(2);
  const Vec3 to_eye = glm::normalize(Vec3(1, 2, 1.5f));
  Material metal = {.metallic = 1, .roughness = 0.5f};
  const glsl::Bsdf plain = level_bsdf(metal, to_eye);
  metal.anisotropy = 1e-6f;
  for (int i = 0; i < 20; ++i) {
    const Vec3 way = glm::normalize(up + random.in_cube(0.9f));
    EXPECT_NEAR(reflect_direct(level_bsdf(metal, to_eye), way).x / reflect_direct(plain, way).x, 1,
                1e-4);
  }
  metal.anisotropy = 0.6f;
  const glsl::Bsdf brushed = level_bsdf(metal, to_eye);
  const double albedo =
      integral_of([&](const Vec3& way) { return reflect_direct(brushed, way).x; });
  EXPECT_TRUE(albedo > 0.7 && albedo < 1) << albedo;
}

TEST(DiffuseTransmission, MovesLightToTheOtherSideAndAddsNone) {
  const Vec3 to_eye = {0.8f, 0.6f, 0};
  const auto sent = [&](float share, float side) {
    const glsl::Bsdf bsdf = level_bsdf({.diffuse_transmission = share}, to_eye);
    return integral_of([&](const Vec3& way) { return reflect_direct(bsdf, way * side).x; });
  };
  EXPECT_EQ(sent(0, -1), 0);
  EXPECT_NEAR(sent(0.5f, -1), 0.47, 0.01);
  EXPECT_NEAR(sent(0.5f, 1) + sent(0.5f, -1), sent(0, 1), 1e-4);
}

TEST(RectangleLight, ReflectsAboutAsTheBsdfSumsToOverIt) {
  const Vec3 half_width = {1, 0, 0};
  const Vec3 half_height = {0, 0.6f, -0.8f};
  const Vec3 axis = glm::cross(half_height, half_width);
  const Vec3 middle = {0.3f, 1, 1};
  for (const Material& material : {Material{.metallic = 1, .roughness = 0.25f},
                                   {.metallic = 1, .roughness = 0.5f},
                                   {.metallic = 1, .roughness = 0.3f, .anisotropy = 0.5f},
                                   {.roughness = 0.8f}}) {
    const glsl::Bsdf bsdf = level_bsdf(material, {0, 0.8f, -0.6f});
    const double expected = integral_of([&](const Vec3& way) {
      const float distance = glm::dot(middle, axis) / glm::dot(way, axis);
      const Vec3 place = way * distance - middle;
      const bool hits =
          distance > 0 && std::abs(place.x) < 1 && std::abs(glm::dot(place, half_height)) < 1;
      return hits ? reflect_direct(bsdf, way).x : 0;
    });
    EXPECT_NEAR(reflect_rectangle(bsdf, middle, half_width, half_height).x / expected, 1, 0.15)
        << material.roughness;
  }
}

}  // namespace
}  // namespace spinney::test
