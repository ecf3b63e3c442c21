#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "spinney/core/id.hpp"

namespace spinney {

/// A number that no other call in this process returns. Generations and asset versions are drawn
/// from it, which is how a store tells an id of another store from its own.
[[nodiscard]] std::uint64_t unique_number();

namespace detail {

struct Ids {
  [[nodiscard]] static std::uint32_t new_generation();

  template <class AnyId>
  [[nodiscard]] static AnyId make(std::size_t index, std::uint32_t generation) {
    AnyId id;
    id.index_ = static_cast<std::uint32_t>(index);
    id.generation_ = generation;
    return id;
  }

  /// `generations` holds, for each index, the generation that lives there now.
  template <class Tag>
  [[nodiscard]] static bool is_alive(Id<Tag> id, std::span<const std::uint32_t> generations) {
    return id && id.index_ < generations.size() && generations[id.index_] == id.generation_;
  }

  /// The id's index. If it is not alive, throws an error that names `function` and `noun`.
  template <class Tag>
  static std::uint32_t checked(Id<Tag> id, std::span<const std::uint32_t> generations,
                               std::string_view function, std::string_view noun) {
    if (!is_alive(id, generations)) throw_unknown(!id, id.index_, function, noun);
    return id.index_;
  }

 private:
  [[noreturn]] static void throw_unknown(bool is_empty, std::uint32_t index,
                                         std::string_view function, std::string_view noun);
};

}  // namespace detail
}  // namespace spinney
