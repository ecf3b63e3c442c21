#include "progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>

namespace spinney::cli {
namespace {

constexpr const char* wipe_line = "\r\x1b[K";

}  // namespace

ProgressBar::ProgressBar(std::size_t steps)
    : steps_(steps), is_shown_(steps > 1 && ::isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() { wipe(); }

void ProgressBar::wipe() const {
  if (is_shown_) std::fputs(wipe_line, stderr);
}

void ProgressBar::show(std::size_t done) const {
  constexpr std::size_t width = 30;
  if (!is_shown_) return;
  std::string line = fmt::format("{}[{:<{}}] {}/{}", wipe_line,
                                 std::string(done * width / steps_, '='), width, done, steps_);
  if (done > 0) {
    const double each = stopwatch_.milliseconds() / 1000 / static_cast<double>(done);
    line += fmt::format(", {} s left", std::ceil(each * static_cast<double>(steps_ - done)));
  }
  std::fputs(line.c_str(), stderr);
}

}  // namespace spinney::cli
