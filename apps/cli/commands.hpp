#pragma once

#include "subject.hpp"

namespace spinney::cli {

void run_render(const Request& request, Subject& subject);
void run_info(const Request& request, const Subject& subject, const Model& model);
void run_cache(const Request& request);
void run_bench(const Request& request, Subject& subject);

}  // namespace spinney::cli
