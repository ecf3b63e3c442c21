#include "core/ids.hpp"

#include <atomic>
#include <limits>

#include "core/fail.hpp"

namespace spinney {

std::uint64_t unique_number() {
  static std::atomic<std::uint64_t> last = 0;
  return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

namespace detail {

std::uint32_t Ids::new_generation() {
  // Zero is kept for the id that names nothing.
  return static_cast<std::uint32_t>(unique_number() % std::numeric_limits<std::uint32_t>::max()) +
         1;
}

void Ids::throw_unknown(bool is_empty, std::uint32_t index, std::string_view function,
                        std::string_view noun) {
  if (is_empty) fail("{}: the {} id is empty", function, noun);
  fail("{}: {} {} is unknown: it was destroyed, or its id comes from somewhere else", function,
       noun, index);
}

}  // namespace detail
}  // namespace spinney
