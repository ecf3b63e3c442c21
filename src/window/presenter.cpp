#include "spinney/window/presenter.hpp"

#include <SDL2/SDL.h>

#include "core/fail.hpp"
#include "core/limits.hpp"

namespace spinney {
namespace {

using SdlTexture = std::unique_ptr<SDL_Texture, decltype(&SDL_DestroyTexture)>;

void require(bool has_worked) {
  if (!has_worked) fail(ErrorKind::device, "Presenter: {}", SDL_GetError());
}

}  // namespace

struct WindowLayer {
  /// Without a place, over the whole window.
  void draw(SDL_Renderer* renderer, const Image& picture, const SDL_Rect* place) {
    with_place("Presenter", [&] { limits::check_picture(picture.size, picture.pixels.size()); });
    if (!texture || size != picture.size) {
      size = picture.size;
      texture.reset(SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STREAMING,
                                      size.width, size.height));
      require(texture != nullptr);
      SDL_SetTextureBlendMode(texture.get(), SDL_BLENDMODE_BLEND);
      SDL_SetTextureScaleMode(texture.get(), SDL_ScaleModeLinear);
    }
    require(SDL_UpdateTexture(texture.get(), nullptr, picture.pixels.data(), 4 * size.width) == 0);
    require(SDL_RenderCopy(renderer, texture.get(), nullptr, place) == 0);
  }

  SdlTexture texture{nullptr, SDL_DestroyTexture};
  Size size;
};

struct Presenter::State {
  std::unique_ptr<SDL_Renderer, decltype(&SDL_DestroyRenderer)> renderer{nullptr,
                                                                         SDL_DestroyRenderer};
  WindowLayer picture;
  WindowLayer overlay;
};

Presenter::Presenter(SDL_Window* window) : state_(std::make_unique<State>()) {
  state_->renderer.reset(SDL_CreateRenderer(window, -1, SDL_RENDERER_PRESENTVSYNC));
  if (!state_->renderer) state_->renderer.reset(SDL_CreateRenderer(window, -1, 0));
  require(state_->renderer != nullptr);
}
Presenter::Presenter(Presenter&& other) noexcept = default;
Presenter& Presenter::operator=(Presenter&& other) noexcept = default;
Presenter::~Presenter() = default;

Size Presenter::size() const {
  Size size;
  require(SDL_GetRendererOutputSize(state_->renderer.get(), &size.width, &size.height) == 0);
  return size;
}

void Presenter::present(const Image& picture, const Image& overlay) {
  SDL_Renderer* renderer = state_->renderer.get();
  require(SDL_RenderClear(renderer) == 0);
  state_->picture.draw(renderer, picture, nullptr);
  const SDL_Rect corner = {0, 0, overlay.size.width, overlay.size.height};
  if (!overlay.pixels.empty()) state_->overlay.draw(renderer, overlay, &corner);
  SDL_RenderPresent(renderer);
}

}  // namespace spinney
