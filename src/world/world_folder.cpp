#include "world/world_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <array>

#include "core/digest.hpp"
#include "core/system/read_file.hpp"
#include "core/system/write_files.hpp"
#include "world/manifest.hpp"

namespace spinney::world {
namespace {

namespace fs = std::filesystem;

constexpr std::array inner_folders = {"models", "regions"};

[[noreturn]] void fail_to_write(const fs::path& path, const std::string& reason) {
  fail(ErrorKind::system, "{}: cannot be written: {}", path.string(), reason);
}

/// A user's file may have such a name, but not the content that it stands for.
bool is_stored(const fs::path& path) {
  const std::optional<std::uint64_t> digest = digest_in(path);
  if (!digest || path.extension() == ".region") return digest.has_value();
  try {
    return fs::is_regular_file(path) && digest_of(read_file(path).bytes) == *digest;
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace

WorldFolder::WorldFolder(const fs::path& path) : path_(path), folder_(open_folder()) {
  ::flock(folder_.number(), LOCK_EX);
  const fs::path manifest = path_ / manifest_name;
  if (std::error_code ignored; !fs::exists(manifest, ignored)) return;
  with_file(manifest.string() + " is left as it is",
            [&] { static_cast<void>(read_manifest(manifest)); });
}

WorldFolder::~WorldFolder() {
  std::error_code ignored;
  for (; !made_.empty(); made_.pop_back()) fs::remove(made_.back(), ignored);
}

void WorldFolder::make_folder(const fs::path& path) {
  std::error_code error;
  if (fs::create_directories(path, error)) made_.push_back(path);
  if (error) fail_to_write(path, error.message());
}

int WorldFolder::open_folder() {
  make_folder(path_);
  return ::open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

void WorldFolder::write(const fs::path& path, std::string_view content) {
  if (std::error_code ignored; !fs::exists(path, ignored)) made_.push_back(path);
  write_files(std::array{FileToWrite{path, as_bytes(content)}});
}

std::string WorldFolder::store(const std::string& name, std::string_view content) {
  const fs::path path = path_ / name;
  const auto is_there = [&] {
    std::error_code error;
    return fs::file_size(path, error) == content.size() &&
           with_place(path.string(), [&] { return as_text(read_file(path).bytes) == content; });
  };
  if (kept_.insert(name).second && !is_there()) {
    make_folder(path.parent_path());
    write(path, content);
  }
  return name;
}

void WorldFolder::commit(std::string_view manifest) {
  // So that the manifest cannot reach the disk before the folders that it names.
  if (folder_.is_open() && !folder_.flush()) fail_to_write(path_, system_reason());
  FileTransaction transaction;
  transaction.add(path_ / manifest_name, as_bytes(manifest));
  made_.clear();  // From here on, the manifest may name them.
  transaction.commit();

  std::error_code error;
  std::vector<fs::path> stale;
  for (const char* inner : inner_folders) {
    for (fs::directory_iterator entry(path_ / inner, error), end; !error && entry != end;
         entry.increment(error)) {
      const fs::path name = inner / entry->path().filename();
      if (!kept_.contains(name) && is_stored(entry->path())) stale.push_back(entry->path());
    }
  }
  for (const fs::path& path : stale) fs::remove(path, error);
}

}  // namespace spinney::world
