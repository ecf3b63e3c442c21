#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/bytes.hpp"

// Both forms of FBX are a tree of named records with values. The tree is found first, and values
// are decoded only when they are asked for, so arrays that nothing uses cost next to nothing.

namespace spinney::fbx {

struct Record {
  std::string_view name{};
  std::string_view values{};  ///< As the file has them.
  std::vector<Record> children{};

  /// The first of that name, or else an empty record.
  [[nodiscard]] const Record& operator[](std::string_view child) const;
  explicit operator bool() const { return !name.empty(); }
};

/// A number or a text. A bare letter, as old files have, is both.
struct Value {
  double number = 0;
  std::int64_t integer = 0;  ///< Exact, as ids must be.
  std::string_view text{};
};

class Document {
 public:
  /// `file` must outlive it. Throws for a version that is too old, or a tree that is not whole.
  Document(Bytes file, int nesting);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  [[nodiscard]] const Record& root() const { return root_; }
  /// Such as 7400.
  [[nodiscard]] int version() const { return version_; }
  [[nodiscard]] bool is_binary() const { return is_binary_; }

  /// Its first few, up to any array.
  [[nodiscard]] std::vector<Value> values_of(const Record& record, std::size_t most = 8) const;
  [[nodiscard]] Value value_of(const Record& record) const;

  /// All of its numbers, whether they are one array or many values. Any number of threads may call
  /// these.
  [[nodiscard]] std::vector<double> numbers_of(const Record& record) const;
  /// How many that will be, found without decoding them.
  [[nodiscard]] std::size_t count_of(const Record& record) const;

  /// A file that it holds, or nothing.
  [[nodiscard]] std::string content_of(const Record& record) const;

  /// Throws an error with the record's line or byte.
  [[noreturn]] void fail_at(const Record& record, std::string_view cause) const;

 private:
  std::string storage_;
  std::string_view file_;
  bool is_binary_;
  bool is_big_endian_ = false;
  int version_ = 0;
  Record root_;
};

}  // namespace spinney::fbx
