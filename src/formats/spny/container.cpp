#include "formats/spny/container.hpp"

#include <algorithm>
#include <array>

#include "core/digest.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"

namespace spinney::spny {
namespace {

/// As in PNG's signature, the odd bytes show a transfer that took the file for text.
constexpr std::string_view magic = "\x89SPNY\r\n\x1a";
constexpr std::uint64_t latest_version = 4;
constexpr std::size_t alignment = 64;
constexpr std::size_t max_zeros = 256;

struct Header {
  std::uint64_t magic;
  std::uint64_t version;
  std::uint64_t file_size;
  std::uint64_t section_count;
  std::uint64_t table_checksum;
};

struct Entry {
  std::uint64_t offset;
  std::uint64_t size;
  std::uint64_t zeros;
  std::uint64_t checksum;
};

constexpr std::size_t aligned(std::size_t size) {
  return (size + alignment - 1) / alignment * alignment;
}

SharedBytes aligned_copy(Bytes bytes) {
  struct alignas(alignment) Line {
    std::array<std::byte, alignment> bytes;
  };
  const auto lines = std::make_shared<std::vector<Line>>(aligned(bytes.size()) / alignment);
  const std::span room = std::as_writable_bytes(std::span(*lines)).first(bytes.size());
  std::ranges::copy(bytes, room.begin());
  return {room, lines};
}

Header read_header(Bytes bytes) {
  if (!is_spny(bytes)) fail("this is not a .spny model");
  if (bytes.size() < sizeof(Header)) fail("the file is truncated: it ends inside its header");
  const auto header = read_unaligned<Header>(bytes.data());
  if (header.version < 1 || header.version > latest_version) {
    fail("this is .spny version {}, and this Spinney reads versions 1 to {}", header.version,
         latest_version);
  }
  if (header.file_size > bytes.size()) {
    fail("the file is truncated: its header gives a length of {} bytes, but there are {}",
         header.file_size, bytes.size());
  }
  if (header.section_count > (bytes.size() - sizeof(Header)) / sizeof(Entry)) {
    fail("the file is damaged: it has no room for {} sections", header.section_count);
  }
  return header;
}

}  // namespace

bool is_spny(Bytes bytes) { return as_text(bytes).starts_with(magic.substr(0, 5)); }

Layout::Layout(std::span<const Section> sections) {
  static constexpr std::array<std::byte, max_zeros + alignment> zeros{};
  std::vector<Entry> table(sections.size());
  const Bytes table_bytes = std::as_bytes(std::span(table));
  head_.resize(aligned(sizeof(Header) + table_bytes.size()) / sizeof(std::uint64_t));
  const std::span head = std::as_writable_bytes(std::span(head_));

  pieces_.emplace_back(head);
  std::size_t end = head.size();
  for (std::size_t i = 0; i < sections.size(); ++i) {
    const auto& [content, zero_count] = sections[i];
    const std::size_t room = aligned(content.size() + zero_count);
    table[i] = {end, content.size(), zero_count, 0};
    pieces_.insert(pieces_.end(), {content, Bytes(zeros).first(room - content.size())});
    end += room;
  }
  parallel_for(table.size(),
               [&](std::size_t i) { table[i].checksum = digest_of(sections[i].content); });

  const Header header = {read_unaligned<std::uint64_t>(as_bytes(magic).data()), latest_version, end,
                         table.size(), digest_of(table_bytes)};
  std::memcpy(head.data(), &header, sizeof header);
  std::ranges::copy(table_bytes, head.subspan(sizeof header).begin());
}

Container::Container(SharedBytes file) : file_(std::move(file)) {
  if (is_spny(file_.bytes) && file_.bytes.size() >= magic.size() &&
      !as_text(file_.bytes).starts_with(magic)) {
    fail("the file is damaged: it was copied as text, which changed its line ends");
  }
  const Header header = read_header(file_.bytes);
  version_ = header.version;
  if (!file_.owner || reinterpret_cast<std::uintptr_t>(file_.bytes.data()) % alignment != 0) {
    file_ = aligned_copy(file_.bytes);
  }
  const Bytes bytes = file_.bytes;
  const Bytes table = bytes.subspan(sizeof header, header.section_count * sizeof(Entry));
  if (digest_of(table) != header.table_checksum) {
    fail("the file is damaged: the checksum of its table of sections is wrong");
  }

  std::size_t end = sizeof header + table.size();
  for (std::size_t i = 0; i < header.section_count; ++i) {
    const auto entry = read_unaligned<Entry>(table.data() + i * sizeof(Entry));
    if (entry.offset != aligned(end) || entry.size > bytes.size() || entry.zeros > max_zeros ||
        entry.offset + entry.size + entry.zeros > bytes.size()) {
      fail("the file is damaged: section {} is out of place", i);
    }
    sections_.push_back({bytes.subspan(entry.offset, entry.size), entry.zeros});
    checksums_.push_back(entry.checksum);
    end = entry.offset + entry.size + entry.zeros;
  }
}

void Container::verify(std::size_t index) const {
  if (index >= count()) fail("the file is damaged: it has no section {}", index);
  const auto& [content, zeros] = sections_[index];
  const std::string_view after = as_text({content.data() + content.size(), zeros});
  if (digest_of(content) != checksums_[index] ||
      after.find_first_not_of('\0') != std::string_view::npos) {
    fail("the file is damaged: the checksum of section {} is wrong", index);
  }
}

}  // namespace spinney::spny
