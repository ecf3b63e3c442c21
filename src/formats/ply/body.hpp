#pragma once

#include "core/bytes.hpp"
#include "formats/common/number_table.hpp"
#include "formats/ply/header.hpp"

namespace spinney::ply {

/// Calls `visit` with a zero of that type.
template <class Visit>
auto with_number_type(Type type, const Visit& visit) {
  switch (type) {
    case Type::i8: return visit(std::int8_t{0});
    case Type::u8: return visit(std::uint8_t{0});
    case Type::i16: return visit(std::int16_t{0});
    case Type::u16: return visit(std::uint16_t{0});
    case Type::i32: return visit(std::int32_t{0});
    case Type::u32: return visit(std::uint32_t{0});
    case Type::i64: return visit(std::int64_t{0});
    case Type::u64: return visit(std::uint64_t{0});
    case Type::f32: return visit(0.0f);
    default: return visit(0.0);
  }
}

/// Numbers of one type, side by side in the file.
struct Values {
  const std::byte* first;
  std::size_t count;
  Type type;
  bool is_big_endian;

  template <class Number>
  [[nodiscard]] Number as(std::size_t index) const {
    return read_unaligned<Number>(first + index * sizeof(Number), is_big_endian);
  }

  [[nodiscard]] double operator[](std::size_t index) const {
    return with_number_type(
        type, [&]<class Number>(Number) { return static_cast<double>(this->as<Number>(index)); });
  }
};

class Body;

/// The rows of one element, all of which are known to be there.
class Rows {
 public:
  /// An index into the element's properties.
  using Column = std::size_t;

  [[nodiscard]] std::size_t count() const { return element_->count; }
  [[nodiscard]] std::size_t column_count() const { return element_->properties.size(); }
  [[nodiscard]] const Property& property(Column column) const {
    return element_->properties[column];
  }

  /// The first of these names that it has.
  [[nodiscard]] std::optional<Column> find(std::initializer_list<std::string_view> names,
                                           bool is_list = false) const;

  /// One number, unless the property is a list.
  [[nodiscard]] Values at(std::size_t row, Column column) const {
    const std::size_t fixed = std::min(column, offsets_.size() - 1);
    const std::byte* place = start_of(row) + offsets_[fixed];
    for (Column own = fixed;; ++own) {
      if (has_lines_ && place == starts_[row + 1]) return {place, 0, Type::f64, false};
      const Values values = values_at(place, own);
      if (own == column) return values;
      place = end_of(values);
    }
  }

  /// Calls `visit` with a row, a place in its list and the number there, for the rows from `first`
  /// to `end`. It is several times faster than `at`.
  template <class Visit>
  void for_each_number(Column column, std::size_t first, std::size_t end,
                       const Visit& visit) const {
    const Values head = at(first, column);
    with_number_type(stored(property(column).type), [&]<class Number>(Number) {
      for (std::size_t row = first; row < end; ++row) {
        Values values = head;
        if (are_alike()) {
          values.first += (row - first) * offsets_.back();
        } else {
          values = at(row, column);
        }
        for (std::size_t i = 0; i < values.count; ++i) {
          visit(row, i, static_cast<double>(values.template as<Number>(i)));
        }
      }
    });
  }

  /// Whether each list is known to have the same length in every row.
  [[nodiscard]] bool are_alike() const { return starts_.empty(); }

  /// For errors, such as "byte 200: face 3".
  [[nodiscard]] std::string place_of(std::size_t row) const;

 private:
  friend class Body;
  Rows(const Body& body, const Element& element);

  [[nodiscard]] const std::byte* start_of(std::size_t row) const {
    return are_alike() ? first_ + row * offsets_.back() : starts_[row];
  }
  [[nodiscard]] Type stored(Type declared) const { return is_text_ ? Type::f64 : declared; }
  [[nodiscard]] static const std::byte* end_of(const Values& values) {
    return values.first + values.count * size_of(values.type);
  }
  [[nodiscard]] Values values_at(const std::byte* place, Column column) const {
    const Property& own = property(column);
    if (!own.count_type) return {place, 1, stored(own.type), is_big_endian_};
    const Values count = {place, 1, stored(*own.count_type), is_big_endian_};
    const auto length =
        count.type == Type::u8 ? count.as<std::uint8_t>(0) : static_cast<std::size_t>(count[0]);
    return {end_of(count), length, stored(own.type), is_big_endian_};
  }

  /// Where the row ends, or null if that is past `end`.
  [[nodiscard]] const std::byte* measure(std::size_t row, const std::byte* end) const;
  [[nodiscard]] std::size_t to_length(double number, std::size_t row) const;
  /// Completes `offsets_` if all rows are there, with lists as long as those of the first.
  void find_fixed_layout(const std::byte* end);

  const Body* body_;
  const Element* element_;
  bool is_text_;
  bool has_lines_;  ///< Each row is one, and may leave out the lists at its end.
  bool is_big_endian_;
  /// Of each property and of the end if all rows are alike, and otherwise up to the first list.
  std::vector<std::size_t> offsets_{0};
  const std::byte* first_ = nullptr;
  std::vector<const std::byte*> starts_;  ///< And then the end. Empty if all rows are alike.
};

/// What follows the header. Text is parsed into doubles, and then read as binary data is.
class Body {
 public:
  /// The arguments must outlive it. Throws unless it holds all that the header counts.
  Body(const Header& header, std::string_view file);
  Body(const Body&) = delete;
  Body& operator=(const Body&) = delete;

  /// Null if there is no such element, or it has no rows.
  [[nodiscard]] const Rows* find(std::string_view name) const;

 private:
  friend class Rows;

  void add_rows(const Element& element);
  [[noreturn]] void fail_as_short(const Element& element, std::size_t held) const;

  const Header& header_;
  std::string_view file_;
  std::optional<NumberTable> table_;
  /// Set where text has a line for each row. A line may then hold more than the header says.
  std::optional<std::size_t> next_line_;
  Bytes data_;
  Bytes rest_;
  std::vector<Rows> elements_;
};

}  // namespace spinney::ply
