#include "formats/ply/body.hpp"

#include <atomic>
#include <cmath>

#include "core/fail.hpp"
#include "core/load_guard.hpp"
#include "core/parallel.hpp"

namespace spinney::ply {

Rows::Rows(const Body& body, const Element& element)
    : body_(&body),
      element_(&element),
      is_text_(body.table_.has_value()),
      has_lines_(body.next_line_.has_value()),
      is_big_endian_(body.header_.encoding == Header::Encoding::big_endian),
      first_(body.rest_.data()) {
  for (const Property& own : element.properties) {
    if (own.count_type) break;
    offsets_.push_back(offsets_.back() + size_of(stored(own.type)));
  }
}

std::optional<Rows::Column> Rows::find(std::initializer_list<std::string_view> names,
                                       bool is_list) const {
  for (const std::string_view name : names) {
    for (Column column = 0; column < element_->properties.size(); ++column) {
      const Property& own = property(column);
      if (own.name == name && own.count_type.has_value() == is_list) return column;
    }
  }
  return std::nullopt;
}

std::string Rows::place_of(std::size_t row) const {
  const auto offset = static_cast<std::size_t>(start_of(row) - body_->data_.data());
  const std::size_t header_size = body_->file_.size() - body_->header_.body.size();
  return fmt::format("{}: {} {}",
                     body_->table_ ? body_->table_->line_of_number(offset / sizeof(double))
                                   : fmt::format("byte {}", header_size + offset),
                     element_->name, row);
}

const std::byte* Rows::measure(std::size_t row, const std::byte* end) const {
  const std::byte* place = start_of(row);
  for (const Property& own : element_->properties) {
    std::size_t count = 1;
    if (own.count_type && has_lines_ && place == end) continue;
    if (own.count_type) {
      const Values length = {place, 1, stored(*own.count_type), is_big_endian_};
      if (size_of(length.type) > static_cast<std::size_t>(end - place)) return nullptr;
      place = end_of(length);
      count = length.type == Type::u8 ? length.as<std::uint8_t>(0) : to_length(length[0], row);
    }
    const std::size_t size = count * size_of(stored(own.type));
    if (size > static_cast<std::size_t>(end - place)) return nullptr;
    place += size;
  }
  return place;
}

std::size_t Rows::to_length(double number, std::size_t row) const {
  if (!(number >= 0 && number < 0x1p53 && number == std::floor(number))) {
    fail("{}: {} is not the length of a list", place_of(row), number);
  }
  return static_cast<std::size_t>(number);
}

void Rows::find_fixed_layout(const std::byte* end) {
  const std::byte* first_end = measure(0, end);
  if (first_end == nullptr) return;
  const auto stride = static_cast<std::size_t>(first_end - first_);
  if (static_cast<std::size_t>(end - first_) / stride < count()) return;
  std::vector<std::size_t> offsets = {0};
  std::vector<std::size_t> length_bytes;  // Where in a row the lengths of its lists are.
  for (Column column = 0; column < column_count(); ++column) {
    const Values values = values_at(first_ + offsets.back(), column);
    for (std::size_t at = offsets.back(); first_ + at < values.first; ++at) {
      length_bytes.push_back(at);
    }
    offsets.push_back(static_cast<std::size_t>(end_of(values) - first_));
  }
  std::atomic<bool> differs = false;
  parallel_for_runs(count(), 65536, [&](std::size_t first, std::size_t last) {
    std::byte differences{0};
    for (const std::size_t at : length_bytes) {
      for (std::size_t row = first; row < last; ++row) {
        differences |= first_[row * stride + at] ^ first_[at];
      }
    }
    if (differences != std::byte{0}) differs = true;
  });
  if (!differs) offsets_ = std::move(offsets);
}

Body::Body(const Header& header, std::string_view file)
    : header_(header), file_(file), data_(as_bytes(header.body)) {
  if (header.encoding == Header::Encoding::ascii) {
    data_ = std::as_bytes(table_.emplace(header.body, file).numbers());
    double rows = 0;
    for (const Element& element : header.elements) rows += static_cast<double>(element.count);
    if (rows == static_cast<double>(table_->row_count())) next_line_ = 0;
  }
  rest_ = data_;
  for (const Element& element : header.elements) {
    if (element.count == 0) continue;
    if (element.properties.empty()) fail("its {} elements have no properties", element.name);
    add_rows(element);
  }
}

void Body::add_rows(const Element& element) {
  Rows& rows = elements_.emplace_back(Rows(*this, element));
  const auto is_laid_out = [&] { return rows.offsets_.size() > element.properties.size(); };
  if (!is_laid_out() && !next_line_) rows.find_fixed_layout(rest_.data() + rest_.size());
  if (is_laid_out() && !next_line_) {
    const std::size_t held = rest_.size() / rows.offsets_.back();
    if (held < element.count) fail_as_short(element, held);
    rest_ = rest_.subspan(element.count * rows.offsets_.back());
    return;
  }
  const std::size_t most = std::min(element.count, rest_.size());
  claim_memory(static_cast<double>(most * sizeof(std::size_t)));
  rows.starts_.reserve(most + 1);
  const std::byte* place = rest_.data();
  const std::byte* end = place + rest_.size();
  for (std::size_t row = 0; row < element.count; ++row) {
    rows.starts_.push_back(place);
    if (table_ && next_line_) {
      place = data_.data() + table_->row_starts()[++*next_line_] * sizeof(double);
      if (rows.measure(row, place) != nullptr) continue;
      table_->blame_bad_word();
      fail("{} is truncated: its line has too few numbers", rows.place_of(row));
    }
    place = rows.measure(row, end);
    if (place == nullptr) fail_as_short(element, row);
  }
  rows.starts_.push_back(place);
  rest_ = {place, end};
}

void Body::fail_as_short(const Element& element, std::size_t held) const {
  if (table_) table_->blame_bad_word();
  fail("the file is truncated at byte {}: its header counts {} {} elements, but it holds {}",
       file_.size(), element.count, element.name, held);
}

const Rows* Body::find(std::string_view name) const {
  for (const Rows& rows : elements_) {
    if (rows.element_->name == name) return &rows;
  }
  return nullptr;
}

}  // namespace spinney::ply
