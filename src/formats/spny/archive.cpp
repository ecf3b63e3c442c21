#include "formats/spny/archive.hpp"

#include <algorithm>

#include "core/fail.hpp"

namespace spinney::spny {

static_assert(sizeof(std::size_t) == 8, "Counts and indices are stored as they are.");

Archive::Archive(const Container& container, std::size_t section)
    : container_(&container), last_section_(section) {
  container.verify(section);
  unread_ = container.section(section).content;
}

void Archive::expect_end() const {
  if (!unread_.empty()) fail("{} bytes follow its last field", unread_.size());
}

void Archive::copy(std::span<std::byte> field) {
  if (!is_reading()) {
    written_.insert(written_.end(), field.begin(), field.end());
    return;
  }
  if (field.size() > unread_.size()) fail("it ends in the middle of a field");
  std::ranges::copy(unread_.first(field.size()), field.begin());
  unread_ = unread_.subspan(field.size());
}

std::uint8_t Archive::byte_between(std::uint8_t value, std::uint8_t first, std::uint8_t last) {
  plain(value);
  if (value < first || value > last) fail("a choice is {}, not from {} to {}", value, first, last);
  return value;
}

std::size_t Archive::count(std::size_t value, std::size_t min_size) {
  plain(value);
  if (is_reading() && value > unread_.size() / min_size) {
    fail("a list has {} elements, but only {} bytes are left", value, unread_.size());
  }
  return value;
}

Bytes Archive::section(Section wanted, std::size_t element_size) {
  bool is_present = !wanted.content.empty();
  choice(is_present, true);
  if (!is_present) return {};
  if (!is_reading()) return arrays_written_.emplace_back(wanted).content;

  if (++last_section_ >= container_->count()) fail("it has more arrays than there are sections");
  const Section found = container_->section(last_section_);
  if (found.content.size() % element_size != 0 || found.zeros < wanted.zeros) {
    fail("section {} does not hold whole elements and their zeros", last_section_);
  }
  return found.content;
}

}  // namespace spinney::spny
