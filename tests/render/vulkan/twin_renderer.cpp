#include "render/vulkan/twin_renderer.hpp"

#include "core/fail.hpp"
#include "render/list/rules.hpp"
#include "spinney/engine/render.hpp"

namespace spinney::test {
namespace {

Surfaces surfaces_from(Renderer& renderer, Pass pass) {
  const Size size = pass.target.size;
  Surfaces surfaces = {{size, std::vector<float>(size.area())},
                       {size, std::vector<std::uint32_t>(size.area())},
                       {size, std::vector<Vec3>(size.area())},
                       {}};
  pass.target = {.kind = Target::Kind::surfaces,
                 .size = size,
                 .row_length = static_cast<std::size_t>(size.width),
                 .surfaces = {surfaces.depth.pixels, surfaces.ids.pixels, surfaces.normals.pixels}};
  if (const std::shared_ptr<Fence> fence = renderer.draw({{&pass, 1}})) fence->wait();
  return surfaces;
}

void require_few(std::size_t count, Size size, double share, std::string_view what) {
  if (static_cast<double>(count) > share * static_cast<double>(size.area())) {
    fail("the renderers' {} differ in {} of {} pixels", what, count, size.area());
  }
}

glm::dvec4 weighted(Pixel pixel) {
  return {DVec3(pixel.red, pixel.green, pixel.blue) * (pixel.alpha / 255.0), pixel.alpha};
}

}  // namespace

void compare_pictures(const Target& expected, std::span<const Pixel> actual, double share,
                      double mean) {
  const auto largest = [](const glm::dvec4& gap) {
    return std::max({std::abs(gap.x), std::abs(gap.y), std::abs(gap.z), std::abs(gap.w)});
  };
  std::size_t far_off = 0;
  double shown = 0;
  glm::dvec4 sum(0);
  for (int y = 0; y < expected.size.height; ++y) {
    for (int x = 0; x < expected.size.width; ++x) {
      const Pixel first = expected.color[expected.index(x, y)];
      const glm::dvec4 gap = weighted(actual[expected.index(x, y)]) - weighted(first);
      if (largest(gap) > 8) {
        ++far_off;
      } else if (first.alpha > 0) {
        ++shown;
        sum += gap;
      }
    }
  }
  require_few(far_off, expected.size, share, "colours");
  if (largest(sum) > mean * shown) {
    fail("the renderers' colours differ by {:.2f} levels on average", largest(sum) / shown);
  }
}

void TwinRenderer::compare_surfaces(Pass pass) {
  if (pass.target.is_shaded()) {
    // A colour pass has no ids, so it is given some, and drawn as if all were solid.
    std::uint32_t id = 1;
    for (Placement& placement : pass.placements) {
      placement.first_id = id += 1u << 21;
      placement.last_numbered = (1u << 21) - 1;
    }
    for (PlantTypeDraw& type : pass.plant_types) type.fade = 0;
    std::ranges::copy(std::exchange(pass.batches[blended_phase], {}),
                      std::back_inserter(pass.batches[opaque_phase]));
    pass.look = {};
    pass.lights = {};
    pass.shadow_maps = {};
    pass.has_transmission = false;
  }
  const Surfaces expected = surfaces_from(cpu_, pass);
  const Surfaces actual = surfaces_from(gpu_, pass);
  // Orthographic depth starts at 0, where a share of it is finer than vertices are snapped.
  const auto snap =
      static_cast<float>(pass.view.is_orthographic ? 1 / (subpixels * pass.view.focal.x) : 0);
  std::size_t misplaced = 0;
  std::size_t turned = 0;
  for (std::size_t i = 0; i < expected.ids.pixels.size(); ++i) {
    if (actual.ids.pixels[i] != expected.ids.pixels[i] ||
        !(std::abs(actual.depth.pixels[i] - expected.depth.pixels[i]) <=
          std::max(1e-3f * expected.depth.pixels[i], snap))) {
      ++misplaced;
    } else if (!(glm::distance(actual.normals.pixels[i], expected.normals.pixels[i]) < 0.1f)) {
      ++turned;
    }
  }
  require_few(misplaced, pass.target.size, tolerance_.ids, "ids or depths");
  require_few(turned, pass.target.size, tolerance_.color, "normals");
}

void TwinRenderer::compare_colors(const DrawList& list) {
  std::vector<Pass> passes(list.passes.begin(), list.passes.end());
  const Target expected = passes.back().target;
  std::vector<Pixel> actual(expected.color.size());
  passes.back().target.color = actual;
  gpu_.draw({passes})->wait();
  cpu_.draw(list);
  const bool has_plants = !passes.back().plant_blocks.empty();
  compare_pictures(expected, actual, has_plants ? tolerance_.color_among_plants : tolerance_.color,
                   tolerance_.mean);
}

std::shared_ptr<Fence> TwinRenderer::draw(const DrawList& list) {
  compare_surfaces(list.passes.back());
  if (list.passes.back().target.color.empty()) return cpu_.draw(list);
  compare_colors(list);
  return nullptr;
}

}  // namespace spinney::test
