#pragma once

#include <stdexcept>

namespace spinney {

/// What the library throws. For bad input, `what()` names the file, the place and the cause; for
/// misuse, the function and the value. It is always one line.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace spinney
