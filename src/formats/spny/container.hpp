#pragma once

#include <cstdint>
#include <vector>

#include "core/system/read_file.hpp"

// The outer layer of a .spny file: a header, a table and aligned sections. docs/file-formats.md has
// the fields.

namespace spinney::spny {

[[nodiscard]] bool is_spny(Bytes bytes);

/// What a section holds: `content`, and then so many zeros.
struct Section {
  Bytes content;
  std::size_t zeros = 0;
};

/// A whole file, as pieces to write one after another.
class Layout {
 public:
  /// The sections' bytes must outlive it.
  explicit Layout(std::span<const Section> sections);
  Layout(const Layout&) = delete;
  Layout& operator=(const Layout&) = delete;

  [[nodiscard]] std::span<const Bytes> pieces() const { return pieces_; }

 private:
  std::vector<std::uint64_t> head_;
  std::vector<Bytes> pieces_;
};

class Container {
 public:
  /// Checks the header and the table. It keeps the file, or an aligned copy if that has no owner.
  explicit Container(SharedBytes file);

  /// Throws if there is no such section, or if its checksum is wrong.
  void verify(std::size_t index) const;

  [[nodiscard]] std::uint64_t version() const { return version_; }
  [[nodiscard]] std::size_t count() const { return sections_.size(); }
  [[nodiscard]] Section section(std::size_t index) const { return sections_[index]; }
  [[nodiscard]] const SharedBytes& file() const { return file_; }

 private:
  SharedBytes file_;
  std::uint64_t version_ = 0;
  std::vector<Section> sections_;
  std::vector<std::uint64_t> checksums_;
};

}  // namespace spinney::spny
