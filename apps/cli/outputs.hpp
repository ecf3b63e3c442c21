#pragma once

#include "subject.hpp"

namespace spinney::cli {

/// Writes the picture and whatever else the request asks for: all of the files, or none. `report`
/// goes to standard output.
void write_outputs(const Request& request, Engine& engine, Subject& subject,
                   const RenderOptions& options, const Image& picture,
                   std::string_view report = {});

}  // namespace spinney::cli
