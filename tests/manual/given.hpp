#pragma once

#include <spinney/physics/physics.hpp>
#include <spinney/spinney.hpp>
#include <spinney/vulkan/vulkan.hpp>
#include <spinney/window/presenter.hpp>

#include <thread>

namespace fragment {

using namespace spinney;

/// What the manual's fragments take for granted.
struct Given {
  Assets assets;
  Scene scene;
  Engine engine;
  RenderOptions options;
  Frame frame;
  Entity ball;
  Entity crate;
  Entity torch;
  std::vector<Image> pictures;
  std::span<const std::byte> upload;
  SDL_Window* sdl_window = nullptr;
};

}  // namespace fragment
