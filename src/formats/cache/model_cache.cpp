#include "spinney/formats/model_cache.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <vector>

#include "core/digest.hpp"
#include "core/fail.hpp"
#include "core/system/descriptor.hpp"
#include "core/system/write_files.hpp"
#include "formats/cache/cache_entry.hpp"

namespace spinney {
namespace {

namespace fs = std::filesystem;

/// Not the extension of users' own files, which may be in the same folder.
constexpr std::string_view entry_suffix = ".spny-cache";

fs::path folder_of(const CacheOptions& options) {
  if (!options.folder.empty()) return options.folder;
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return fs::path(value != nullptr && value[0] == '/' ? value : "");
  };
  if (const fs::path root = variable("XDG_CACHE_HOME"); !root.empty()) return root / "spinney";
  const fs::path home = variable("HOME");
  return home.empty() ? home : home / ".cache" / "spinney";
}

struct StoredFile {
  fs::file_time_type last_use;
  std::uint64_t size;
  fs::path path;
};

/// The entries, and what writers that were killed long ago left behind. Least recently used first.
std::vector<StoredFile> files_in(const fs::path& folder) {
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours(1);
  std::vector<StoredFile> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    const bool is_unfinished = name.starts_with(".spinney-") && name.ends_with(".tmp");
    if (!is_unfinished && !name.ends_with(entry_suffix)) continue;
    std::error_code is_gone;
    const fs::file_time_type last_use = entry->last_write_time(is_gone);
    const std::uint64_t size = entry->file_size(is_gone);
    if (!is_gone && (!is_unfinished || last_use < long_ago)) {
      files.push_back({last_use, size, entry->path()});
    }
  }
  std::ranges::sort(files, {}, &StoredFile::last_use);
  return files;
}

std::uint64_t total_size(std::span<const StoredFile> files) {
  std::uint64_t total = 0;
  for (const StoredFile& file : files) total += file.size;
  return total;
}

void shrink_to(const fs::path& folder, std::uint64_t max_bytes) {
  const std::vector<StoredFile> files = files_in(folder);
  std::uint64_t total = total_size(files);
  for (const StoredFile& file : files) {
    std::error_code ignored;
    // One that a release before this left open to all is of no use, and gives its model away.
    const bool is_open =
        (fs::status(file.path, ignored).permissions() & fs::perms::others_read) != fs::perms::none;
    if (total <= max_bytes && !is_open) continue;
    fs::remove(file.path, ignored);
    total -= file.size;
  }
}

/// Folders that are made are their owner's alone, as the XDG specification asks.
void make_private_folder(const fs::path& folder) {
  if (::mkdir(folder.c_str(), 0700) == 0 || errno != ENOENT || !folder.has_relative_path()) return;
  make_private_folder(folder.parent_path());
  ::mkdir(folder.c_str(), 0700);
}

void mark_as_used(const fs::path& path) {
  std::error_code is_read_only;
  fs::last_write_time(path, fs::file_time_type::clock::now(), is_read_only);
}

std::string describe(const std::optional<NameOrIndex>& choice) {
  return choice ? fmt::format("{} {} {}", choice->is_index(), choice->text().size(), choice->text())
                : "default";
}

}  // namespace

CacheEntry::CacheEntry(const fs::path& source, const LoadOptions& options) {
  const fs::path folder = folder_of(options.cache);
  std::error_code error;
  if (options.cache.use == CacheUse::none || folder.empty() ||
      !fs::is_regular_file(source, error)) {
    return;
  }
  // Side files are found from where a link is, not from where it leads.
  const fs::path place = fs::canonical(fs::absolute(source, error).parent_path(), error);
  std::string key =
      fmt::format("{} {} {} {} {} {} {}", importer_version, options.smooth_normals,
                  options.limits.picture_side, options.limits.nesting, describe(options.scene),
                  describe(options.variant), (place / source.filename()).string());
  for (const Package& package : options.packages) {
    key += '\0' + package.name + '\0' + fs::weakly_canonical(package.folder, error).string();
  }
  path_ = folder / fmt::format("{:016x}{}", digest_of(as_bytes(key)), entry_suffix);
  if (options.cache.use == CacheUse::read_and_write) max_bytes_ = options.cache.max_bytes;
  // It may have been made by hand, or by a release that left its entries open to all.
  if (options.cache.folder.empty() && is_writable()) {
    fs::permissions(folder, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove,
                    error);
  }
}

std::optional<SharedBytes> CacheEntry::read() const {
  const Descriptor file(::open(path_.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  struct stat status{};
  // In a folder that others may write to, one of them could have put another model there.
  if (::fstat(file.number(), &status) != 0 || !S_ISREG(status.st_mode) ||
      (status.st_uid != ::geteuid() && status.st_uid != 0)) {
    return std::nullopt;
  }
  mark_as_used(path_);
  try {
    return map_file(file);
  } catch (const Error&) {
    return std::nullopt;
  }
}

void CacheEntry::write(std::span<const Bytes> pieces) const {
  std::uint64_t size = 0;
  for (const Bytes piece : pieces) size += piece.size();
  if (!is_writable() || size > max_bytes_) return;
  std::error_code ignored;
  make_private_folder(path_.parent_path());
  fs::remove(path_, ignored);  // Were it a link, it would be followed.
  shrink_to(path_.parent_path(), max_bytes_ - size);
  try {
    write_pieces(path_, pieces, FileTransaction::Kind::cache);
    mark_as_used(path_);  // By the clock that reads use, which is finer than the file system's.
  } catch (const Error&) {
    return;  // The folder is read-only or full, which costs only time.
  }
}

CacheInfo cache_info(const CacheOptions& options) {
  const std::vector<StoredFile> files = files_in(folder_of(options));
  return {folder_of(options), files.size(), total_size(files), options.max_bytes};
}

void clear_cache(const CacheOptions& options) {
  for (const StoredFile& file : files_in(folder_of(options))) {
    std::error_code error;
    fs::remove(file.path, error);
    if (error) {
      fail(ErrorKind::system, "{}: cannot be removed: {}", file.path.string(), error.message());
    }
  }
}

}  // namespace spinney
