#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>

#include "commands.hpp"
#include "film.hpp"
#include "outputs.hpp"
#include "text.hpp"

namespace spinney::cli {
namespace {

double peak_mebibytes() {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

}  // namespace

void run_bench(const Request& request, Subject& subject) {
  constexpr Angle turn_per_frame = 0.05_deg;
  Engine engine = make_engine(request);
  Film film(request, engine, subject);
  const RenderOptions first_options = film.prepare_frame(0);
  Image picture;
  const auto time_frame = [&](int number) {
    RenderOptions options = first_options;
    if (number > 0) {
      std::get<Viewpoint>(options.camera).pose.rotation *=
          rotation_about({0, 1, 0}, turn_per_frame * number);
    }
    const Stopwatch stopwatch;
    naming_model(request, [&] { engine.render(subject.scene, subject.assets, options, picture); });
    return stopwatch.milliseconds();
  };

  const double first_ms = time_frame(0);
  Outputs outputs(request, subject);
  outputs.add_picture(request.outputs.picture, picture);
  outputs.add_data(request.outputs, engine, first_options);
  std::vector<double> times;
  for (int number = 1; number <= request.frames; ++number) times.push_back(time_frame(number));
  std::ranges::sort(times);
  const double median_ms = (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;

  constexpr std::string_view as_json =
      "{{\"median_ms\": {:.4f}, \"min_ms\": {:.4f}, \"first_frame_ms\": {:.4f}, \"load_ms\": "
      "{:.4f}, \"peak_mib\": {:.1f}}}\n";
  constexpr std::string_view as_table =
      "median frame   {:.2f} ms\nfastest frame  {:.2f} ms\nfirst frame    {:.2f} ms\nloading       "
      " {:.2f} ms\npeak memory    {:.1f} MiB\n";
  outputs.add("-", fmt::format(fmt::runtime(request.json ? as_json : as_table), median_ms, times[0],
                               first_ms, subject.load_ms, peak_mebibytes()));
  outputs.write();
}

}  // namespace spinney::cli
