#pragma once

#include <pybind11/pybind11.h>

#include <atomic>
#include <functional>
#include <mutex>
#include <spinney/spinney.hpp>

// How the library is called from Python: with the GIL released, open to Ctrl-C, and never across a
// fork or the interpreter's end. All of these must be called with the GIL.

namespace spinney::python {

namespace py = pybind11;

/// Lets threads use one scene in the order that they came. Waiting releases the GIL.
class TicketLock {
 public:
  void lock();
  void unlock();

 private:
  std::uint64_t next_ = 0;
  std::atomic<std::uint64_t> serving_ = 0;
};

/// Runs `work` without the GIL, holding `lock` if there is one. Ctrl-C cancels the progress. If
/// Python's handler then raises nothing, the work is done again.
void run_released(const std::function<void(Progress&)>& work, TicketLock* lock = nullptr);

/// Likewise, for work that has a result.
template <class Work>
auto result_of_released(const Work& work, TicketLock* lock = nullptr) {
  std::optional<std::invoke_result_t<Work, Progress&>> result;
  run_released([&](Progress& progress) { result.emplace(work(progress)); }, lock);
  return std::move(*result);  // NOLINT(bugprone-unchecked-optional-access): it has been set.
}

/// For work of `run_released`, which has no GIL, to call Python. That may use the lock's scene.
void call_back(const std::function<void()>& call, TicketLock& lock);

/// An engine that no other call is using. It goes back to be used again.
class BorrowedEngine {
 public:
  /// Its threads, and any Vulkan device, which is the first if it has no name.
  using Kind = std::pair<int, std::optional<std::string>>;

  explicit BorrowedEngine(Kind kind = {});
  BorrowedEngine(const BorrowedEngine&) = delete;
  BorrowedEngine& operator=(const BorrowedEngine&) = delete;
  ~BorrowedEngine();

  /// It needs no GIL.
  [[nodiscard]] Engine& get();

 private:
  Kind kind_;
  std::unique_ptr<Engine> engine_;
};

/// Names from files may hold any bytes.
[[nodiscard]] py::str to_text(std::string_view bytes);
[[nodiscard]] py::list to_texts(std::span<const std::string> all);
[[nodiscard]] py::bytes to_bytes(std::span<const std::byte> bytes);

// Each adds one file's part of the module.
void bind_calls(py::module_& module);
void bind_assets(py::module_& module);
void bind_cameras(py::module_& module);
void bind_stage(py::module_& module);
void bind_animation(py::module_& module);
void bind_worlds(py::module_& module);
void bind_files(py::module_& module);

}  // namespace spinney::python
