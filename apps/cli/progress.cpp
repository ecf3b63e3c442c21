#include "progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <condition_variable>
#include <cstdio>
#include <utility>

namespace spinney::cli {

void ProgressBar::wipe() {
  follower_ = {};
  if (std::exchange(is_shown_, false)) std::fputs("\r\x1b[K", stderr);
}

void ProgressBar::show(std::size_t done, std::size_t steps) {
  if (steps <= 1 || follower_.joinable() || ::isatty(STDERR_FILENO) == 0) return;
  if (done == 0) start_ = std::chrono::steady_clock::now();
  draw(static_cast<double>(done) / static_cast<double>(steps), fmt::format("{}/{}", done, steps));
}

void ProgressBar::follow(const Progress& progress) {
  if (::isatty(STDERR_FILENO) == 0) return;
  follower_ = std::jthread([this, &progress](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any never;
    start_ = std::chrono::steady_clock::now();
    while (!never.wait_for(lock, stop, std::chrono::milliseconds(500),
                           [&] { return stop.stop_requested(); })) {
      if (progress.share() == 0) start_ = std::chrono::steady_clock::now();  // It is still loading.
      draw(progress.share(), fmt::format("{:.0f}%", 100 * progress.share()));
    }
  });
}

void ProgressBar::draw(double share, std::string_view figure) {
  constexpr int width = 30;
  std::string line =
      fmt::format("\r\x1b[K[{:<{}}] {}", std::string(static_cast<std::size_t>(share * width), '='),
                  width, figure);
  if (share > 0) {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
    line += fmt::format(", {} s left", std::ceil(spent.count() * (1 - share) / share));
  }
  std::fputs(line.c_str(), stderr);
  is_shown_ = true;
}

}  // namespace spinney::cli
