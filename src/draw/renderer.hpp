#pragma once

#include "draw/draw_list.hpp"

namespace spinney {

class Renderer {
 public:
  Renderer() = default;
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  virtual ~Renderer() = default;

  /// Draws the passes in order. On return, every pixel of every target has been written.
  virtual void draw(const DrawList& list) = 0;
};

}  // namespace spinney
