#pragma once

#include "subject.hpp"

namespace spinney::cli {

/// Gives `run` the request, and turns what it throws into a line and an exit status (program.cpp).
int run_program(int count, char** arguments, const std::function<int(const Request&)>& run);

/// With the renderer that is asked for (devices.cpp).
[[nodiscard]] Engine make_engine(const Request& request);

/// `prefix` is put before the name of each output, once that has its number. `inspect` sees each
/// picture, while the scene is posed for it.
void run_render(const Request& request, Engine& engine, Subject& subject,
                const std::string& prefix = {},
                const std::function<void(const Image&, const RenderOptions&)>& inspect = {});
/// False if any model failed.
[[nodiscard]] bool run_batch(Request request);
void run_convert(const Request& request, const Subject& subject);
void run_info(const Request& request, const Subject& subject);
void run_grow(const Request& request);
void run_devices(const Request& request);
void run_cache(const Request& request);
void run_bench(Request request, Engine& engine, Subject& subject);

}  // namespace spinney::cli
