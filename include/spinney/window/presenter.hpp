#pragma once

#include <memory>

#include "spinney/core/image.hpp"

struct SDL_Window;

// Link spinney::window for this.

namespace spinney {

/// Shows either renderer's pictures in an SDL2 window of yours, which must outlive it. Use it on
/// the thread that made the window. It throws with SDL's reason if that fails.
class Presenter {
 public:
  explicit Presenter(SDL_Window* window);
  Presenter(Presenter&& other) noexcept;  ///< `other` can then only be assigned to or destroyed.
  Presenter& operator=(Presenter&& other) noexcept;
  ~Presenter();

  /// In pixels, which on a dense display are more than the window's own units.
  [[nodiscard]] Size size() const;

  /// The picture is stretched over the window, and is laid over black. `overlay` goes on top, pixel
  /// for pixel from the top left. It waits for the display's refresh where SDL can.
  void present(const Image& picture, const Image& overlay = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace spinney
