#include "viewer/viewer.hpp"

#include <fmt/core.h>

#include <future>
#include <utility>

namespace spinney::viewer {
namespace {

constexpr const char* model_keys = R"(Drag: orbit.  Right drag: pan.  Wheel: zoom.  Click: name
Space: play or pause.  N: next clip)";

constexpr const char* world_keys = R"(Drag: look.  W A S D Q E: fly.  Wheel: speed.  Click: name
B: paint.  V: erase.  T: type.  [ ]: radius.  - =: density.  Space: play
G: paint ground.  U: unpaint it.  Ctrl+Z: undo.  Ctrl+S: save)";

constexpr const char* common_keys = R"(C: next camera.  F: first view.  X: wireframe.  R: quality
P: screenshot.  L: print the render line.  H: keys.  Esc: quit)";

struct Stopwatch {
  Uint64 start = SDL_GetPerformanceCounter();

  [[nodiscard]] double milliseconds() const {
    return 1e3 * static_cast<double>(SDL_GetPerformanceCounter() - start) /
           static_cast<double>(SDL_GetPerformanceFrequency());
  }
};

// SDL_WaitEvent wakes itself with a message to the window, over a second X connection. If the
// window has closed by the time that this arrives, Xlib ends the program.
bool has_event() {
  SDL_PumpEvents();
  return SDL_HasEvents(SDL_FIRSTEVENT, SDL_POLLSENTINEL - 1) == SDL_TRUE;
}

/// Whether it is more than a pointer that passes by, a key that is let go or news of the window.
bool is_urgent(const SDL_Event& event) {
  if (event.type == SDL_WINDOWEVENT) return event.window.event == SDL_WINDOWEVENT_SIZE_CHANGED;
  if (event.type == SDL_MOUSEMOTION) return event.motion.state != 0;
  return event.type == SDL_KEYDOWN || event.type == SDL_MOUSEBUTTONDOWN ||
         event.type == SDL_MOUSEBUTTONUP || event.type == SDL_MOUSEWHEEL ||
         event.type == SDL_DROPFILE || event.type == SDL_QUIT;
}

std::string work_of(const Brush& brush, const Field& field) {
  if (brush.tool == Brush::Tool::erase) return "erases";
  if (brush.tool == Brush::Tool::paint) {
    return fmt::format("paints {}, {:.3g} a square metre,", one_line(field.type(brush.type).name),
                       brush.density);
  }
  const std::string strength = fmt::format("strength {:.3g},", brush.strength);
  if (brush.tool == Brush::Tool::unpaint_ground) return "unpaints the ground, " + strength;
  const std::string& name = field.layers()[brush.layer].name;
  return fmt::format("paints layer {}, {}",
                     name.empty() ? std::to_string(brush.layer) : one_line(name), strength);
}

SDL_Window* open_window(const RenderJob& job) {
  const Size size = job.size.value_or(Size{1280, 720});
  SDL_Window* window = SDL_CreateWindow(
      (job.model.string() + " - Spinney").c_str(), SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED,
      size.width, size.height, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
  if (window == nullptr) {
    throw Error(fmt::format("a window cannot be opened: {}", SDL_GetError()), ErrorKind::device);
  }
  return window;
}

}  // namespace

Viewer::Viewer(const RenderJob& job, std::vector<std::string> look_arguments)
    : job_(job),
      look_arguments_(std::move(look_arguments)),
      engine_(make_engine(job, app::make_context())),
      document_(std::make_unique<Document>(job, engine_)),
      window_(open_window(job), SDL_DestroyWindow),
      presenter_(window_.get()) {}

void Viewer::say(const std::string& line) {
  message_ = line;
  app::print(one_line(line) + '\n');
}

void Viewer::attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& error) {
    if (std::exchange(message_, error.what()) != error.what()) app::complain(message_);
  }
}

void Viewer::leave_for(const std::filesystem::path& next, bool asks) {
  if (asks && document_->brush.has_unsaved_edits()) {
    leaving_for_ = next;
    say("There are unsaved edits.  Save them?  Y: yes.  N: no.  Esc: stay");
    return;
  }
  is_open_ = !next.empty();
  if (!is_open_) return;
  RenderJob job = job_;
  job.model = next;
  job.camera = {};
  job.motion = {};
  job.size = presenter_.size();
  document_ = std::make_unique<Document>(job, engine_);
  SDL_SetWindowTitle(window_.get(), (next.string() + " - Spinney").c_str());
  has_changed_ = true;
  say("opened " + next.string());
}

std::string Viewer::panel_text(Size size) {
  Field* field = document_->field();
  std::string text = fmt::format("{}, {}x{}, {:.0f} ms.  {}", job_.vulkan ? "Vulkan" : "CPU",
                                 size.width, size.height, frame_ms_, document_->counts());
  if (const std::string refinement = document_->refinement(); !refinement.empty()) {
    text += ".  Quality " + refinement;
  }
  if (const Brush& brush = document_->brush; brush.tool != Brush::Tool::none) {
    text += fmt::format("\nDrag {} within {:.3g} m; right drag looks", work_of(brush, *field),
                        brush.radius.in_meters());
  }
  if (shows_keys_) {
    text += fmt::format("\n{}\n{}", field != nullptr ? world_keys : model_keys, common_keys);
  }
  return message_.empty() ? text : text + '\n' + one_line(app::with_flags(message_));
}

Image Viewer::caption_for(const Image& picture) {
  return draw_caption(panel_text(picture.size), std::min(1 + presenter_.size().width / 1100, 8));
}

const Image& Viewer::draw(Duration elapsed, bool is_moving) {
  const Stopwatch stopwatch;
  const Pacer::Quality quality = is_moving ? pacer_.while_moving() : Pacer::whole;
  const Size whole = presenter_.size();
  const Size size = {std::max(whole.width / quality.divisor, 1),
                     std::max(whole.height / quality.divisor, 1)};
  const int samples = quality.has_samples ? document_->samples() : 1;
  std::swap(targets_[0], targets_[1]);
  if (targets_[0].size() != size || targets_[0].samples() != samples) {
    targets_[0] = RenderTarget(size, samples);
  }
  const bool lags = is_moving && is_rough_ && job_.vulkan;
  is_rough_ = is_moving;
  has_failed_to_refine_ = false;
  document_->draw(engine_, targets_[0], elapsed, quality.has_shadows, !is_moving);
  const Image& picture = targets_[lags ? 1 : 0].picture();
  frame_ms_ = stopwatch.milliseconds();
  if (is_moving) pacer_.note_time(frame_ms_);
  return picture;
}

// On another thread, since only this one may ask for events.
void Viewer::refine(Image& picture) {
  const Image caption = caption_for(picture);
  Progress progress;
  Image traced;
  std::future<void> work =
      std::async(std::launch::async, [&] { document_->refine(engine_, progress, traced); });
  while (work.wait_for(std::chrono::milliseconds(8)) != std::future_status::ready) {
    for (SDL_Event event; !progress.is_cancelled() && has_event();) {
      SDL_PeepEvents(&event, 1, SDL_PEEKEVENT, SDL_FIRSTEVENT, SDL_POLLSENTINEL - 1);
      if (is_urgent(event)) {
        progress.cancel();
        break;
      }
      SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_POLLSENTINEL - 1);
      if (event.type == SDL_KEYUP) handle(event);
      if (event.type == SDL_WINDOWEVENT) presenter_.present(picture, caption);
    }
  }
  try {
    work.get();
    picture = std::move(traced);
  } catch (const std::exception&) {
    has_failed_to_refine_ = !progress.is_cancelled();
    if (has_failed_to_refine_) throw;
  }
}

void Viewer::run() {
  constexpr double rest_ms = 150;
  constexpr Uint32 poll_ms = 8;
  bool is_moving = true;
  Image last_picture = {{1, 1}, {Pixel{0, 0, 0, 255}}};
  for (Stopwatch since_frame, since_motion; is_open_;) {
    SDL_Event event;
    const bool is_idle = !is_moving;
    const auto can_refine = [&] {
      return !is_rough_ && !has_failed_to_refine_ && document_->can_refine();
    };
    while (is_idle && !has_event() && !can_refine() &&
           !(is_rough_ && since_motion.milliseconds() >= rest_ms)) {
      SDL_Delay(poll_ms);
    }
    const double passed = std::exchange(since_frame, {}).milliseconds() / 1000;
    const Size size = presenter_.size();
    document_->resize(size);
    while (SDL_PollEvent(&event) != 0) attempt([&] { handle(event); });
    if (!is_open_) return;
    const double step = is_idle ? 1.0 / 60 : std::min(passed, 0.25);
    // Whatever fails here, the window stays, so that edits can still be saved.
    attempt([&] {
      fly(step);
      is_moving = std::exchange(has_changed_, false) || document_->is_playing();
      if (!is_moving && can_refine()) return refine(last_picture);
      if (!is_moving && !(is_rough_ && since_motion.milliseconds() >= rest_ms)) return;
      last_picture = draw(seconds(step), is_moving);
      since_motion = {};
    });
    attempt([&] { presenter_.present(last_picture, caption_for(last_picture)); });
  }
}

}  // namespace spinney::viewer
