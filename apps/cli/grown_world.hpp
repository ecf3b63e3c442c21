#pragma once

#include "request.hpp"

// A recipe can grow its world again, but not what was done to it afterwards. So the manifest of a
// world that is fresh from a recipe ends in a comment with its checksum, which any edit spoils.

namespace spinney::cli {

/// Throws if the request's folder holds any other world, unless that is to be replaced.
void check_holds_no_edits(const Request& request);
void save_grown_world(const Request& request, World& world);

}  // namespace spinney::cli
