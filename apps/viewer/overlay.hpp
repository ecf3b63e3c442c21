#pragma once

#include <spinney/spinney.hpp>
#include <string>

namespace spinney::viewer {

/// Lines of white text on a dark panel, each of its pixels `scale` wide. What is not ASCII shows as
/// ?.
[[nodiscard]] Image draw_panel(const std::string& text, int scale);

}  // namespace spinney::viewer
