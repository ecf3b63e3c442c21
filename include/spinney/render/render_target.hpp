#pragma once

#include <memory>

#include "spinney/assets/texture.hpp"
#include "spinney/core/image.hpp"

namespace spinney {

namespace detail {
struct TargetData;
}

/// A picture that passes draw into. This is a handle: its copies are the same target. While a frame
/// draws into it, no other thread may use it or its texture.
class RenderTarget {
 public:
  /// Transparent at first. Throws unless each side is from 1 to 16384 and `samples` is 1 or 4.
  explicit RenderTarget(Size size, int samples = 1);

  [[nodiscard]] Size size() const;
  [[nodiscard]] int samples() const;

  /// In sRGB, with the samples resolved, as of the last pass. It lives as long as the target.
  /// It waits if a GPU is still drawing that, and throws if that failed.
  [[nodiscard]] const Image& picture() const;

  /// A texture that always holds `picture`, for later passes' materials. A pass that sees its own
  /// target's texture sees it as it was before that pass.
  [[nodiscard]] Texture texture() const;

  bool operator==(const RenderTarget&) const = default;

 private:
  friend struct detail::TargetData;
  std::shared_ptr<detail::TargetData> data_;
};

}  // namespace spinney
