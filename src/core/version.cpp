#include "spinney/core/version.hpp"

namespace spinney {

std::string_view version() { return SPINNEY_VERSION; }

}  // namespace spinney
