#include "grown_world.hpp"

#include <array>

#include "core/digest.hpp"
#include "core/fail.hpp"
#include "core/read_file.hpp"
#include "core/write_files.hpp"

namespace spinney::cli {
namespace {

constexpr std::string_view grown_mark = "# As grown: ";

std::filesystem::path manifest_of(const Request& request) {
  return request.saved_world / "manifest.toml";
}

SharedBytes read_manifest(const Request& request) {
  return with_place(manifest_of(request).string(), [&] { return read_file(manifest_of(request)); });
}

std::string last_line_for(std::string_view manifest) {
  return fmt::format("{}{:016x}\n", grown_mark, digest_of(as_bytes(manifest)));
}

}  // namespace

void check_holds_no_edits(const Request& request) {
  if (request.saved_world.empty() || request.replaces_world ||
      !looks_like_world(request.saved_world))
    return;
  const SharedBytes file = read_manifest(request);
  const std::string_view text = as_text(file.bytes);
  const std::size_t mark = text.rfind(grown_mark);
  if (mark != std::string_view::npos && text.substr(mark) == last_line_for(text.substr(0, mark)))
    return;
  fail("{}: this world may hold edits, which would be lost; --replace grows over it",
       request.saved_world.string());
}

void save_grown_world(const Request& request, World& world) {
  check_holds_no_edits(request);
  save_world(request.saved_world, world.field, world.setting);
  const SharedBytes file = read_manifest(request);
  write_pieces(manifest_of(request),
               std::array{file.bytes, as_bytes(last_line_for(as_text(file.bytes)))});
}

}  // namespace spinney::cli
