#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/bytes.hpp"
#include "core/function_ref.hpp"
#include "core/system/deferred_signals.hpp"

namespace spinney {

/// Takes a file's content, piece by piece.
using ByteSink = FunctionRef<void(Bytes)>;

/// Files that get their names only when all have been written and flushed, so a full disk, a
/// missing folder or Ctrl-C leaves things as they were, with no temporary file. Links are followed;
/// devices and pipes are written at once. Errors name the file.
class FileTransaction {
 public:
  enum class Kind : std::uint8_t {
    output,
    cache,  ///< Only its owner may read it. It has checksums, so it is not flushed.
  };

  explicit FileTransaction(Kind kind = Kind::output);
  FileTransaction(const FileTransaction&) = delete;
  FileTransaction& operator=(const FileTransaction&) = delete;
  ~FileTransaction();

  void add(const std::filesystem::path& path, Bytes content);
  void add_in_pieces(const std::filesystem::path& path, FunctionRef<void(ByteSink)> write);

  /// The files so far have their names on disk before any later one has, even if the power fails.
  void add_barrier();

  void commit();

 private:
  class File;

  void name_temporarily(File& file);

  Kind kind_;
  std::optional<DeferredSignals> deferred_;  ///< While any file has a temporary name.
  std::vector<std::unique_ptr<File>> files_;
  std::size_t stage_ = 0;
};

struct FileToWrite {
  std::filesystem::path path;
  Bytes content;
};

/// In one transaction. `before_renaming` is for other output that must succeed too: if it throws,
/// the files stay as they were.
void write_files(std::span<const FileToWrite> files,
                 const std::function<void()>& before_renaming = {});

/// One file, whose content need not be copied together first.
void write_pieces(const std::filesystem::path& path, std::span<const Bytes> pieces,
                  FileTransaction::Kind kind = FileTransaction::Kind::output);

}  // namespace spinney
