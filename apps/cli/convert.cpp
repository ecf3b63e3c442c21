#include "commands.hpp"
#include "text.hpp"

namespace spinney::cli {

void run_convert(const Request& request, const Subject& subject) {
  if (!subject.model) {
    throw Error(request.model.string() +
                (subject.effect() != nullptr ? ": an effect" : ": a world") +
                " cannot be converted");
  }
  const SaveOptions options = {.threads = request.loading.threads};
  const std::vector<std::string> warnings =
      subject.has_clip ? save_scene(request.converted, subject.scene, subject.assets, {}, options)
                       : save_model(request.converted, *subject.model, options);
  for (const std::string& warning : warnings) complain("warning: " + warning);
}

}  // namespace spinney::cli
