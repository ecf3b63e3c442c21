#include "render/cpu/shade/radiance_mips.hpp"

#include <algorithm>
#include <array>

namespace spinney::cpu {

void RadianceMips::resize(Size size) {
  levels.assign(1, {size});
  while (levels.back().size.area() > 1) {
    const Level above = levels.back();
    levels.push_back({{(above.size.width + 1) / 2, (above.size.height + 1) / 2},
                      above.first + above.size.area()});
  }
  texels.resize(levels.back().first + 1);
}

void RadianceMips::blur(Workers& workers) {
  // A box filter would leave its squares in frosted glass.
  constexpr std::array<float, 4> tent = {0.125f, 0.375f, 0.375f, 0.125f};
  for (std::size_t i = 1; i < levels.size(); ++i) {
    const Level& above = levels[i - 1];
    const Level& level = levels[i];
    const auto blur_column = [&](int x, int y) {
      Vec4 sum(0);
      int from = 2 * y - 1;
      for (const float weight : tent) {
        sum += weight *
               texels[above.first + above.size.index(std::clamp(x, 0, above.size.width - 1),
                                                     std::clamp(from++, 0, above.size.height - 1))];
      }
      return sum;
    };
    workers.for_each(static_cast<std::size_t>(level.size.height), [&](std::size_t row,
                                                                      std::size_t) {
      const auto y = static_cast<int>(row);
      std::array<Vec4, 4> columns = {Vec4(0), Vec4(0), blur_column(-1, y), blur_column(0, y)};
      for (int x = 0; x < level.size.width; ++x) {
        columns = {columns[2], columns[3], blur_column(2 * x + 1, y), blur_column(2 * x + 2, y)};
        texels[level.first + level.size.index(x, y)] =
            (columns[0] + columns[3]) * tent[0] + (columns[1] + columns[2]) * tent[1];
      }
    });
  }
}

}  // namespace spinney::cpu
