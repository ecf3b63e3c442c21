// A record is the offset of its end, the count and the length of its values, its name, those values
// and its children. A value is a letter for its type and then its bytes; an array's letter is in
// lower case.

#include "core/fail.hpp"
#include "core/load_guard.hpp"
#include "formats/fbx/syntax.hpp"
#include "image/inflate.hpp"

namespace spinney::fbx::binary {
namespace {

class FieldReader {
 public:
  FieldReader(std::string_view& rest, bool is_big_endian)
      : rest_(rest), is_big_endian_(is_big_endian) {}

  std::string_view take(std::uint64_t count) {
    if (count > rest_.size()) fail("it is truncated");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  template <class Number>
  Number read() {
    return read_unaligned<Number>(as_bytes(take(sizeof(Number))).data(), is_big_endian_);
  }

 private:
  std::string_view& rest_;
  bool is_big_endian_;
};

struct TreeWalker {
  std::string_view file;
  bool has_wide_offsets;
  bool is_big_endian;
  int nesting;

  [[nodiscard]] std::size_t offset_of(std::string_view rest) const {
    return static_cast<std::size_t>(rest.data() - file.data());
  }

  /// A record of zeros ends the list, though a nested one may just stop.
  void parse_children(std::string_view rest, Record& parent, int depth) const {
    FieldReader fields(rest, is_big_endian);
    const auto read_offset = [&] {
      return has_wide_offsets ? fields.read<std::uint64_t>() : fields.read<std::uint32_t>();
    };
    while (!rest.empty() || depth == 0) {
      const std::size_t start = offset_of(rest);
      const auto require = [&](bool holds) {
        if (holds) return;
        fail("byte {}: the file is truncated or damaged: a record runs past {}", start,
             depth == 0 ? "its end" : "the one that it is in");
      };
      require(rest.size() >= (has_wide_offsets ? 25 : 13));
      const std::uint64_t end = read_offset();
      read_offset();
      const std::uint64_t length = read_offset();
      const std::size_t name_length = fields.read<std::uint8_t>();
      if (end == 0) return;
      const std::uint64_t size = end - offset_of(rest);
      require(size <= rest.size() && length <= size && name_length <= size - length);
      check_depth(depth, nesting);
      Record& record = parent.children.emplace_back(Record{fields.take(name_length)});
      record.values = fields.take(length);
      parse_children(fields.take(size - length - name_length), record, depth + 1);
    }
  }
};

bool starts_with_array(std::string_view values) { return !values.empty() && values[0] >= 'a'; }

template <class Number>
std::vector<double> read_array(FieldReader& fields, bool is_big_endian) {
  const std::size_t count = fields.read<std::uint32_t>();
  const auto encoding = fields.read<std::uint32_t>();
  SharedBytes content = {as_bytes(fields.take(fields.read<std::uint32_t>())), nullptr};
  if (count == 0) return {};
  if (encoding > 1) fail("its array has the unknown encoding {}", encoding);
  if (encoding == 1) {
    content = inflate_exactly(content.bytes, count * sizeof(Number), Wrapper::zlib);
  }
  if (content.bytes.size() < count * sizeof(Number)) fail("its array is shorter than it states");
  claim_memory(static_cast<double>(count * sizeof(double)));
  std::vector<double> numbers(count);
  for (std::size_t i = 0; i < count; ++i) {
    numbers[i] = static_cast<double>(
        read_unaligned<Number>(&content.bytes[i * sizeof(Number)], is_big_endian));
  }
  return numbers;
}

}  // namespace

Record parse(std::string_view file, int version, bool is_big_endian, int nesting) {
  Record root;
  TreeWalker{file, version >= 7500, is_big_endian, nesting}.parse_children(file.substr(header_size),
                                                                           root, 0);
  return root;
}

std::optional<Value> take_value(std::string_view& values, bool is_big_endian) {
  if (values.empty() || starts_with_array(values)) return std::nullopt;
  FieldReader fields(values, is_big_endian);
  const auto whole = [](std::int64_t integer, std::string_view text = {}) {
    return Value{static_cast<double>(integer), integer, text};
  };
  switch (const char type = fields.read<char>()) {
    case 'B':
    case 'C':
    case 'Z': {
      const std::string_view letter = fields.take(1);
      return whole(static_cast<unsigned char>(letter[0]), letter);
    }
    case 'Y': return whole(fields.read<std::int16_t>());
    case 'I': return whole(fields.read<std::int32_t>());
    case 'L': return whole(fields.read<std::int64_t>());
    case 'F': return Value{fields.read<float>()};
    case 'D': return Value{fields.read<double>()};
    case 'R':
    case 'S': return Value{.text = fields.take(fields.read<std::uint32_t>())};
    default: fail("a value has the unknown type {}", static_cast<int>(type));
  }
}

std::vector<double> read_numbers(std::string_view values, bool is_big_endian) {
  if (!starts_with_array(values)) {
    std::vector<double> numbers;
    while (const std::optional<Value> value = take_value(values, is_big_endian)) {
      numbers.push_back(value->number);
    }
    claim_memory(static_cast<double>(numbers.size() * sizeof(double)));
    return numbers;
  }
  FieldReader fields(values, is_big_endian);
  switch (const char type = fields.read<char>()) {
    case 'b':
    case 'c': return read_array<std::uint8_t>(fields, is_big_endian);
    case 'i': return read_array<std::int32_t>(fields, is_big_endian);
    case 'l': return read_array<std::int64_t>(fields, is_big_endian);
    case 'f': return read_array<float>(fields, is_big_endian);
    case 'd': return read_array<double>(fields, is_big_endian);
    default: fail("an array has the unknown type {}", static_cast<int>(type));
  }
}

std::size_t count_numbers(std::string_view values, bool is_big_endian) {
  if (starts_with_array(values)) {
    values.remove_prefix(1);
    return FieldReader(values, is_big_endian).read<std::uint32_t>();
  }
  std::size_t count = 0;
  while (take_value(values, is_big_endian)) ++count;
  return count;
}

}  // namespace spinney::fbx::binary
