#include "loaders/uris.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "core/digest.hpp"
#include "core/fail.hpp"
#include "core/percent_encoding.hpp"
#include "core/text.hpp"
#include "loaders/data_uri.hpp"

namespace spinney {
namespace {

namespace fs = std::filesystem;

/// The same for names that Windows or macOS takes as one: in any letter case, with accents composed
/// or not.
std::string folded(std::string_view name) {
  std::string storage;
  const std::string_view text = to_utf8(name, storage);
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

}  // namespace

bool is_absolute_path(std::string_view path) {
  const std::size_t mark = path.find_first_of(":/\\");
  const std::string_view rest = path.substr(std::min(mark, path.size()));
  return mark == 0 || rest.starts_with(":/") || rest.starts_with(":\\");
}

UriReader::UriReader(const ModelBytes& file, const LoadOptions& options)
    : folder_(file.folder), resolver_(file.resolver), max_bytes_(options.limits.file_bytes) {
  const std::optional<fs::path>& root = options.asset_root;
  if (!root) return;
  std::error_code error;
  root_ = fs::canonical(*root / ".", error);
  if (error) fail("--asset-root {}: {}", root->string(), error.message());
}

std::vector<UriOutcome> UriReader::outcomes() const {
  const std::scoped_lock lock(mutex_);
  std::vector<UriOutcome> list;
  list.reserve(outcomes_.size());
  for (const auto& [uri, digest] : outcomes_) list.push_back({uri, digest});
  return list;
}

std::vector<fs::path> UriReader::files_read() const {
  const std::scoped_lock lock(mutex_);
  return {files_read_.begin(), files_read_.end()};
}

SharedBytes UriReader::read(std::string_view uri, std::string& remark) const {
  if (is_data_uri(uri)) return read_data_uri(uri);
  const auto note = [&](std::uint64_t digest) {
    const std::scoped_lock lock(mutex_);
    outcomes_.emplace(uri, digest);
  };
  try {
    remark.clear();
    SharedBytes content = read_file(uri, remark);
    note(digest_of(content.bytes) + 3 * digest_of(as_bytes(remark)));
    return content;
  } catch (const Error& error) {
    note(digest_of(as_bytes(error.what())));
    throw;
  }
}

void UriReader::try_to_read(std::string_view uri) const {
  try {
    std::string remark;
    static_cast<void>(read(uri, remark));
  } catch (const Error&) {
    return;  // That is an outcome too.
  }
}

std::optional<SharedBytes> UriReader::find(const std::string& path, std::string_view uri) const {
  if (!resolver_) {
    const std::optional<fs::path> found = find_file(folder_.value_or(""), path);
    return found ? std::optional(open(*found, uri)) : std::nullopt;
  }
  const std::scoped_lock lock(mutex_);
  std::optional<std::vector<std::byte>> given = resolver_(path);
  if (!given) return std::nullopt;
  with_place(fmt::format("\"{}\"", uri), [&] { check_file_size(given->size(), max_bytes_); });
  const auto content = std::make_shared<std::vector<std::byte>>(std::move(*given));
  return SharedBytes{*content, content};
}

SharedBytes UriReader::open(const fs::path& path, std::string_view uri) const {
  std::error_code error;
  const fs::path real = root_ ? fs::canonical(path, error) : path;
  if (root_ && (error || std::ranges::mismatch(*root_, real).in1 != root_->end())) {
    fail("\"{}\" is outside the folder that --asset-root allows", uri);
  }
  const std::scoped_lock lock(mutex_);
  files_read_.insert(path);
  return with_place(fmt::format("\"{}\"", uri), [&] { return map_file(real, max_bytes_); });
}

SharedBytes UriReader::read_file(std::string_view uri, std::string& remark) const {
  constexpr std::size_t longest_path = 4096;
  if (uri.size() > longest_path) {
    fail("its URI is {} bytes long, and is not a data: URI", uri.size());
  }
  if (!folder_ && !resolver_) {
    fail("\"{}\" cannot be read: the model came from memory, without a folder or a resolver", uri);
  }

  const std::vector<std::string> spellings = spellings_of(uri);
  for (const std::string& path : spellings) {
    if (is_absolute_path(path)) continue;
    if (const std::optional<SharedBytes> found = find(path, uri)) return *found;
  }
  for (const std::string& path : spellings) {
    for (std::size_t slash = path.find('/'); slash != std::string::npos;
         slash = path.find('/', slash + 1)) {
      const std::string end = path.substr(slash + 1);
      if (is_absolute_path(end) || end.find("../") != std::string::npos) continue;
      if (const std::optional<SharedBytes> found = find(end, uri)) {
        remark = fmt::format(R"(using "{}" beside the model for "{}")", end, uri);
        return *found;
      }
    }
  }
  if (is_absolute_path(spellings[0])) {
    fail(
        "\"{}\" is an absolute path or a URL, which is not followed: put the file beside the model",
        uri);
  }
  fail("the file \"{}\" is missing", spellings[0]);
}

}  // namespace spinney
