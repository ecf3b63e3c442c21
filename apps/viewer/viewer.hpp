#pragma once

#include <SDL2/SDL.h>

#include <bitset>
#include <spinney/window/presenter.hpp>

#include "viewer/document.hpp"
#include "viewer/pacer.hpp"

namespace spinney::viewer {

/// The window, and what its keys and pointer do.
class Viewer {
 public:
  /// SDL's video must have been started.
  Viewer(const RenderJob& job, std::vector<std::string> look_arguments);

  /// Until it is closed.
  void run();

 private:
  // (viewer_input.cpp)
  void handle(const SDL_Event& event);
  void press(const SDL_Keysym& key);
  void press_for_world(SDL_Keycode key, bool has_control);
  void answer(SDL_Keycode key);
  void press_button(const SDL_MouseButtonEvent& event);
  void move_pointer(const SDL_MouseMotionEvent& event);
  void fly(double seconds);
  [[nodiscard]] glm::dvec2 pixel_at(int x, int y) const;

  /// Opens another file, or with an empty name quits; but first asks about unsaved edits.
  void leave_for(const std::filesystem::path& next, bool asks = true);
  /// On the screen, and on standard output.
  void say(const std::string& line);
  /// An error then becomes a message.
  void attempt(const std::function<void()>& work);
  [[nodiscard]] const Image& draw(Duration elapsed, bool is_moving);
  /// Takes one step toward the traced picture, unless the user does something first.
  void refine(Image& picture);
  [[nodiscard]] std::string panel_text(Size size);
  [[nodiscard]] Image caption_for(const Image& picture);

  RenderJob job_;
  std::vector<std::string> look_arguments_;  ///< For the line that renders the view.
  Engine engine_;
  std::unique_ptr<Document> document_;
  std::unique_ptr<SDL_Window, decltype(&SDL_DestroyWindow)> window_;
  Presenter presenter_;
  /// In turn, so that one is shown while a GPU draws the other.
  std::array<RenderTarget, 2> targets_ = {RenderTarget({1, 1}), RenderTarget({1, 1})};
  Pacer pacer_;
  double frame_ms_ = 0;
  double speed_ = 15;  ///< Of flight, in metres a second.
  double drag_length_ = 0;
  /// Without those that went down with Ctrl, which is often let go before the S of Ctrl+S.
  std::bitset<SDL_NUM_SCANCODES> held_keys_;
  std::string message_;
  std::optional<std::filesystem::path> leaving_for_;  ///< While the question is open.
  bool has_changed_ = true;
  bool is_rough_ = false;              ///< What shows is to be drawn again at rest.
  bool has_failed_to_refine_ = false;  ///< It is not tried again until something moves.
  bool shows_keys_ = true;
  bool is_open_ = true;
};

}  // namespace spinney::viewer
