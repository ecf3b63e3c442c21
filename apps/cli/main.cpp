#include <fmt/core.h>
#include <unistd.h>

#include <spinney/vulkan/vulkan.hpp>

#include "command.hpp"
#include "progress.hpp"
#include "tables.hpp"

namespace spinney::cli {
namespace {

using app::print;

/// Runs a command, and prints its result. Warnings come last, so that one that fails prints its
/// error alone.
class Runner {
 public:
  Runner() {
    context_.on_step = [this](std::size_t done, std::size_t count) { bar_.show(done, count); };
    context_.on_failure = [this](const std::string& error) {
      bar_.wipe();
      app::complain(error);
    };
    context_.standard_output = [](std::span<const std::byte> bytes) {
      print({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    };
    context_.on_overrun = [](const Error& error) {
      app::complain(error.what());
      ::_exit(1);
    };
  }

  int operator()(const RenderJob& job) {
    follow_if_traced(job);
    return end(run_job(job, context_).warnings);
  }

  int operator()(const ConvertJob& job) { return end(run_job(job, context_).warnings); }

  int operator()(const BatchJob& job) {
    const BatchResult result = run_job(job, context_);
    bar_.wipe();
    print(fmt::format("{} drawn, {} already there, {} failed: see {}\n", result.drawn,
                      result.skipped, result.failures.size(),
                      one_line(result.contact_sheet.string())));
    return result.failures.empty() ? 0 : 1;
  }

  int operator()(const GrowJob& job) {
    const World world = run_job(job, context_);
    print(fmt::format("{} plants of {} types are in {}\n", world.field.plant_count(),
                      world.field.type_count(), one_line(job.folder.string())));
    return end(world.warnings);
  }

  int operator()(const Demo& demo) {
    World world = run_job(demo.growing, context_);
    if (demo.job.outputs == JobOutputs()) return 0;
    Subject subject = make_subject(demo.job, std::move(world));
    Engine engine = make_engine(demo.job, context_);
    follow_if_traced(demo.job);
    return end(run_job(demo.job, subject, engine, context_).warnings);
  }

  int operator()(const Info& command) {
    SubjectInfo info = info_of(command.job, context_);
    for (std::string& warning : info.warnings) warning = app::with_flags(warning);
    print(command.json ? to_json(info) : to_table(info));
    return end(info.warnings);
  }

  int operator()(const Bench& bench) {
    const auto report = [&](const BenchResult& result) {
      print(bench.json ? to_json(result) : to_table(result));
    };
    return end(bench_job(bench.job, bench.frames, context_, report).warnings);
  }

  int operator()(const Cache& cache) {
    if (cache.clears) clear_cache(cache.options);
    print(cache.json ? to_json(cache_info(cache.options)) : to_table(cache_info(cache.options)));
    return 0;
  }

  int operator()(const Devices& devices) {
    print(devices.json ? to_json(list_vulkan_devices()) : to_table(list_vulkan_devices()));
    return 0;
  }

  /// The viewer is a program of its own, so that this one needs no library of any window system.
  int operator()(View view) {
    std::string viewer =
        std::filesystem::read_symlink("/proc/self/exe").parent_path() / "spinney-view";
    std::string job = to_json(view.job);
    std::string backend = view.may_choose_backend ? "any" : "given";
    std::vector<char*> words = {viewer.data(), job.data(), backend.data()};
    for (std::string& argument : view.look_arguments) words.push_back(argument.data());
    words.push_back(nullptr);
    ::execv(words[0], words.data());
    throw Error(viewer + R"(: the viewer is not there; the package spinney-viewer has it, )"
                         R"("scripts/run view" builds it, and "spinney render" needs none)",
                ErrorKind::missing_file);
  }

 private:
  /// One such picture can take minutes.
  void follow_if_traced(const RenderJob& job) {
    if (job.quality == Quality::fast) return;
    context_.progress = &progress_;
    bar_.follow(progress_);
  }

  int end(std::span<const std::string> warnings) {
    bar_.wipe();
    app::warn(warnings);
    return 0;
  }

  JobContext context_ = app::make_context();
  Progress progress_;
  ProgressBar bar_;
};

std::string file_of(const auto& command) {
  if constexpr (requires { command.job; }) return file_of(command.job);
  if constexpr (requires { command.model; }) return command.model;
  if constexpr (requires { command.recipe; }) return command.recipe;
  return {};
}

int run(const Command& command) {
  try {
    return std::visit(Runner(), command);
  } catch (const std::bad_alloc&) {
    const std::string file = std::visit([](const auto& own) { return file_of(own); }, command);
    throw Error(file + (file.empty() ? "" : ": ") + "there is not enough memory", ErrorKind::limit);
  }
}

}  // namespace
}  // namespace spinney::cli

int main(int count, char** arguments) {
  using namespace spinney;
  return app::run_program(count, arguments, [&] {
    if (serve_batch(count, arguments, app::make_context())) return 0;
    const std::optional<cli::Command> command = cli::parse_command_line(count, arguments);
    return command ? cli::run(*command) : 0;
  });
}
