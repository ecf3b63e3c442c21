#include "commands.hpp"
#include "outputs.hpp"

namespace spinney::cli {

void run_render(const Request& request, Subject& subject) {
  Engine engine({.threads = request.threads});
  const RenderOptions options = prepare_to_draw(request, engine, subject);
  Image picture;
  if (!request.outputs.picture.empty()) {
    naming_model(request, [&] { engine.render(subject.scene, subject.assets, options, picture); });
  }
  write_outputs(request, engine, subject, options, picture);
}

}  // namespace spinney::cli
