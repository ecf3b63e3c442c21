#pragma once

#include "spinney/core/id.hpp"

namespace spinney {

namespace detail {
struct EntityTag;
}

/// A node: it has a transform, and may have a parent, a name, a camera, a light and meshes.
using Entity = Id<detail::EntityTag>;

}  // namespace spinney
