#include "render/shading/material_sampling.hpp"

#include "support/testing.hpp"

namespace spinney::test {
namespace {

struct SampledLobe {
  const char* name;
  Material material;
  Boundary boundary{};
};

std::vector<SampledLobe> sampled_lobes() {
  return {{"Diffuse", {.specular = 0}},
          {"Plastic", {.base_color = {0.8f, 0.2f, 0.1f}, .roughness = 0.4f}},
          {"Metal", {.metallic = 1, .roughness = 0.5f}},
          {"Anisotropic", {.metallic = 1, .roughness = 0.4f, .anisotropy = 0.7f}},
          {"Iridescent", {.metallic = 0.5f, .roughness = 0.5f, .iridescence = 1}},
          {"Coat", {.roughness = 0.9f, .clearcoat = 1, .clearcoat_roughness = 0.35f}},
          {"Sheen", {.sheen_color = {1, 1, 1}, .sheen_roughness = 0.5f}},
          {"Translucent", {.diffuse_transmission = 0.6f}},
          {"BlinnPhong",
           {.shading = Shading::blinn_phong, .base_color = {0.3f, 0.3f, 0.3f}, .shininess = 20}},
          {"ThinGlass", {.roughness = 0.5f, .transmission = 1}},
          {"IntoGlass", {.roughness = 0.7f, .transmission = 1}, {1.5f, true}},
          {"OutOfGlass", {.roughness = 0.6f, .transmission = 1}, {1 / 1.5f, true}}};
}

glsl::Bsdf bsdf_seen_at(const Material& material, float cosine) {
  const float sine = std::sqrt(1 - cosine * cosine);
  return bsdf_of(glsl::factors_of(material), glsl::lobes_of(material), Vec3(0, 0, 1), Vec3(0, 0, 1),
                 Vec3(1, 0, 0), Vec3(0.6f * sine, 0.8f * sine, cosine));
}

/// Cells of equal solid angle, in bands from -z to +z.
constexpr int sphere_bands = 6;
constexpr int sphere_sectors = 6;
using SphereCells = std::array<double, sphere_bands * sphere_sectors>;

std::size_t cell_of(const Vec3& direction) {
  const int band =
      std::min(static_cast<int>((direction.z + 1) / 2 * sphere_bands), sphere_bands - 1);
  const int sector = std::min(
      static_cast<int>((std::atan2(direction.y, direction.x) / pi + 1) / 2 * sphere_sectors),
      sphere_sectors - 1);
  const int cell = band * sphere_sectors + sector;
  return static_cast<std::size_t>(cell);
}

/// The chance of each cell, and all the light that leaves.
struct Scattered {
  SphereCells chances{};
  double albedo = 0;
};

Scattered by_sampling(const Scatterer& scatterer) {
  constexpr int count = 20'000;
  Scattered found;
  for (int i = 0; i < count; ++i) {
    const Vec2 point((i + 0.5) / count, glm::fract(i * std::numbers::phi));
    const auto sample =
        scatterer.sample(point, static_cast<float>(glm::fract(i * std::numbers::sqrt2)));
    if (!sample) continue;
    found.chances[cell_of(sample.direction)] += 1.0 / count;
    found.albedo += (sample.diffuse + sample.glossy).g / double{count};
  }
  return found;
}

Scattered by_quadrature(const Scatterer& scatterer) {
  constexpr int steps = 180;
  constexpr double solid_angle = 4 * pi / (steps * steps);
  Scattered found;
  for (int i = 0; i < steps * steps; ++i) {
    const std::div_t place = std::div(i, steps);
    const double z = 2 * (place.quot + 0.5) / steps - 1;
    const double angle = 2 * pi * (place.rem + 0.5) / steps;
    const Vec3 direction(std::sqrt(1 - z * z) * glm::dvec2(std::cos(angle), std::sin(angle)), z);
    const Scatterer::Value value = scatterer.evaluate(direction);
    found.chances[cell_of(direction)] += value.pdf * solid_angle;
    found.albedo += (value.diffuse + value.glossy).g * solid_angle;
  }
  return found;
}

TEST(Scatterer, SamplesEachLobeWithItsPdf) {
  for (const SampledLobe& lobe : sampled_lobes()) {
    for (const float cosine : {0.85f, 0.4f}) {
      SCOPED_TRACE(testing::Message() << lobe.name << " at " << cosine);
      const glsl::Bsdf bsdf = bsdf_seen_at(lobe.material, cosine);
      const Scatterer scatterer(bsdf, lobe.boundary);
      const Scattered sampled = by_sampling(scatterer);
      const Scattered integrated = by_quadrature(scatterer);
      for (std::size_t cell = 0; cell < sampled.chances.size(); ++cell) {
        EXPECT_NEAR(sampled.chances[cell], integrated.chances[cell],
                    0.001 + 0.02 * integrated.chances[cell])
            << cell;
      }
      EXPECT_NEAR(sampled.albedo, integrated.albedo, 0.01);
    }
  }
}

TEST(Scatterer, ReflectsWhatTheRasterizersReflectOfAnEvenSky) {
  for (const SampledLobe& lobe : sampled_lobes()) {
    const Material& material = lobe.material;
    // The rasterizers' tables know nothing of these.
    if (material.transmission > 0 || material.anisotropy > 0 ||
        material.shading == Shading::blinn_phong) {
      continue;
    }
    const glsl::Bsdf bsdf = bsdf_seen_at(material, 0.7f);
    const Vec3 expected = with_coat(
        bsdf, reflect_environment(bsdf, Vec3(1), Vec3(1)) + transmit_environment(bsdf, Vec3(1)),
        Vec3(coat_albedo(bsdf)));
    EXPECT_NEAR(by_sampling(Scatterer(bsdf)).albedo, expected.g, 0.01) << lobe.name;
  }
}

TEST(Scatterer, BendsLightBySnellsLawAndTrapsItPastTheCriticalAngle) {
  const Material glass = {.roughness = 0, .transmission = 1};
  const auto leaving = [&](float cosine, float ior) {
    const glsl::Bsdf bsdf = bsdf_seen_at(glass, cosine);
    return Scatterer(bsdf, {ior, true}).sample({0.5f, 0.5f}, 0.999f).direction;
  };
  const Vec3 inside = leaving(0.6f, 1.5f);
  EXPECT_LT(inside.z, 0);
  EXPECT_NEAR(glm::length(Vec2(inside)), 0.8 / 1.5, 1e-3);
  EXPECT_NEAR(leaving(0.6f, 1 / 1.5f).z, 0.6, 1e-3);
}

}  // namespace
}  // namespace spinney::test
