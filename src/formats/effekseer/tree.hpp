#pragma once

#include <pugixml.hpp>

#include "core/bytes.hpp"

namespace spinney::efk {

/// From `.efkproj` or `.efkefc`, told apart by content.
[[nodiscard]] pugi::xml_document read_tree(Bytes file, int nesting);

}  // namespace spinney::efk
