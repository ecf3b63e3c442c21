#include "world/card_outline.hpp"

#include <algorithm>

namespace spinney::world {
namespace {

/// One that has some alpha.
struct Row {
  double y = 0;  ///< Of its top.
  double left = INFINITY;
  double right = -INFINITY;
  double cover = 0;
  double moment = 0;  ///< Of the cover, about x = 0.
};

/// There is at least one.
std::vector<Row> rows_of(const Raster<float>& alphas) {
  std::vector<Row> rows;
  for (int y = 0; y < alphas.size.height; ++y) {
    Row row = {static_cast<double>(y)};
    for (int x = 0; x < alphas.size.width; ++x) {
      if (alphas.at(x, y) == 0) continue;
      row.left = std::min<double>(row.left, x);
      row.right = x + 1;
      row.cover += alphas.at(x, y);
      row.moment += alphas.at(x, y) * (x + 0.5);
    }
    if (row.cover > 0) rows.push_back(row);
  }
  const double middle = alphas.size.width / 2.0;
  return rows.empty() ? std::vector<Row>{{middle, middle, middle + 1, 1e-6, 1e-6 * middle}} : rows;
}

/// The x at the top and at the bottom of the best straight side. `sign` is -1 for the left one.
glm::dvec2 fit_side(const std::vector<Row>& rows, double sign, double side) {
  constexpr int leans = 16;
  const double height = rows.back().y + 1 - rows.front().y;
  glm::dvec2 best(INFINITY);
  for (int lean = -leans; lean <= leans; ++lean) {
    const double rise = side / 2 * lean / leans;
    double top = -INFINITY;
    for (const Row& row : rows) {
      const double way = (row.y - rows.front().y + (rise < 0 ? 1 : 0)) / height;
      top = std::max(top, (sign < 0 ? -row.left : row.right) - rise * way);
    }
    const bool is_in_tile = std::max(top, top + rise) <= (sign < 0 ? 0 : side);
    if (is_in_tile && 2 * top + rise < best.x + best.y) best = {top, top + rise};
  }
  return sign * best;
}

}  // namespace

Outline outline_around(const Raster<float>& alphas) {
  const std::vector<Row> rows = rows_of(alphas);
  const glm::dvec2 left = fit_side(rows, -1, alphas.size.width);
  const glm::dvec2 right = fit_side(rows, 1, alphas.size.width);
  const double top = rows.front().y;
  const double bottom = rows.back().y + 1;
  return {{left.x, top}, {left.y, bottom}, {right.y, bottom}, {right.x, top}};
}

Outline outline_like(const Raster<float>& alphas) {
  constexpr double trunk_share = 0.03;  // Of the cover, at the bottom, which is left out.
  const std::vector<Row> rows = rows_of(alphas);
  double whole = 0;
  double x = 0;
  for (const Row& row : rows) {
    whole += row.cover;
    x += row.moment;
  }
  x /= whole;
  const double top = rows.front().y;
  double bottom = top + 1;
  double above = 0;
  for (const Row& row : rows) {
    if (above < (1 - trunk_share) * whole) bottom = row.y + 1;
    above += row.cover;
  }
  const double height = bottom - top;
  double upper = 0;
  for (const Row& row : rows) upper += row.cover * std::clamp(top + height / 2 - row.y, 0.0, 1.0);

  // A triangle has a quarter of its area in its upper half.
  if (upper < 0.34 * whole) {
    return {{x, top}, {x - whole / height, bottom}, {x + whole / height, bottom}};
  }
  const double high = top + height / 5;
  const double low = bottom - height / 5;
  const double high_half = upper / (0.8 * height);
  const double low_half = (whole - upper) / (0.8 * height);
  return {{x, top},    {x - high_half, high}, {x - low_half, low},
          {x, bottom}, {x + low_half, low},   {x + high_half, high}};
}

}  // namespace spinney::world
