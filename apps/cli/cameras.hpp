#pragma once

#include "subject.hpp"

namespace spinney::cli {

/// `center` is what `--eye` looks at without a `--target`.
[[nodiscard]] CameraChoice choose_camera(const Request& request, const Subject& subject,
                                         const DVec3& center);

/// A camera's own name, or else its node's.
[[nodiscard]] std::string camera_name(const Subject& subject, std::size_t index);

}  // namespace spinney::cli
