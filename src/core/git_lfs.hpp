#pragma once

#include "core/fail.hpp"

namespace spinney {

/// `wanted` is what the file should have been, such as "a model".
inline void refuse_lfs_pointer(std::string_view text, std::string_view wanted) {
  if (text.starts_with("version https://git-lfs")) {
    fail("this is not {}: it is a Git LFS pointer (\"git lfs pull\" fetches the real file)",
         wanted);
  }
}

}  // namespace spinney
