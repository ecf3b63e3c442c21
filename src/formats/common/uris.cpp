#include "formats/common/uris.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "core/digest.hpp"
#include "core/fail.hpp"
#include "core/function_ref.hpp"
#include "core/percent_encoding.hpp"
#include "core/text.hpp"
#include "formats/common/data_uri.hpp"
#include "formats/common/encoding.hpp"

namespace spinney {
namespace {

namespace fs = std::filesystem;

/// The same for names that Windows or macOS takes as one: in any letter case, with accents composed
/// or not.
std::string folded(std::string_view name) {
  const std::string text = repair_utf8(name);
  utf8proc_uint8_t* mapped = nullptr;
  utf8proc_map(as_unsigned(as_bytes(text)), std::ssize(text), &mapped,
               static_cast<utf8proc_option_t>(UTF8PROC_CASEFOLD | UTF8PROC_DECOMPOSE));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, std::free);
  return mapped != nullptr ? reinterpret_cast<const char*>(mapped) : std::string(text);
}

/// The paths that a URI may stand for, the likeliest first.
std::vector<std::string> spellings_of(std::string_view uri) {
  std::string as_form(uri.substr(0, uri.find_first_of("?#")));
  std::vector<std::string> paths = {percent_decoded(uri), std::string(uri),
                                    percent_decoded(as_form)};
  std::ranges::replace(as_form, '+', ' ');
  paths.push_back(percent_decoded(as_form));
  // In JSON, the backslash of "maps\normal.png" and the letter after it make a control character.
  std::string& unescaped = paths.emplace_back();
  for (const char letter : uri) {
    const std::size_t escape = std::string_view("\b\f\n\r\t").find(letter);
    unescaped +=
        escape == std::string_view::npos ? std::string{letter} : std::string{'/', "bfnrt"[escape]};
  }
  for (std::string& path : paths) std::ranges::replace(path, '\\', '/');
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  return paths;
}

/// The entry with this name, or else the first that folds to the same.
std::optional<fs::path> find_entry(const fs::path& folder, const fs::path& name) {
  std::error_code error;
  if (fs::exists(folder / name, error)) return folder / name;
  const std::string wanted = folded(name.native());
  std::optional<fs::path> found;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end;
       !error && entry != end; entry.increment(error)) {
    const bool matches = folded(entry->path().filename().native()) == wanted;
    if (matches && (!found || entry->path() < *found)) found = entry->path();
  }
  return found;
}

std::optional<fs::path> find_file(const fs::path& folder, const fs::path& relative) {
  if (relative.native().find('\0') != std::string::npos) return std::nullopt;
  std::optional<fs::path> path = folder;
  for (const fs::path& name : relative.lexically_normal()) {
    path = find_entry(*path, name);
    if (!path) return std::nullopt;
  }
  std::error_code error;
  return fs::is_regular_file(*path, error) ? path : std::nullopt;
}

/// The real path of a file in a package, if it is there and is allowed.
std::optional<fs::path> find_in_package(const fs::path& folder, std::string_view path,
                                        FunctionRef<bool(const fs::path&)> allows) {
  for (const std::string& spelling : spellings_of(path)) {
    if (is_absolute_path(spelling)) continue;
    const std::optional<fs::path> found = find_file(folder, spelling);
    if (!found) continue;
    std::error_code error;
    fs::path real = fs::canonical(*found, error);
    if (!error && allows(real)) return real;
  }
  return std::nullopt;
}

void check_length_of(std::string_view uri) {
  constexpr std::size_t longest_path = 4096;
  if (uri.size() > longest_path) {
    fail("its URI is {} bytes long, and is not a data: URI", uri.size());
  }
}

/// Offers `take` each relative path that the URI may stand for, until it takes one.
bool search_for(std::string_view uri, std::string& remark,
                FunctionRef<bool(const std::string&)> take) {
  check_length_of(uri);
  const std::vector<std::string> spellings = spellings_of(uri);
  for (const std::string& path : spellings) {
    if (!is_absolute_path(path) && take(path)) return true;
  }
  for (const std::string& path : spellings) {
    for (std::size_t slash = path.find('/'); slash != std::string::npos;
         slash = path.find('/', slash + 1)) {
      const std::string end = path.substr(slash + 1);
      if (is_absolute_path(end) || end.find("../") != std::string::npos || !take(end)) continue;
      remark = fmt::format(R"(using "{}" beside the model for "{}")", end, uri);
      return true;
    }
  }
  return false;
}

[[noreturn]] void fail_to_find(std::string_view uri) {
  const std::string path = spellings_of(uri)[0];
  if (!is_absolute_path(path)) fail(ErrorKind::missing_file, "the file \"{}\" is missing", path);
  fail("\"{}\" is an absolute path or a URL, which is not followed: put the file beside the model",
       uri);
}

}  // namespace

bool is_absolute_path(std::string_view path) {
  const std::size_t mark = path.find_first_of(":/\\");
  const std::string_view rest = path.substr(std::min(mark, path.size()));
  return mark == 0 || rest.starts_with(":/") || rest.starts_with(":\\");
}

UriReader::UriReader(const ModelBytes& file, const LoadOptions& options)
    : folder_(file.folder),
      root_(file.folder.value_or(""), options.asset_root),
      packages_(checked_packages(options.packages)),
      resolver_(file.resolver),
      max_bytes_(options.limits.file_bytes) {}

std::vector<UriOutcome> UriReader::outcomes() const {
  const std::scoped_lock lock(mutex_);
  std::vector<UriOutcome> list;
  list.reserve(outcomes_.size());
  for (const auto& [asked, digest] : outcomes_) list.push_back({asked.first, digest, asked.second});
  return list;
}

SideFileList UriReader::side_files() const {
  const std::scoped_lock lock(mutex_);
  SideFileList list = {.paths = {files_read_.begin(), files_read_.end()}};
  for (const auto& [asked, digest] : outcomes_) {
    if (list.names.empty() || list.names.back() != asked.first) list.names.push_back(asked.first);
  }
  return list;
}

SharedBytes UriReader::read(std::string_view uri, std::string& remark, SideFileUse use) const {
  if (is_data_uri(uri)) return read_data_uri(uri);
  const auto note = [&](std::uint64_t digest) {
    const std::scoped_lock lock(mutex_);
    std::uint64_t& noted = outcomes_.try_emplace({std::string(uri), use}, digest).first->second;
    if (noted != digest) {
      noted = 0;  // It changed between two reads, so no later outcome is the same.
    }
  };
  try {
    remark.clear();
    SharedBytes content = read_side_file(uri, remark, use);
    note(digest_of(content.bytes) + 3 * digest_of(as_bytes(remark)));
    return content;
  } catch (const Error& error) {
    note(digest_of(as_bytes(error.what())));
    throw;
  }
}

void UriReader::try_to_read(const UriOutcome& earlier) const {
  try {
    std::string remark;
    static_cast<void>(read(earlier.uri, remark, earlier.use));
  } catch (const Error&) {
    return;  // That is an outcome too.
  }
}

const Package* UriReader::given_package(std::string_view uri, SideFileUse use) const {
  const std::optional<PackageUri> parts = split_package_uri(uri);
  if (!parts || use != SideFileUse::robot_part) return nullptr;
  const auto found = std::ranges::find(packages_, parts->package, &Package::name);
  return found != packages_.end() ? &*found : nullptr;
}

bool UriReader::is_in_given_package(const fs::path& path, SideFileUse use) const {
  return use == SideFileUse::robot_part && std::ranges::any_of(packages_, [&](const Package& own) {
           return is_under(path, own.folder);
         });
}

/// No message tells a file that is missing from one that may not be read.
fs::path UriReader::locate_in_package(std::string_view uri, const PackageUri& parts,
                                      std::string& remark) const {
  check_length_of(uri);
  const auto find_in = [&](const PackageGuess& place) {
    return find_in_package(place.folder, parts.path, [&](const fs::path& real) {
      return is_in_given_package(real, SideFileUse::robot_part) ||
             (folder_ && root_.allows_in_package(real, place.opened));
    });
  };
  if (const Package* given = given_package(uri, SideFileUse::robot_part)) {
    if (const std::optional<fs::path> found = find_in({given->folder})) return *found;
    fail(ErrorKind::missing_file, R"("{}" is not inside {}, the folder that `packages` gives "{}")",
         uri, given->folder.string(), given->name);
  }
  std::vector<PackageGuess> guesses;
  if (folder_) guesses = guess_package(*folder_, parts.package);
  for (const PackageGuess& guess : guesses) {
    const std::optional<fs::path> found = find_in(guess);
    if (!found) continue;
    if (guess.has_other_name) {
      remark =
          fmt::format(R"(using {} for the package "{}")", guess.folder.string(), parts.package);
    }
    return *found;
  }
  for (const PackageGuess& guess : guesses) {
    if (guess.opened != guess.folder) continue;
    fail(ErrorKind::missing_file,
         R"("{}" is missing or may not be read in {}, the package that was found; `packages` can )"
         "give another folder",
         uri, guess.folder.string());
  }
  fail(ErrorKind::missing_file,
       R"("{}" is not found where the robot may read: give the folder of "{}" with `packages`)",
       uri, parts.package);
}

fs::path UriReader::locate(std::string_view uri, std::string& remark, SideFileUse use) const {
  if (const auto parts = split_package_uri(uri); parts && use == SideFileUse::robot_part) {
    return locate_in_package(uri, *parts, remark);
  }
  if (!folder_) {
    fail("\"{}\" cannot be read: the model came from memory, without a folder or a resolver", uri);
  }
  fs::path real;
  bool is_outside = false;
  const bool is_found = search_for(uri, remark, [&](const std::string& path) {
    const std::optional<fs::path> found = find_file(*folder_, path);
    std::error_code error;
    real = fs::weakly_canonical(found.value_or(*folder_ / "." / path), error);
    const bool is_allowed = !error && (root_.allows(real, use) || is_in_given_package(real, use));
    // Whether the file is there or not, so that the message does not give that away.
    is_outside |= !is_allowed && (found || path.find("../") != std::string::npos);
    return found && is_allowed;
  });
  if (is_found) return real;
  if (is_outside) root_.refuse(uri);
  fail_to_find(uri);
}

SharedBytes UriReader::resolve(std::string_view uri, std::string& remark) const {
  const auto content = std::make_shared<std::vector<std::byte>>();
  const bool is_found = search_for(uri, remark, [&](const std::string& path) {
    const std::scoped_lock lock(mutex_);
    std::optional<std::vector<std::byte>> given = resolver_(path);
    if (given) *content = std::move(*given);
    return given.has_value();
  });
  if (!is_found) fail_to_find(uri);
  with_place(fmt::format("\"{}\"", uri), [&] { check_file_size(content->size(), max_bytes_); });
  return {*content, content};
}

SharedBytes UriReader::read_side_file(std::string_view uri, std::string& remark,
                                      SideFileUse use) const {
  if (resolver_ && given_package(uri, use) == nullptr) return resolve(uri, remark);
  const fs::path path = locate(uri, remark, use);
  {
    const std::scoped_lock lock(mutex_);
    files_read_.insert(path);
  }
  return with_place(fmt::format("\"{}\"", uri), [&] { return read_file(path, max_bytes_); });
}

std::optional<fs::path> folder_of_model(const fs::path& path) {
  // Or one from /dev/stdin could name what is in /dev/shm.
  return path.parent_path() == "/dev" ? std::nullopt : std::optional(path.parent_path());
}

std::optional<fs::path> find_side_file(const fs::path& model, std::string_view name,
                                       const LoadOptions& options) {
  try {
    const std::string ending = to_lower(model.extension().string());
    const bool is_robot = ending == ".urdf" || ending == ".xacro" || name.starts_with("package:");
    std::string remark;
    return UriReader({.bytes = {}, .folder = folder_of_model(model)}, options)
        .locate(name, remark, is_robot ? SideFileUse::robot_part : SideFileUse::decoded);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace spinney
