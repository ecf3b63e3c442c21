#pragma once

#include <cstdint>

// What the process may use, which in a container is less than the machine has. Defaults for
// threads, jobs and memory come from these.

namespace spinney {

/// The CPUs that it may run on, or its cgroup's quota rounded up if that is less.
[[nodiscard]] int usable_cpus();

/// In bytes: the machine's memory, or its cgroup's limit if that is less.
[[nodiscard]] std::uint64_t usable_memory();

/// The most that options may ask for.
namespace limits {

/// The longest side of a texture or a rendered picture: what GPUs offer, and the rasterizer's
/// guard band.
inline constexpr int picture_side = 16384;

/// Of JSON, XML and FBX, which are walked by recursion.
inline constexpr int nesting = 4096;

inline constexpr int threads = 1024;

}  // namespace limits

}  // namespace spinney
