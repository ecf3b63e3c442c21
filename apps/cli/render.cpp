#include "commands.hpp"
#include "outputs.hpp"

namespace spinney::cli {

void run_render(const Request& request, Subject& subject) {
  const RenderOptions options = options_for(request, subject);
  Engine engine({.threads = request.threads});
  Image picture;
  if (!request.outputs.picture.empty()) {
    naming_model(request, [&] { engine.render(subject.scene, subject.assets, options, picture); });
  }
  write_outputs(request, engine, subject, options, picture);
}

}  // namespace spinney::cli
