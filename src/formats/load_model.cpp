#include "spinney/formats/load_model.hpp"

#include "assets/exposure.hpp"
#include "core/choose.hpp"
#include "core/digest.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "formats/assimp/child_import.hpp"
#include "formats/cache/cache_writer.hpp"
#include "formats/common/budget.hpp"
#include "formats/common/units.hpp"
#include "formats/common/warning_lines.hpp"
#include "formats/format_table.hpp"
#include "formats/import_part.hpp"
#include "formats/spny/spny.hpp"

namespace spinney {
namespace {

/// One file on its way to a model: from the cache if that holds it, and else through an importer.
class Import {
 public:
  Import(const ModelBytes& file, const LoadOptions& options, const CacheEntry& entry,
         CacheWriter* writer)
      : file_(file), options_(options), entry_(entry), writer_(writer) {}

  /// `owner` keeps the file's bytes alive, or is empty.
  [[nodiscard]] ModelData run(const Format& format, const std::shared_ptr<const void>& owner) {
    if (!format.has_scenes) {
      if (options_.scene) choose(*options_.scene, {}, "scene");
      if (options_.variant) choose(*options_.variant, {}, "variant");
    }
    claim_memory(static_cast<double>(file_.bytes.size()));
    report_progress(0.05);
    if (format.loading == Format::Loading::direct) {
      return format.read({file_, make_reader(), options_, owner});
    }
    const ImportProcess* process =
        format.loading == Format::Loading::isolated && options_.import_process
            ? &*options_.import_process
            : nullptr;
    Allowance& allowance = LoadGuard::current()->allowance;
    if (process != nullptr) {
      allowance = {process->time_limit.value_or(allowance.time),
                   process->max_bytes.value_or(allowance.bytes)};
    }

    if (entry_.is_in_use()) digest_ = digest_of(file_.bytes);
    if (std::optional<ModelData> cached = from_cache()) return std::move(*cached);
    return process != nullptr ? from_child(process->program, allowance) : from_importer(format);
  }

 private:
  [[nodiscard]] UriReader make_reader() const { return {file_, options_}; }

  /// Asks again for every side file that the import asked for, found or not.
  [[nodiscard]] bool is_current(const spny::Container& container, const UriReader& uris) const {
    const spny::Origin origin = spny::read_origin(container);
    parallel_for(origin.uris.size(), [&](std::size_t i) { uris.try_to_read(origin.uris[i]); });
    return origin.source_digest == digest_ && uris.outcomes() == origin.uris;
  }

  [[nodiscard]] std::optional<ModelData> from_cache() const {
    const std::optional<SharedBytes> stored = entry_.read();
    if (!stored) return std::nullopt;
    try {
      const spny::Container container(*stored);
      const UriReader uris = make_reader();
      if (!is_current(container, uris)) return std::nullopt;
      check_memory(static_cast<double>(stored->bytes.size()));
      ModelData model = spny::read_model(container);
      model.side_files = uris.side_files();
      model.is_from_cache = true;
      return model;
    } catch (const Error&) {
      return std::nullopt;  // It is damaged, and will be replaced.
    }
  }

  [[nodiscard]] ModelData from_child(const std::filesystem::path& program,
                                     const Allowance& allowance) const {
    const spny::Container container(import_in_child(file_, options_, program, allowance));
    report_progress(0.9);
    ModelData model = spny::read_model(container);
    if (file_.resolver) return model;
    const UriReader uris = make_reader();
    if (is_current(container, uris)) entry_.write({&container.file().bytes, 1});
    model.side_files = uris.side_files();
    return model;
  }

  [[nodiscard]] ModelData from_importer(const Format& format) const {
    const UriReader uris = make_reader();
    ModelData model = format.read({file_, uris, options_});
    model.side_files = uris.side_files();
    if (!entry_.is_writable()) return model;
    auto stored = spny::lay_out_model(model, {digest_, uris.outcomes()});
    if (writer_ != nullptr) {
      writer_->start(entry_, std::move(stored));
    } else {
      entry_.write(stored->pieces());
    }
    return model;
  }

  const ModelBytes& file_;
  const LoadOptions& options_;
  const CacheEntry& entry_;
  CacheWriter* writer_;
  std::uint64_t digest_ = 0;
};

Model load(const ModelBytes& file, const std::shared_ptr<const void>& owner,
           const CacheEntry& entry, CacheWriter* writer, const LoadOptions& options) {
  check_file_size(file.bytes.size(), options.limits.file_bytes);
  const Format& format = format_of_content(file.bytes, file.name);
  ModelData data = Import(file, options, entry, writer).run(format, owner);
  check_totals(data, options.limits);
  apply_units(options, format.has_space_node, data);
  data.exposure = exposure_for_lights(data);
  if (data.geometries.empty()) data.warnings.emplace_back("there is nothing to draw");
  data.name = std::filesystem::path(file.name).stem().string();
  data.warning_lines = warning_lines(data.warnings, file.name);
  const bool is_mirrored = data.is_left_handed != options.left_handed;
  const Model model = ModelData::seal(std::move(data));
  return is_mirrored ? with_other_handedness(model) : model;
}

}  // namespace

ModelData import_part(const ModelBytes& file, const Format& format, const LoadOptions& options) {
  const LoadOptions own = {.threads = options.threads,
                           .import_process = options.import_process,
                           .limits = options.limits,
                           .smooth_normals = options.smooth_normals};
  // The limits of `import_process` are not to outlast this part.
  LoadGuard& guard = *LoadGuard::current();
  const ScopedValue allowance(guard.allowance, guard.allowance);
  const CacheEntry none;
  return Import(file, own, none, nullptr).run(format, nullptr);
}

Model load_model(const ModelBytes& file, const LoadOptions& options) {
  Model model = ModelData::seal({});
  run_load(file.name, options, [&] { model = load(file, nullptr, {}, nullptr, options); });
  return model;
}

Model load_model(const std::filesystem::path& path, const LoadOptions& options) {
  return load_model(path, options, nullptr);
}

Model load_model(const std::filesystem::path& path, const LoadOptions& options,
                 CacheWriter* writer) {
  Model model = ModelData::seal({});
  run_load(path.string(), options, [&] {
    const SharedBytes content = read_file(path, options.limits.file_bytes);
    model = load({content.bytes, path.string(), folder_of_model(path)}, content.owner,
                 {path, options}, writer, options);
  });
  return model;
}

}  // namespace spinney
