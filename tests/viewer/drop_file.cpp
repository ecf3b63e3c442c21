// drop_file WINDOW URI: does what a file manager does when a file is dropped on an X11 window, by
// the XDND protocol. It is a program of its own, since Xlib's macros clash with our names.

#include <X11/Xlib.h>

#include <algorithm>
#include <array>
#include <string>

int main(int count, char** arguments) {
  Display* display = XOpenDisplay(nullptr);
  if (count != 3 || display == nullptr) return 1;
  const Window target = std::stoul(arguments[1]);
  const Window source =
      XCreateSimpleWindow(display, XDefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
  const auto atom = [&](const char* name) { return XInternAtom(display, name, False); };
  const auto send = [&](const char* name, const std::array<unsigned long, 5>& words) {
    XEvent event{};
    event.xclient = {ClientMessage, 0, True, display, target, atom(name), 32, {}};
    std::ranges::copy(words, event.xclient.data.l);
    XSendEvent(display, target, False, 0, &event);
  };
  constexpr unsigned long version = 5;
  XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
  send("XdndEnter", {source, version << 24, atom("text/uri-list")});
  send("XdndPosition", {source, 0, 0, CurrentTime, atom("XdndActionCopy")});
  send("XdndDrop", {source, 0, CurrentTime});

  XEvent event{};
  while (event.type != SelectionRequest) XNextEvent(display, &event);
  const XSelectionRequestEvent request = event.xselectionrequest;
  const std::string list = std::string(arguments[2]) + "\r\n";
  XChangeProperty(display, request.requestor, request.property, request.target, 8, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(list.data()),
                  static_cast<int>(list.size()));
  event.xselection = {SelectionNotify,
                      0,
                      True,
                      display,
                      request.requestor,
                      request.selection,
                      request.target,
                      request.property,
                      request.time};
  XSendEvent(display, request.requestor, False, 0, &event);
  // The window answers this one, so it must last until then.
  while (event.type != ClientMessage || event.xclient.message_type != atom("XdndFinished")) {
    XNextEvent(display, &event);
  }
  XCloseDisplay(display);
}
