// The private module under the package. It is thin, but safe whatever it is given.

#include "calls.hpp"

PYBIND11_MODULE(_native, module) {  // NOLINT(readability-identifier-naming)
  using namespace spinney::python;
  module.attr("version") = spinney::version();
  bind_calls(module);
  bind_assets(module);
  bind_cameras(module);
  bind_stage(module);
  bind_animation(module);
  bind_worlds(module);
  bind_files(module);
}
