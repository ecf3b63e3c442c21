#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace spinney::world {

using Cells = std::span<const std::string>;

/// What the columns of a list of plants hold.
class Columns {
 public:
  enum Column : std::uint8_t { x, y, z, point, latitude, type, scale, spin, column_count };

  /// From its first row, which is headings or numbers. Throws if they give no place.
  explicit Columns(Cells first_row);

  [[nodiscard]] bool has(Column column) const { return places_[column].has_value(); }
  /// Empty if there is no such column.
  [[nodiscard]] std::string_view in(Cells row, Column column) const;
  /// What turns its numbers into metres, or degrees.
  [[nodiscard]] double unit_of(Column column) const { return units_[column]; }

  std::size_t width = 0;
  bool have_headings = false;
  bool are_of_map = false;  ///< Their names say that z is up.

 private:
  std::array<std::optional<std::size_t>, column_count> places_{};
  std::array<double, column_count> units_{};
};

/// "Easting (m)" is "easting", and "POINT_X" is "pointx".
[[nodiscard]] std::string plain_name(std::string_view heading);

[[noreturn]] void refuse_degrees();

}  // namespace spinney::world
