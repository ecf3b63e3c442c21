#pragma once

#include "assets/model_data.hpp"
#include "core/function_ref.hpp"
#include "formats/common/uris.hpp"
#include "formats/spny/container.hpp"

namespace spinney::spny {

/// What a model was imported from. A file to ship has none of it.
struct Origin {
  std::uint64_t source_digest = 0;
  std::vector<UriOutcome> uris{};
};

/// The whole file. It keeps the model's arrays alive, and does not copy them.
[[nodiscard]] std::shared_ptr<const Layout> lay_out_model(ModelData model, Origin origin);

/// Calls `write` with the whole file, in pieces.
void write_model(ModelData model, Origin origin, FunctionRef<void(std::span<const Bytes>)> write);

// Errors name the place and the cause, but not the file.

[[nodiscard]] Origin read_origin(const Container& container);

/// Checks all of it. Geometries and textures are views of the container's file.
[[nodiscard]] ModelData read_model(const Container& container);

}  // namespace spinney::spny
