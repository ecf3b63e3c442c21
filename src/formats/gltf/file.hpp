#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/system/read_file.hpp"
#include "formats/common/json.hpp"
#include "formats/common/uris.hpp"

namespace spinney::gltf {

using Warnings = std::vector<std::string>;

/// A glTF document and its buffers. Any number of threads may read it.
class File {
 public:
  /// Decodes compressed buffer views. Throws for a buffer that is shorter than it says. One that
  /// cannot be read at all is a warning here, and an error for whoever needs it.
  File(const Json& root, std::optional<Bytes> binary_chunk, const UriReader& uris,
       const LoadLimits& limits, Warnings& warnings);

  [[nodiscard]] const Json& root() const { return root_; }
  [[nodiscard]] const LoadLimits& limits() const { return limits_; }

  /// Throws if the file is too small to need this many more elements that it does not store.
  void allow_unstored(const Json& accessor, std::size_t count) const;

  /// The number `reference`, checked to be an index into the top-level array `list`.
  [[nodiscard]] std::size_t index(const Json& reference, std::string_view list) const {
    return reference.index_into(root_[list], list);
  }

  /// Likewise, but it may be absent, or the -1 that some exporters write for that.
  [[nodiscard]] std::optional<std::size_t> optional_index(const Json& reference,
                                                          std::string_view list) const {
    return reference.number_or(-1) == -1 ? std::nullopt : std::optional(index(reference, list));
  }

  /// The element of the top-level array `list` that `reference` gives the index of.
  [[nodiscard]] const Json& follow(const Json& reference, std::string_view list) const {
    return root_[list].items()[index(reference, list)];
  }

  /// The bytes of an element of `bufferViews`.
  [[nodiscard]] Bytes view_bytes(const Json& view) const;

  [[nodiscard]] SharedBytes read_uri(const Json& uri, SideFileUse use, Warnings& warnings) const;

 private:
  struct Buffer {
    SharedBytes content;
    std::string failure;
    ErrorKind failure_kind = ErrorKind::bad_file;
  };

  [[nodiscard]] Buffer read_buffer(const Json& buffer, std::optional<Bytes> binary_chunk,
                                   Warnings& warnings) const;

  /// `range` has a buffer, an offset and a length.
  [[nodiscard]] Bytes stored_bytes(const Json& range) const;

  const Json& root_;
  const UriReader& uris_;
  LoadLimits limits_;
  mutable std::atomic<std::size_t> unstored_ = 0;
  std::vector<Buffer> buffers_;
  std::vector<std::vector<std::byte>> decoded_views_;
};

}  // namespace spinney::gltf
