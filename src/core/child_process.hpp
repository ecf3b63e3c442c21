#pragma once

#include <sys/types.h>

#include <cstdint>

namespace spinney {

/// For a child to call: it is killed when its parent ends, and leaves no core file if it crashes.
void leave_nothing_behind();

[[nodiscard]] std::uint64_t resident_bytes_of(pid_t process);

/// Kills it, and returns its status. The signal changes nothing for one that is already ending.
int stop_child(pid_t child);

}  // namespace spinney
