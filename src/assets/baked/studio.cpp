#include "assets/baked/tables.hpp"
#include "assets/cooked_environment.hpp"
#include "core/ids.hpp"

namespace spinney {

Environment Environment::studio() {
  // One for all callers, so that a default option neither allocates nor looks new to a renderer.
  static const std::shared_ptr<const CookedEnvironment> cooked = [] {
    const auto studio = std::make_shared<CookedEnvironment>();
    studio->plan(baked::studio_size);
    studio->texels = baked::studio_texels();
    studio->version = unique_number();
    return studio;
  }();
  Environment environment;
  environment.cooked_ = cooked;
  return environment;
}

}  // namespace spinney
