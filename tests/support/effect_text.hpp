#pragma once

#include <spinney/spinney.hpp>
#include <string>
#include <string_view>
#include <vector>

// Effekseer projects, written briefly.

namespace spinney::test {

struct EffectTree {
  std::string name;
  std::string text{};
  std::vector<EffectTree> children{};

  /// Takes words such as `Common/Life=10`. The first name of a node's values lacks its `Values`.
  /// `=1,2,3` sets X, Y and Z, four numbers set R, G, B and A, and `1..2` is a range.
  void set(std::string_view settings);

  [[nodiscard]] std::string efkproj() const;
  [[nodiscard]] std::string efkefc() const;
  /// What the `EDIT` chunk inflates to.
  [[nodiscard]] std::string packed() const;
};

[[nodiscard]] EffectTree emitter(std::string_view settings, std::vector<EffectTree> children = {});
[[nodiscard]] EffectTree project_of(std::vector<EffectTree> emitters,
                                    std::string_view settings = "");

[[nodiscard]] std::string efkefc_of(std::string_view packed_tree);
/// One triangle, which faces +z.
[[nodiscard]] std::string wedge_efkmodel();

/// It finds `sheet.png`, whose four texels are red, green, blue and white, `wedge.efkmodel`, and
/// `short.efkmodel`, which is cut off.
[[nodiscard]] EffectModel load_effect_text(std::string_view text, const LoadOptions& options = {});
[[nodiscard]] EffectModel effect_of(std::vector<EffectTree> emitters,
                                    std::string_view settings = "");

/// Has each shape, blend and kind of motion, within about a metre of its origin.
[[nodiscard]] EffectTree busy_project();

}  // namespace spinney::test
