#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace spinney {

namespace detail {
struct Ids;
}

/// Names one thing in one store or scene. Only its owner can make one, and it never comes to mean
/// anything else: a stale or foreign id throws when used. A default id names nothing.
template <class Tag>
class Id {
 public:
  constexpr Id() = default;

  /// A small number, unique among its owner's living ids, for indexing tables of your own.
  [[nodiscard]] constexpr std::uint32_t index() const { return index_; }

  constexpr explicit operator bool() const { return generation_ != 0; }
  constexpr auto operator<=>(const Id&) const = default;

 private:
  friend struct detail::Ids;

  std::uint32_t index_ = 0;
  std::uint32_t generation_ = 0;
};

}  // namespace spinney

template <class Tag>
struct std::hash<spinney::Id<Tag>> {
  std::size_t operator()(spinney::Id<Tag> id) const noexcept { return id.index(); }
};
