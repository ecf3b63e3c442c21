#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

#include "core/bytes.hpp"

namespace spinney {

/// Owns an open file, or a negative number if opening failed.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(); }

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] bool is_open() const { return number_ >= 0; }

  /// False if that fails, with the reason in `errno`.
  [[nodiscard]] bool write_all(Bytes bytes) const {
    while (!bytes.empty()) {
      const ssize_t count = ::write(number_, bytes.data(), bytes.size());
      if (count < 0 && errno != EINTR) return false;
      if (count > 0) bytes = bytes.subspan(static_cast<std::size_t>(count));
    }
    return true;
  }

  /// Waits until it is on disk, where the file system can tell. False if that fails.
  [[nodiscard]] bool flush() const { return ::fsync(number_) == 0 || errno == EINVAL; }

  [[nodiscard]] int release() { return std::exchange(number_, -1); }
  void reset(int number) {
    close();
    number_ = number;
  }

  /// False if the system reports, this late, that a write failed.
  bool close() { return !is_open() || ::close(std::exchange(number_, -1)) == 0; }

 private:
  int number_;
};

/// Why the last system call failed.
[[nodiscard]] inline std::string system_reason() { return std::generic_category().message(errno); }

}  // namespace spinney
