#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "assets/side_file_list.hpp"
#include "effects/emitter.hpp"
#include "spinney/effects/effect.hpp"

namespace spinney {

using detail::EffectData;

/// What an `EffectModel` holds.
struct detail::EffectData {
  static constexpr std::size_t max_emitters = 1024;

  /// Depth first, which is the order of drawing. The first is the root: one particle that stays.
  std::vector<particles::Emitter> emitters;
  Duration length = frames(120);
  Vec3 target{0};
  std::size_t texture_count = 0;
  std::vector<std::string> warnings;
  SideFileList side_files;

  [[nodiscard]] static const EffectData& of(const EffectModel& model) { return *model.data_; }
  [[nodiscard]] static EffectModel seal(EffectData data);
};

}  // namespace spinney
