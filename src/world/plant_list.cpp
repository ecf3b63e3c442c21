#include "core/fail.hpp"
#include "core/system/read_file.hpp"
#include "core/text.hpp"
#include "foliage/grid.hpp"
#include "formats/common/encoding.hpp"
#include "formats/common/text_lines.hpp"
#include "spinney/world/grow.hpp"
#include "world/csv.hpp"
#include "world/list_columns.hpp"

namespace spinney {
namespace {

using namespace world;

struct Row {
  DVec3 place{NAN};  ///< In the file's axes. NaN is what it does not give.
  Plant plant{};
  std::size_t line = 0;
};

double number_in(std::string_view cell) {
  const std::optional<double> number = to_double(cell);
  if (!number) fail("\"{}\" is not a finite number", cell.substr(0, 40));
  if (std::abs(*number) >= 1e9) fail("{} is too large", *number);
  return *number;
}

DVec3 read_point(std::string_view cell) {
  const std::string kind = plain_name(cell);
  const std::size_t open = cell.rfind('(');
  if (!kind.starts_with("point") && !kind.starts_with("multipoint")) {
    fail("\"{}\" is not a WKT point", cell.substr(0, 40));
  }
  if (cell.find(',') != std::string_view::npos) fail("a row may hold only one point");
  std::string_view words = without_blanks_around(cell.substr(open + 1, cell.find(')') - open - 1));
  DVec3 place(NAN);
  for (int axis = 0; axis < 2 || (axis == 2 && !words.empty() && !kind.ends_with("tm")); ++axis) {
    place[axis] = number_in(take_word(words));
  }
  return place;
}

std::optional<std::size_t> find_type(std::string_view name, const Field& field) {
  for (std::size_t i = 0; i < field.type_count() && !name.empty(); ++i) {
    if (to_lower(field.type(i).name) == to_lower(name)) return i;
  }
  return std::nullopt;
}

/// The names in a survey are not those of the types, so one that was asked for stands in.
std::size_t type_named(std::string_view name, const Field& field, const PlantListOptions& options) {
  if (const std::optional<std::size_t> own = find_type(name, field)) return *own;
  if (options.type) return *options.type;
  if (!name.empty()) fail("there is no type \"{}\"", name.substr(0, 40));
  if (field.type_count() != 1) fail("it names no type, and none is given for the whole list");
  return 0;
}

/// But for its type.
Row read_row(Cells cells, const Columns& columns, char separator) {
  if (cells.size() > columns.width) {
    fail("it has {} cells, and the first row has {}", cells.size(), columns.width);
  }
  const auto number = [&](Columns::Column column, double fallback) {
    const std::string_view cell = columns.in(cells, column);
    if (separator == ',' && cell.size() > 4 && cell[cell.size() - 4] == ',') {
      fail("the comma in \"{}\" may part thousands or decimals: save the numbers without one",
           cell);
    }
    return cell.empty() ? fallback : number_in(cell) * columns.unit_of(column);
  };
  const DVec3 point =
      columns.has(Columns::point) ? read_point(columns.in(cells, Columns::point)) : DVec3(NAN);
  const Row row = {
      {number(Columns::x, point.x), number(Columns::y, point.y), number(Columns::z, point.z)},
      {.transform = {.rotation = rotation_about({0, 1, 0}, degrees(number(Columns::spin, 0))),
                     .scale = Vec3(static_cast<float>(number(Columns::scale, 1)))}}};
  if (std::abs(to_double(columns.in(cells, Columns::latitude)).value_or(NAN) - row.place.y) <
      1e-4) {
    refuse_degrees();
  }
  return row;
}

enum class Marked : std::uint8_t { row, comment, row_turned_off };

/// What a line is whose first cell starts with #. That cell may be an id such as "#1", or a
/// spreadsheet's "#N/A".
Marked judge_marked(Cells cells, const Columns& columns, const Field& field) {
  const auto is_first = [&](Columns::Column column) {
    return columns.in(cells, column).data() == cells[0].data();
  };
  const std::string_view rest = without_blanks_around(std::string_view(cells[0]).substr(1));
  if (cells.size() == 1) return Marked::comment;
  int coordinates = 0;
  for (const Columns::Column column :
       {Columns::x, Columns::y, Columns::z, Columns::point, Columns::scale, Columns::spin}) {
    const std::string_view cell = is_first(column) ? rest : columns.in(cells, column);
    const bool is_point = column == Columns::point && cell.find('(') != std::string_view::npos;
    if (!is_point && !to_double(cell)) continue;
    if (is_first(column)) return Marked::row_turned_off;
    coordinates += is_point ? 2 : int{column < Columns::point};
  }
  if (is_first(Columns::type) && !find_type(cells[0], field) && find_type(rest, field)) {
    return Marked::row_turned_off;
  }
  if (coordinates >= 2 || find_type(columns.in(cells, Columns::type), field)) return Marked::row;
  // What is left is prose, unless it starts with a code. It is then a faulty row, and gets an
  // error.
  const auto is_of_prose = [](char letter) {
    return letter == ' ' || (letter >= 'a' && letter <= 'z');
  };
  return cells[0] == "#" || std::ranges::any_of(cells[0], is_of_prose) ? Marked::comment
                                                                       : Marked::row;
}

/// How many lines lie above the first row: a report's title above headings, or comments above
/// numbers.
std::size_t title_lines_of(std::string_view text) {
  constexpr std::size_t most = 32;
  bool are_comments = true;
  for (std::size_t count = 0; count < most; ++count) {
    CsvRows table(text, count);
    try {
      std::vector<std::string> cells;
      return table.next(cells) && (Columns(cells).have_headings || are_comments) ? count : 0;
    } catch (const Error&) {
      are_comments &=
          table.starts_with_mark();  // If no later line will do, the first one's fault is told.
    }
  }
  return 0;
}

struct List {
  std::vector<Row> rows{};
  bool has_z_up = false;
  std::vector<std::string> warnings{};
};

void settle_axes(const Columns& columns, const PlantListOptions& options, List& list) {
  Box box;
  for (const Row& row : list.rows) box.include(row.place);
  if (!columns.has(Columns::point) && (!columns.has(Columns::y) || !columns.has(Columns::z))) {
    list.has_z_up = !columns.has(Columns::z);
  } else if (options.up || columns.are_of_map) {
    list.has_z_up = options.up.value_or(Axis::z) == Axis::z;
  } else {
    list.has_z_up = !(box.size().z >= box.size().y) && box.size().y > 0;
    list.warnings.push_back(
        fmt::format("{} is taken as up, since it varies less; give \"up\" to be sure",
                    list.has_z_up ? 'z' : 'y'));
  }
  const double span = std::hypot(box.size().x, box.size().y);
  if (list.has_z_up && span > 0 && span < 0.5 && std::abs(box.min.y) < 90) {
    list.warnings.push_back(fmt::format(
        "its plants lie within {:.2g} m; if those are degrees, export it in metres", span));
  }
}

List read_list(std::string_view text, const Field& field, const PlantListOptions& options) {
  std::string storage;
  text = to_utf8(text, storage);
  CsvRows table(text, title_lines_of(text));
  try {
    std::vector<std::string> cells;
    if (!table.next(cells)) fail("the list is empty");
    const Columns columns(cells);
    List list;
    std::vector<std::size_t> turned_off;
    for (bool is_row = !columns.have_headings || table.next(cells); is_row;
         is_row = table.next(cells)) {
      const Marked kind = table.is_marked() ? judge_marked(cells, columns, field) : Marked::row;
      if (kind == Marked::row_turned_off) turned_off.push_back(table.line());
      if (kind != Marked::row) continue;
      Row& row = list.rows.emplace_back(read_row(cells, columns, table.separator()));
      row.plant.type = type_named(columns.in(cells, Columns::type), field, options);
      row.line = table.line();
    }
    if (!turned_off.empty()) {
      list.warnings.push_back(fmt::format(
          "line {}{}: a row with # before it is taken as a comment", turned_off[0],
          turned_off.size() > 1 ? fmt::format(" and {} more", turned_off.size() - 1) : ""));
    }
    settle_axes(columns, options, list);
    return list;
  } catch (const Error& error) {
    rethrow_at(fmt::format("line {}", std::max<std::size_t>(table.line(), 1)), error);
  }
}

std::vector<std::string> add_list(Field& field, std::string_view text,
                                  const PlantListOptions& options) {
  if (options.up && options.up != Axis::y && options.up != Axis::z) fail("up must be y or z");
  auto [rows, has_z_up, warnings] = read_list(text, field, options);
  std::vector<Plant> plants;
  std::size_t groundless = 0;
  for (const Row& row : rows) {
    const double second = row.place[has_z_up ? 1 : 2] - options.origin.y;
    DVec3 place(row.place.x - options.origin.x, row.place[has_z_up ? 2 : 1],
                has_z_up ? -second : second);
    if (std::isnan(place.x + place.z)) fail("line {}: a coordinate is missing", row.line);
    if (std::isnan(place.y) || options.stand_on_ground) {
      field.load(Disc{on_ground(place)});
      const std::optional<double> height = field.height_at(on_ground(place));
      groundless += height ? 0u : 1u;
      place.y = height.value_or(std::isnan(place.y) ? 0 : place.y);
    }
    plants.emplace_back(row.plant).transform.translation = place;
  }
  field.add(plants);
  if (groundless > 0) {
    warnings.push_back(
        fmt::format("{} of its {} plants have no ground under them; \"origin\" moves them",
                    groundless, plants.size()));
  }
  return warnings;
}

}  // namespace

std::vector<std::string> add_plant_list(Field& field, const std::filesystem::path& path,
                                        const PlantListOptions& options) {
  std::vector<std::string> warnings = with_file(
      path.string(), [&] { return add_list(field, as_text(read_file(path).bytes), options); });
  for (std::string& warning : warnings) {
    warning = one_line(fmt::format("{}: {}", path.string(), warning));
  }
  return warnings;
}

}  // namespace spinney
