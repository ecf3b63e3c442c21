#pragma once

#include "spinney/foliage/plant_type.hpp"

namespace spinney::world {

/// A card lacks the shadows inside a crown. This returns the type's last level, an impostor,
/// darkened until it is as bright in daylight as the level before it.
[[nodiscard]] Model shaded_impostor(PlantType type, const DVec3& center, double size);

}  // namespace spinney::world
