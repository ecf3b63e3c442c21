// The part of `Viewer` that answers keys and the pointer.

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "viewer/viewer.hpp"

namespace spinney::viewer {

glm::dvec2 Viewer::pixel_at(int x, int y) const {
  int height = 1;
  SDL_GetWindowSize(window_.get(), nullptr, &height);
  return (glm::dvec2(x, y) + 0.5) * (static_cast<double>(presenter_.size().height) / height) - 0.5;
}

void Viewer::handle(const SDL_Event& event) {
  switch (event.type) {
    case SDL_QUIT: leave_for({}); break;
    case SDL_DROPFILE: {
      const std::filesystem::path path = event.drop.file;
      SDL_free(event.drop.file);
      leave_for(path);
      break;
    }
    case SDL_WINDOWEVENT: has_changed_ |= event.window.event == SDL_WINDOWEVENT_SIZE_CHANGED; break;
    case SDL_KEYDOWN:
      if (event.key.repeat != 0) break;  // A key that is still held answers no question.
      held_keys_.set(event.key.keysym.scancode, (event.key.keysym.mod & KMOD_CTRL) == 0);
      leaving_for_ ? answer(event.key.keysym.sym) : press(event.key.keysym);
      break;
    case SDL_KEYUP: held_keys_.reset(event.key.keysym.scancode); break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP: press_button(event.button); break;
    case SDL_MOUSEMOTION: move_pointer(event.motion); break;
    case SDL_MOUSEWHEEL:
      if (document_->field() != nullptr) {
        speed_ = std::clamp(speed_ * std::pow(1.3, event.wheel.preciseY), 0.1, 1e5);
        message_ = fmt::format("{:.3g} m/s", speed_);
      } else {
        document_->rig().zoom(std::pow(0.87, event.wheel.preciseY));
        has_changed_ = true;
      }
      break;
    default: break;
  }
}

void Viewer::answer(SDL_Keycode key) {
  if (key != SDLK_y && key != SDLK_n && key != SDLK_ESCAPE) return;
  const std::filesystem::path next = std::exchange(leaving_for_, std::nullopt).value_or("");
  message_.clear();
  if (key == SDLK_y) say(document_->save());
  if (key != SDLK_ESCAPE) leave_for(next, false);
}

void Viewer::press(const SDL_Keysym& key) {
  switch (key.sym) {
    case SDLK_ESCAPE: leave_for({}); return;
    case SDLK_h: shows_keys_ = !shows_keys_; return;
    case SDLK_l: say(document_->render_line(look_arguments_)); return;
    case SDLK_p: say(document_->save_screenshot(engine_)); return;
    case SDLK_SPACE: say(document_->play_or_pause()); break;
    case SDLK_n: say(document_->choose_next_clip()); break;
    case SDLK_c: say(document_->choose_next_camera()); break;
    case SDLK_r: say(document_->choose_next_quality()); break;
    case SDLK_f: document_->reset_view(); break;
    case SDLK_x: document_->is_wireframe = !document_->is_wireframe; break;
    default:
      if (document_->field() != nullptr) press_for_world(key.sym, (key.mod & KMOD_CTRL) != 0);
      return;
  }
  has_changed_ = true;
}

void Viewer::press_for_world(SDL_Keycode key, bool has_control) {
  Field& field = *document_->field();
  Brush& brush = document_->brush;
  if (has_control && key == SDLK_s) say(document_->save());
  if (has_control && key == SDLK_z) {
    say(brush.undo(field) ? "undone" : "there is nothing to undo");
    has_changed_ = true;
  }
  if (has_control) return;
  const auto take_up = [&](Brush::Tool tool) {
    brush.tool = brush.tool == tool ? Brush::Tool::none : tool;
  };
  const auto scale_amount = [&](double factor) {
    if (brush.is_for_ground()) {
      brush.strength = std::clamp(brush.strength * factor, 1.0 / 32, 1.0);
    } else {
      brush.density = std::clamp(brush.density * factor, 0.05 / 64, 0.05 * 256);
    }
  };
  const bool has_types = field.type_count() > 0;
  switch (key) {
    case SDLK_b:
    case SDLK_v:
      if (has_types) take_up(key == SDLK_b ? Brush::Tool::paint : Brush::Tool::erase);
      break;
    case SDLK_g: take_up(Brush::Tool::paint_ground); break;
    case SDLK_u: take_up(Brush::Tool::unpaint_ground); break;
    case SDLK_t:
      if (brush.is_for_ground()) {
        brush.layer = (brush.layer + 1) % field.layers().size();
      } else if (has_types) {
        brush.type = (brush.type + 1) % field.type_count();
      }
      break;
    case SDLK_LEFTBRACKET: brush.radius = std::max(brush.radius / 2, 25_cm); break;
    case SDLK_RIGHTBRACKET: brush.radius = std::min(brush.radius * 2, 128_m); break;
    case SDLK_MINUS: scale_amount(0.5); break;
    case SDLK_EQUALS: scale_amount(2); break;
    default: break;
  }
}

void Viewer::press_button(const SDL_MouseButtonEvent& event) {
  constexpr double longest_click = 4;
  if (event.button != SDL_BUTTON_LEFT || leaving_for_) return;
  const bool is_brushing = document_->brush.tool != Brush::Tool::none;
  if (event.state == SDL_PRESSED) {
    drag_length_ = 0;
    document_->brush.begin_stroke();
    if (is_brushing) has_changed_ |= document_->dab_at(pixel_at(event.x, event.y));
  } else if (!is_brushing && drag_length_ <= longest_click) {
    say(document_->name_what_is_at(pixel_at(event.x, event.y)));
  }
}

void Viewer::move_pointer(const SDL_MouseMotionEvent& event) {
  if (event.state == 0 || leaving_for_) return;
  const bool is_left = (event.state & SDL_BUTTON_LMASK) != 0;
  if (is_left && document_->brush.tool != Brush::Tool::none) {
    has_changed_ |= document_->dab_at(pixel_at(event.x, event.y));
    return;
  }
  drag_length_ += std::hypot(event.xrel, event.yrel);
  const glm::dvec2 drag = (pixel_at(event.xrel, event.yrel) - pixel_at(0, 0)) /
                          static_cast<double>(presenter_.size().height);
  if (document_->field() != nullptr) {
    document_->rig().look_round(drag);
  } else if (is_left) {
    document_->rig().orbit(drag);
  } else {
    document_->rig().pan(drag);
  }
  has_changed_ = true;
}

void Viewer::fly(double seconds) {
  if (document_->field() == nullptr || leaving_for_) return;
  const auto along = [&](SDL_Scancode forth, SDL_Scancode back) {
    return (held_keys_.test(forth) ? 1 : 0) - (held_keys_.test(back) ? 1 : 0);
  };
  const DVec3 way(along(SDL_SCANCODE_D, SDL_SCANCODE_A), along(SDL_SCANCODE_E, SDL_SCANCODE_Q),
                  along(SDL_SCANCODE_W, SDL_SCANCODE_S));
  if (way == DVec3(0)) return;
  document_->rig().fly(way * speed_ * seconds);
  has_changed_ = true;
}

}  // namespace spinney::viewer
