#include "progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <utility>

namespace spinney::cli {

void ProgressBar::wipe() {
  if (std::exchange(is_shown_, false)) std::fputs("\r\x1b[K", stderr);
}

void ProgressBar::show(std::size_t done, std::size_t steps) {
  constexpr std::size_t width = 30;
  if (steps <= 1 || ::isatty(STDERR_FILENO) == 0) return;
  std::string line =
      fmt::format("[{:<{}}] {}/{}", std::string(done * width / steps, '='), width, done, steps);
  if (done == 0) {
    start_ = std::chrono::steady_clock::now();
  } else {
    const std::chrono::duration<double> each = (std::chrono::steady_clock::now() - start_) / done;
    line += fmt::format(", {} s left", std::ceil(each.count() * static_cast<double>(steps - done)));
  }
  wipe();
  std::fputs(line.c_str(), stderr);
  is_shown_ = true;
}

}  // namespace spinney::cli
