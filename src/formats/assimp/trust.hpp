#pragma once

#include <array>

#include "core/fail.hpp"

namespace spinney::assimp {

/// Throws unless the installed version is the one that we were built for, and is not too new.
/// Assimp changes its structs under one soname, even in a patch: 5.4.3 lengthened its keys.
inline void check_trusted(std::string_view built_for, const std::array<unsigned, 3>& installed) {
  constexpr unsigned newest_known = 6;
  const std::string name = fmt::format("{}.{}.{}", installed[0], installed[1], installed[2]);
  if (name != built_for) {
    fail(ErrorKind::system,
         "Spinney was built for Assimp {}, but {} is installed: build it again to read this format",
         built_for, name);
  }
  if (installed[0] > newest_known) {
    fail(ErrorKind::system, "this format needs Assimp 5.2 to {}, but {} is installed", newest_known,
         name);
  }
}

}  // namespace spinney::assimp
