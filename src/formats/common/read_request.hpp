#pragma once

#include "assets/model_data.hpp"
#include "formats/common/uris.hpp"

namespace spinney {

/// What a format's reader is given. Its errors and warnings name the place and the cause, but not
/// the file.
struct ReadRequest {
  const ModelBytes& file;
  const UriReader& uris;
  const LoadOptions& options;
  std::shared_ptr<const void> owner{};  ///< If set, it keeps the file's bytes alive.
};

}  // namespace spinney
