#include <fmt/core.h>

#include "commands.hpp"
#include "core/fail.hpp"
#include "text.hpp"

namespace spinney::cli {

void run_cache(const Request& request) {
  const CacheOptions& options = request.loading.cache;
  if (request.clears_cache) clear_cache(options);
  const CacheInfo info = cache_info(options);
  if (request.json) {
    print(fmt::format("{{\"folder\": {}, \"entries\": {}, \"bytes\": {}, \"max_bytes\": {}}}\n",
                      to_json(info.folder.string()), info.entries, info.bytes, options.max_bytes));
  } else {
    print(fmt::format("folder   {}\nentries  {}\nsize     {:.1f} of at most {} MiB\n",
                      one_line(info.folder.string()), info.entries,
                      static_cast<double>(info.bytes) / 0x1p20, options.max_bytes >> 20));
  }
}

}  // namespace spinney::cli
