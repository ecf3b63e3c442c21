#include "commands.hpp"
#include "film.hpp"
#include "numbering.hpp"
#include "outputs.hpp"
#include "progress.hpp"

namespace spinney::cli {

void run_render(const Request& request, Engine& engine, Subject& subject, const std::string& prefix,
                const std::function<void(const Image&, const RenderOptions&)>& inspect) {
  Film film(request, engine, subject);
  const OutputPaths& paths = request.outputs;
  std::optional<AnimationEncoder> encoder;
  if (request.motion.is_film && !paths.picture.empty() && !is_numbered(paths.picture)) {
    encoder.emplace(image_format_of(prefix + paths.picture.string()).value_or(ImageFormat::png),
                    request.motion.fps);
  }

  const ProgressBar progress(request.command == Command::batch ? 1 : film.frame_count());
  Image picture;
  for (std::size_t frame = 0; frame < film.frame_count(); ++frame) {
    progress.show(frame);
    const RenderOptions options = film.prepare_frame(frame);
    if (!paths.picture.empty()) {
      naming_model(request,
                   [&] { engine.render(subject.scene, subject.assets, options, picture); });
      if (inspect) inspect(picture, options);
    }
    OutputPaths own = paths;
    if (request.motion.is_film) {
      own = {encoder ? "" : numbered(paths.picture, frame), numbered(paths.depth, frame),
             numbered(paths.ids, frame), numbered(paths.normals, frame),
             numbered(paths.meta, frame)};
    }
    Outputs outputs(request, subject, prefix);
    outputs.add_picture(own.picture, picture);
    outputs.add_data(own, engine, options);
    if (encoder) naming_file(prefix + paths.picture.string(), [&] { encoder->add(picture); });
    if (encoder && frame + 1 == film.frame_count()) outputs.add(paths.picture, encoder->finish());
    outputs.write();
  }
}

}  // namespace spinney::cli
