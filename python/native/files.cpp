// Pictures to and from bytes, and jobs.

#include "arrays.hpp"
#include "calls.hpp"

namespace spinney::python {
namespace {

Output output_called(std::string_view name) {
  const std::optional<Output> output = output_named(name);
  if (!output) throw Error("there is no output " + std::string(name));
  return *output;
}

Rendering rendering_of(const py::dict& arrays, const std::array<int, 2>& sides) {
  Rendering rendering;
  const auto copy = [&]<class Value>(Output output, Raster<Value>& raster) {
    const py::str name(name_of(output));
    if (arrays.contains(name)) raster = to_raster<Value>(arrays[name], sides);
  };
  for_each_output(copy, rendering);
  return rendering;
}

py::tuple to_picture(const Image& image) {
  return py::make_tuple(to_buffer(image.pixels), std::pair(image.size.width, image.size.height));
}

py::tuple preview(const py::dict& arrays, const std::array<int, 2>& sides,
                  const std::vector<ObjectAnnotation>& objects,
                  const std::vector<std::string>& names) {
  Rendering rendering = rendering_of(arrays, sides);
  rendering.objects = objects;
  if (rendering.ids.pixels.empty() && rendering.color.pixels.empty()) {
    rendering.ids = Raster<std::uint32_t>(to_size(sides));
  }
  std::vector<Output> outputs(names.size());
  std::ranges::transform(names, outputs.begin(), output_called);
  return to_picture(result_of_released([&](Progress&) { return preview_of(rendering, outputs); }));
}

BatchJob batch_from(const std::string& json) {
  try {
    BatchJob job = std::get<BatchJob>(job_from_json(json));
    check_job(job);
    return job;
  } catch (const Error& error) {
    throw py::value_error(error.what());  // The text is made of the caller's arguments.
  }
}

py::tuple run_batch(const std::string& json, const py::object& on_step) {
  const BatchJob job = batch_from(json);
  const BatchResult result = result_of_released([&](Progress& progress) {
    const auto tell = [&](std::size_t done, std::size_t count) {
      const py::gil_scoped_acquire acquired;
      if (!on_step.is_none()) on_step(done, count);
    };
    return run_job(job, {.progress = &progress, .on_step = tell});
  });
  return py::make_tuple(result.drawn, result.skipped, to_texts(result.failures));
}

}  // namespace

void bind_files(py::module_& module) {
  module.def("encode_output", [](const py::dict& arrays, const std::array<int, 2>& sides,
                                 std::string_view name, const std::string& ending) {
    const Rendering rendering = rendering_of(arrays, sides);
    const Output output = output_called(name);
    return to_bytes(
        result_of_released([&](Progress&) { return encode_output(rendering, output, ending); }));
  });
  module.def("encode_rgb_png", [](const py::handle& pixels, const std::array<int, 2>& sides) {
    const Image image = to_raster<Pixel>(pixels, sides);
    return to_bytes(result_of_released([&](Progress&) { return encode_rgb_png(image); }));
  });
  module.def("preview", preview);
  module.def("load_picture", [](const std::string& path, bool is_photograph) {
    return to_picture(result_of_released(
        [&](Progress&) { return is_photograph ? load_photograph(path) : load_image(path); }));
  });
  module.def("check_batch", [](const std::string& json) { batch_from(json); });
  module.def("run_batch", run_batch);
  module.def("grow", [](const std::string& recipe, const std::string& folder, bool replaces) {
    const GrowJob job = {recipe, folder, replaces};
    return to_texts(result_of_released(
        [&](Progress& progress) { return run_job(job, {.progress = &progress}).warnings; }));
  });
}

}  // namespace spinney::python
