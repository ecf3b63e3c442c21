#include "commands.hpp"
#include "text.hpp"

namespace spinney::cli {

void run_convert(const Request& request, const Subject& subject, const Model& model) {
  const SaveOptions options = {.threads = request.loading.threads};
  const std::vector<std::string> warnings =
      subject.has_clip ? save_scene(request.converted, subject.scene, subject.assets, {}, options)
                       : save_model(request.converted, model, options);
  for (const std::string& warning : warnings) complain("warning: " + warning);
}

}  // namespace spinney::cli
