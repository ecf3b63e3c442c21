#pragma once

#include "image/exr_header.hpp"

namespace spinney {

/// Throws if a plain, RLE or ZIP chunk holds fewer bytes than its pixels take. OpenEXR 3.1.5 does
/// not ask, and would fill the picture from uninitialised memory.
void check_exr_chunks(Bytes bytes, const ExrHeader& header);

}  // namespace spinney
