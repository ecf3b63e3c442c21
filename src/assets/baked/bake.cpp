// A program that the build runs: it writes the source file that defines `tables.hpp`.

#include <array>
#include <cstdio>
#include <exception>

#include "assets/baked/tables.hpp"
#include "assets/cooked_environment.hpp"
#include "assets/panorama.hpp"
#include "core/bytes.hpp"
#include "core/fail.hpp"
#include "core/system/write_files.hpp"

namespace spinney::baked {
namespace {

struct Softbox {
  Angle azimuth;
  Angle elevation;
  Vec2 half_size;  ///< At a distance of 1.
  float radiance;
};

// Placed for the default view, from 30 degrees round and 20 up: a key to its left, a weak fill to
// its right, a panel overhead, and two rims behind, which light the model when it is seen from the
// back.
constexpr std::array<Softbox, 6> softboxes = {{
    {-22_deg, 42_deg, {0.36f, 0.28f}, 4.0f},
    {92_deg, 12_deg, {0.16f, 0.45f}, 0.9f},
    {40_deg, 82_deg, {0.45f, 0.30f}, 1.0f},
    {165_deg, 32_deg, {0.30f, 0.22f}, 3.6f},
    {-98_deg, 14_deg, {0.11f, 0.50f}, 2.8f},
    {-150_deg, 13_deg, {0.42f, 0.20f}, 0.55f},  // A lit backdrop, for glossy tops to mirror.
}};

float softbox_radiance(const Softbox& box, const Vec3& direction) {
  const Quat turn = look_at(DVec3(0), direction_at(box.azimuth, box.elevation)).rotation;
  const Vec3 local = glm::inverse(turn) * direction;
  if (local.z >= 0) return 0;
  const Vec2 inside = box.half_size - glm::abs(Vec2(local) / local.z);
  const Vec2 edge = glm::smoothstep(-0.04f, 0.04f, inside);
  return box.radiance * edge.x * edge.y;
}

/// No direction is black, so bare metal always has something to show. The floor is lighter than the
/// foot of the walls, which draws a horizon on curved metal, and it varies round the room, so that
/// the flat faces of a metal box differ.
float room_radiance(const Vec3& direction) {
  const float walls = 0.20f + 0.32f * glm::smoothstep(0.0f, 0.8f, direction.y);
  const float floor = 0.34f + 0.10f * direction.z - 0.10f * direction.x + 0.12f * direction.y;
  return glm::mix(floor, walls, glm::smoothstep(-0.10f, 0.0f, direction.y));
}

HdrImage studio_panorama() {
  HdrImage panorama{studio_size, std::vector<Color>(studio_size.area())};
  for (int y = 0; y < studio_size.height; ++y) {
    for (int x = 0; x < studio_size.width; ++x) {
      const Vec2 point = (Vec2(x, y) + 0.5f) / Vec2(studio_size.width, studio_size.height);
      const Vec3 direction = panorama_direction(point.x, point.y);
      float radiance = room_radiance(direction);
      for (const Softbox& box : softboxes) radiance += softbox_radiance(box, direction);
      panorama.at(x, y) = {radiance, radiance, radiance};
    }
  }
  return panorama;
}

/// The BRDF half of Karis's split sum, with height-correlated masking. Half vectors are drawn from
/// the visible normals (Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps",
/// 2023), which keeps every weight under 1, at grazing angles too.
glm::dvec2 reflectance(double view_cosine, double roughness) {
  constexpr int samples = 1024;
  const double alpha = roughness * roughness;
  const DVec3 stretch(alpha, alpha, 1);
  const DVec3 view(std::sqrt(1 - view_cosine * view_cosine), 0, view_cosine);
  const DVec3 stretched_view = glm::normalize(view * stretch);
  const auto masking = [&](double cosine) {
    return std::sqrt(1 + alpha * alpha * (1 / (cosine * cosine) - 1));
  };

  glm::dvec2 sum(0);
  for (int i = 0; i < samples; ++i) {
    const double height = std::lerp(-stretched_view.z, 1.0, (i + 0.5) / samples);
    const double turn = 2 * pi * std::numbers::phi * i;
    const double ring = std::sqrt(1 - height * height);
    const DVec3 on_cap(ring * std::cos(turn), ring * std::sin(turn), height);
    const DVec3 half = glm::normalize((on_cap + stretched_view) * stretch);
    const DVec3 light = glm::reflect(-view, half);
    if (light.z <= 0) continue;
    const double weight = (1 + masking(view.z)) / (masking(view.z) + masking(light.z));
    const double fresnel = std::pow(1 - std::min(glm::dot(view, half), 1.0), 5);
    sum += weight * glm::dvec2(1 - fresnel, fresnel);
  }
  return sum / double{samples};
}

/// The sheen of `src/render/cpu/shade/layered_light.cpp`, over a grid that is finest near the
/// horizon.
glm::dvec2 sheen_albedo(double view_cosine, double roughness) {
  constexpr int steps = 48;
  const double exponent = 1 / std::pow(std::max(roughness, 0.05), 2);
  const DVec3 view(std::sqrt(1 - view_cosine * view_cosine), 0, view_cosine);
  double sum = 0;
  for (int ring = 0; ring < steps; ++ring) {
    const double root = (ring + 0.5) / steps;
    const double cosine = root * root;
    const double masking = std::min(0.25 / (cosine + view_cosine - cosine * view_cosine), 1.0);
    for (int step = 0; step < steps; ++step) {
      const DVec3 light =
          direction_at(radians(pi * (step + 0.5) / steps), radians(std::asin(cosine)));
      const double height = glm::normalize(view + DVec3(light.z, light.x, light.y)).z;
      sum += (2 + exponent) * std::pow(1 - height * height, exponent / 2) * masking * cosine * 2 *
             root;
    }
  }
  return {std::min(sum / (steps * steps), 1.0), 0};
}

std::vector<std::uint32_t> table_of(glm::dvec2 (*function)(double view_cosine, double roughness)) {
  constexpr double last = reflectance_side - 1;
  std::vector<std::uint32_t> entries;
  for (int y = 0; y < reflectance_side; ++y) {
    for (int x = 0; x < reflectance_side; ++x) {
      const glm::uvec2 pair(glm::round(65535.0 * function(std::max(x / last, 1e-3), y / last)));
      entries.push_back(pair.x | pair.y << 16);
    }
  }
  return entries;
}

std::string definition(std::string_view function, std::span<const std::uint32_t> values) {
  std::string text = fmt::format(
      "std::span<const std::uint32_t> spinney::baked::{}() {{\n"
      "  static const std::uint32_t values[] = {{",
      function);
  for (std::size_t i = 0; i < values.size(); ++i) {
    text += fmt::format("{}{}u,", i % 8 == 0 ? "\n" : "", values[i]);
  }
  return text + "};\n  return values;\n}\n";
}

void bake(const std::filesystem::path& path) {
  const Environment studio(studio_panorama());
  const std::string source = "#include \"assets/baked/tables.hpp\"\n" +
                             definition("studio_texels", CookedEnvironment::of(studio)->texels) +
                             definition("reflectance_table", table_of(reflectance)) +
                             definition("sheen_table", table_of(sheen_albedo));
  write_files(std::array{FileToWrite{path, as_bytes(source)}});
}

}  // namespace
}  // namespace spinney::baked

int main(int count, char** arguments) {
  try {
    if (count != 2) spinney::fail("usage: spinney_bake OUTPUT.cpp");
    spinney::baked::bake(arguments[1]);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
