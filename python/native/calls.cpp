#include "calls.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <map>
#include <spinney/vulkan/vulkan.hpp>
#include <thread>

namespace spinney::python {
namespace {

// The GIL guards these.
int released_calls = 0;
int gil_keepers = 0;  ///< While a fork or the interpreter's end is near, calls keep the GIL.
thread_local int own_released_calls = 0;  ///< Those that have called back into Python.

using EnginePool = std::multimap<BorrowedEngine::Kind, std::unique_ptr<Engine>>;
/// Never destroyed, since its threads and drivers may be gone by then.
EnginePool* idle_engines = nullptr;

class Released {
 public:
  Released() {
    ++released_calls;
    ++own_released_calls;
    state_ = PyEval_SaveThread();
  }
  Released(const Released&) = delete;
  Released& operator=(const Released&) = delete;
  ~Released() {
    PyEval_RestoreThread(state_);
    --released_calls;
    --own_released_calls;
  }

 private:
  PyThreadState* state_;
};

/// A fork would copy their locks, and a thread that asks for the GIL of an interpreter that has
/// ended takes the process down.
void wait_for_released_calls() {
  ++gil_keepers;
  while (released_calls > own_released_calls) {
    const py::gil_scoped_release released;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

std::atomic<Progress*> main_threads_progress = nullptr;
std::atomic<void (*)(int)> pythons_handler = nullptr;

void cancel_and_tell_python(int number) {
  if (Progress* progress = main_threads_progress) progress->cancel();
  pythons_handler.load()(number);
}

/// Python's handler only leaves a note for its next instruction, so ours goes in front of it.
class Interruptible {
 public:
  explicit Interruptible(Progress& progress) {
    if (::gettid() != ::getpid()) return;
    ::sigaction(SIGINT, nullptr, &before_);
    is_active_ = (before_.sa_flags & SA_SIGINFO) == 0 && before_.sa_handler != SIG_DFL &&
                 before_.sa_handler != SIG_IGN;
    if (!is_active_) return;
    if (before_.sa_handler != cancel_and_tell_python) pythons_handler = before_.sa_handler;
    outer_ = main_threads_progress.exchange(&progress);
    struct sigaction ours = before_;
    ours.sa_handler = cancel_and_tell_python;
    ::sigaction(SIGINT, &ours, nullptr);
  }
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
  ~Interruptible() {
    if (!is_active_) return;
    ::sigaction(SIGINT, &before_, nullptr);
    main_threads_progress = outer_;
  }

 private:
  struct sigaction before_{};
  bool is_active_ = false;
  Progress* outer_ = nullptr;
};

void raise_in_python(const Error& error) {
  const py::str message = to_text(error.what());
  if (error.kind() == ErrorKind::misuse) return PyErr_SetObject(PyExc_ValueError, message.ptr());
  if (error.kind() == ErrorKind::missing_file) {
    return PyErr_SetObject(PyExc_FileNotFoundError, message.ptr());
  }
  PyErr_SetObject(py::module_::import("spinney._native").attr("Error").ptr(), message.ptr());
}

}  // namespace

void TicketLock::lock() {
  // The queue must empty before a fork, so nobody joins it.
  while (gil_keepers > 0 && serving_ != next_) {
    const Released released;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  const std::uint64_t ticket = next_++;
  if (serving_ == ticket) return;
  const Released released;
  for (std::uint64_t now = serving_; now != ticket; now = serving_) serving_.wait(now);
}

void TicketLock::unlock() {
  if (++serving_ != next_) serving_.notify_all();
}

void run_released(const std::function<void(Progress&)>& work, TicketLock* lock) {
  for (;;) {
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    Progress progress;
    try {
      const Interruptible interruptible(progress);
      const std::unique_lock turn =
          lock != nullptr ? std::unique_lock(*lock) : std::unique_lock<TicketLock>();
      std::optional<Released> released;
      if (gil_keepers == 0) released.emplace();
      work(progress);
      return;
    } catch (const Error&) {
      if (!progress.is_cancelled()) throw;
    }
  }
}

void call_back(const std::function<void()>& call, TicketLock& lock) {
  const py::gil_scoped_acquire acquired;
  lock.unlock();
  try {
    call();
  } catch (...) {
    lock.lock();
    throw;
  }
  lock.lock();
}

BorrowedEngine::BorrowedEngine(Kind kind) : kind_(std::move(kind)) {
  if (auto idle = idle_engines->extract(kind_)) engine_ = std::move(idle.mapped());
}

BorrowedEngine::~BorrowedEngine() {
  if (engine_) idle_engines->emplace(kind_, std::move(engine_));
}

Engine& BorrowedEngine::get() {
  if (engine_) return *engine_;
  const auto& [threads, device] = kind_;
  VulkanOptions vulkan;
  if (device && !device->empty()) vulkan.device = *device;
  engine_ =
      std::make_unique<Engine>(EngineOptions{threads, device ? vulkan_backend(vulkan) : Backend()});
  return *engine_;
}

py::str to_text(std::string_view bytes) {
  return py::reinterpret_steal<py::str>(
      PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "surrogateescape"));
}

py::list to_texts(std::span<const std::string> all) {
  py::list texts;
  for (const std::string& text : all) texts.append(to_text(text));
  return texts;
}

py::bytes to_bytes(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void bind_calls(py::module_& module) {
  idle_engines = new EnginePool();
  module.attr("Error") = py::reinterpret_steal<py::object>(PyErr_NewExceptionWithDoc(
      "spinney.Error", "A bad file, a limit that was reached, or a failure of the system.", nullptr,
      nullptr));
  // NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 wants it so.
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Error& error) {
      raise_in_python(error);
    }
  });

  const auto in_child = [] {
    --gil_keepers;
    idle_engines = new EnginePool();  // A driver does not survive a fork.
  };
  py::module_::import("os").attr("register_at_fork")(
      py::arg("before") = py::cpp_function(wait_for_released_calls),
      py::arg("after_in_parent") = py::cpp_function([] { --gil_keepers; }),
      py::arg("after_in_child") = py::cpp_function(in_child));
  py::module_::import("atexit").attr("register")(py::cpp_function(wait_for_released_calls));
  module.def("end_with_parent", [] { ::prctl(PR_SET_PDEATHSIG, SIGKILL); });
  module.def("usable_cpus", usable_cpus);
}

}  // namespace spinney::python
