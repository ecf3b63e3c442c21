#include "render/shading/material_model.hpp"

#include "core/srgb.hpp"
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
  if (kind == 6) material.transmission = random.between(0, 1);
  return material;
}

enum class Source : std::uint8_t { sun, ambient, environment };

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
    return with_coat(bsdf, reflect_ambient(bsdf, Vec3(1)), Vec3(0));
  }
  shot.options.environment = even;
  shot.options.background = EnvironmentBackground();
  return with_coat(bsdf, reflect_environment(bsdf, Vec3(1), Vec3(1)) + transmit(bsdf),
                   Vec3(coat_albedo(bsdf)));
}

TEST(MaterialModel, IsWhatTheVectorKernelsDraw) {
  Random random(1);
  for (int round = 0; round < 210; ++round) {
    SCOPED_TRACE(round);
    const Material material = any_material(random, round % 7);
    const auto source = static_cast<Source>(round % 3);
    const Vec3 normal = glm::normalize(random.in_cube(1) + Vec3(0, 0, 1.3f));
    const glsl::Bsdf bsdf = bsdf_of(glsl::factors_of(material), glsl::lobes_of(material), normal,
                                    normal, Vec3(0), {0, 0, 1});
    Shot shot;
    shot.options.size = {8, 8};
    shot.options.background = Color();
    shot.add(make_plane({100_m, 100_m}), material, look_at(DVec3(0), -normal));
    const Vec3 radiance =
        light_and_predict(shot, bsdf, source, glm::normalize(normal + random.in_cube(0.55f)));
    // Near white, a level is under 1% of the radiance.
    const float exposure = 0.8f / glsl::largest(radiance);
    shot.options.exposure = exposure;
    for_each_instruction_set(
        [&] { EXPECT_TRUE(is_near(shot.center(), shown(radiance * exposure))); });
  }
}

TEST(MaterialModel, ReflectsAsMuchOfAWhiteEnvironmentAsItsBrdfSumsTo) {
  constexpr int steps = 200;
  const Vec3 up(0, 1, 0);
  for (const float roughness : {0.4f, 0.7f, 1.0f}) {
    const glsl::Bsdf metal =
        glsl::bsdf_of(glsl::factors_of({.metallic = 1, .roughness = roughness}), {}, up, up,
                      Vec3(0), {0.6f, 0.8f, 0});
    double sum = 0;
    for (int ring = 0; ring < steps; ++ring) {
      for (int step = 0; step < steps; ++step) {
        sum += reflect_direct(metal, direction_at(360_deg * step / steps,
                                                  radians(std::asin((ring + 0.5) / steps))))
                   .x;
      }
    }
    const glsl::Scattering scattering = scattering_of(metal, Vec3(1), 1);
    EXPECT_NEAR(sum * 2 * pi / (steps * steps), scattering.single.x, 0.005);
    EXPECT_NEAR(scattering.single.x + scattering.multiple.x, 1, 1e-4);
  }
}

}  // namespace
}  // namespace spinney::test
