#pragma once

#include <string>
#include <vector>

#include "formats/spny/container.hpp"

namespace spinney::spny {

/// Copies fields to or from a section of a .spny file. One function can so list a record's fields
/// for both ways, and the two cannot disagree. Reading checks every count against what is left.
class Archive {
 public:
  /// For writing.
  Archive() = default;
  /// For reading one section, whose arrays are the sections after it.
  Archive(const Container& container, std::size_t section);

  [[nodiscard]] bool is_reading() const { return container_ != nullptr; }
  /// Whether the file has the fields that came with this version.
  [[nodiscard]] bool has_version(std::uint64_t version) const {
    return !is_reading() || container_->version() >= version;
  }

  /// Fields that have no padding, and for which any bits are a value.
  template <class... Plain>
  void plain(Plain&... fields) {
    (copy(std::as_writable_bytes(std::span(&fields, 1))), ...);
  }

  /// An enumeration, or a `bool`, in one byte.
  template <class Choice>
  void choice(Choice& field, Choice last, Choice first = {}) {
    field = static_cast<Choice>(byte_between(static_cast<std::uint8_t>(field),
                                             static_cast<std::uint8_t>(first),
                                             static_cast<std::uint8_t>(last)));
  }

  /// A string, or a vector of plain elements.
  template <class List>
  void plain_list(List& list) {
    list.resize(count(list.size(), sizeof(list[0])));
    copy(std::as_writable_bytes(std::span(list)));
  }

  /// It grows as it is read, so that a false count costs no memory.
  template <class Element, class Transfer>
  void list(std::vector<Element>& list, const Transfer& transfer) {
    const std::size_t total = count(list.size(), 1);
    for (std::size_t i = 0; i < total; ++i) transfer(is_reading() ? list.emplace_back() : list[i]);
  }

  /// An array that has a section of its own and is used in place, with `spare` zero elements after.
  template <class Element>
  void array(std::span<const Element>& array, std::size_t spare = 0) {
    const Bytes bytes = section({std::as_bytes(array), spare * sizeof(Element)}, sizeof(Element));
    array = {reinterpret_cast<const Element*>(bytes.data()), bytes.size() / sizeof(Element)};
  }

  /// Throws unless every byte of the section has been read.
  void expect_end() const;

  [[nodiscard]] Bytes written() const { return written_; }
  [[nodiscard]] std::span<const Section> arrays_written() const { return arrays_written_; }

 private:
  void copy(std::span<std::byte> field);
  [[nodiscard]] std::uint8_t byte_between(std::uint8_t value, std::uint8_t first,
                                          std::uint8_t last);
  [[nodiscard]] std::size_t count(std::size_t value, std::size_t min_size);
  [[nodiscard]] Bytes section(Section wanted, std::size_t element_size);

  const Container* container_ = nullptr;
  Bytes unread_;
  std::size_t last_section_ = 0;
  std::vector<std::byte> written_;
  std::vector<Section> arrays_written_;
};

}  // namespace spinney::spny
