#pragma once

#include "formats/common/export.hpp"
#include "formats/common/read_request.hpp"

// Every format of model, with how to recognise, read and write it. A new format is a folder and a
// row in format_table.cpp.

namespace spinney {

/// How sure a format is that a file is its own.
enum class Match : std::uint8_t { none, guess, name, syntax, signature };

struct FileStart;

struct Format {
  enum class Loading : std::uint8_t {
    direct,  ///< It is as quick to read as a cache entry.
    cached,
    isolated,  ///< Cached, and read in a child process.
  };

  std::string_view extensions;  ///< Each has a space on both sides.
  Match (*recognise)(const FileStart&);
  ModelData (*read)(const ReadRequest&);
  void (*write)(const Model&, Export&);  ///< It may be null. The model has been checked.
  Loading loading;
  bool has_scenes = false;      ///< And material variants.
  bool has_space_node = false;  ///< As `apply_units` wants to know.
};

/// For what is no model, it throws an error that says what it is instead.
[[nodiscard]] const Format& format_of_content(Bytes bytes, std::string_view name);

/// By the name's ending. Throws unless that format can be written.
[[nodiscard]] const Format& format_for_output(const std::filesystem::path& path);

}  // namespace spinney
