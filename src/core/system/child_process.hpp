#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <vector>

#include "core/system/descriptor.hpp"

namespace spinney {

/// For a child to call: it is killed when its parent ends, and leaves no core file if it crashes.
void leave_nothing_behind();

[[nodiscard]] double resident_bytes_of(pid_t process);

/// Kills it, and returns its status. The signal changes nothing for one that is already ending.
int stop_child(pid_t child);

/// Appends what one read gives. False at the end of the pipe.
bool read_more(int pipe, std::string& text);

/// Throws with `errno`'s reason unless a call that serves a child process has succeeded.
void check_call(bool has_succeeded);

/// A descriptor for a file with no name, to hand to a child.
[[nodiscard]] int make_memory_file(Bytes content);

/// A fresh program, since a fork of one that has threads may hold their locks. It shares standard
/// input, its output goes nowhere unless it is given a descriptor for that, and it is killed when
/// this is destroyed.
class ChildProcess {
 public:
  /// Runs `program`, or if that is empty the executable `built_in`, from memory. It gets the
  /// descriptors under numbers that count up from `first_descriptor`, and inherits only those
  /// below. `role` is for messages.
  ChildProcess(std::string_view role, const std::filesystem::path& program, Bytes built_in,
               std::vector<std::string> arguments, std::vector<int> descriptors,
               int first_descriptor);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess() { stop(); }

  [[nodiscard]] double resident_bytes() const { return resident_bytes_of(id_); }

  // These return its status. The first lets it end by itself.
  int wait();
  int stop() { return id_ == 0 ? 0 : stop_child(std::exchange(id_, 0)); }

 private:
  pid_t id_ = 0;
};

}  // namespace spinney
