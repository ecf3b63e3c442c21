// minizip reads the directory. libdeflate inflates, since it is faster and keeps no state between
// parts.

#include "formats/threemf/package.hpp"

#include <libdeflate.h>
#include <unzip.h>

#include "core/fail.hpp"
#include "core/load_guard.hpp"
#include "core/percent_encoding.hpp"
#include "core/text.hpp"
#include "image/inflate.hpp"

namespace spinney::threemf {
namespace {

struct Cursor {
  std::string_view file;
  std::uint64_t place = 0;

  static Cursor& of(void* opaque) { return *static_cast<Cursor*>(opaque); }
};

zlib_filefunc64_def functions_for(Cursor& cursor) {
  return {.zopen64_file = [](void* own, const void*, int) { return own; },
          .zread_file = [](void* own, void*, void* to, uLong size) -> uLong {
            auto& [file, place] = Cursor::of(own);
            const std::size_t count = file.copy(static_cast<char*>(to), size, place);
            place += count;
            return count;
          },
          .zwrite_file = nullptr,
          .ztell64_file = [](void* own, void*) -> ZPOS64_T { return Cursor::of(own).place; },
          .zseek64_file = [](void* own, void*, ZPOS64_T offset, int origin) -> long {
            auto& [file, place] = Cursor::of(own);
            if (origin == ZLIB_FILEFUNC_SEEK_CUR) offset += place;
            if (origin == ZLIB_FILEFUNC_SEEK_END) offset += file.size();
            if (offset > file.size()) return -1;
            place = offset;
            return 0;
          },
          .zclose_file = [](void*, void*) { return 0; },
          .zerror_file = [](void*, void*) { return 0; },
          .opaque = &cursor};
}

}  // namespace

Package::Package(Bytes file, std::uint64_t max_bytes) : max_bytes_(max_bytes) {
  Cursor cursor = {as_text(file)};
  zlib_filefunc64_def functions = functions_for(cursor);
  const std::unique_ptr<void, decltype(&unzClose)> zip(unzOpen2_64("", &functions), unzClose);
  if (!zip) {
    fail("the ZIP archive is truncated or damaged: no directory ends it at byte {}", file.size());
  }
  for (int status = unzGoToFirstFile(zip.get()); status != UNZ_END_OF_LIST_OF_FILE;
       status = unzGoToNextFile(zip.get())) {
    unz_file_info64 info{};
    std::array<char, 1024> name{};
    if (status != UNZ_OK || unzGetCurrentFileInfo64(zip.get(), &info, name.data(), name.size() - 1,
                                                    nullptr, 0, nullptr, 0) != UNZ_OK) {
      fail("the ZIP archive's directory is damaged near byte {}", cursor.place);
    }
    claim_memory(name.size());
    // A part that cannot be opened is an error only if it is needed.
    const bool opens = unzOpenCurrentFile2(zip.get(), nullptr, nullptr, 1) == UNZ_OK;
    const std::uint64_t start = opens ? unzGetCurrentFileZStreamPos64(zip.get()) : file.size();
    const Bytes rest = file.subspan(std::min<std::uint64_t>(start, file.size()));
    entries_.emplace(key_of(name.data()),
                     Entry{rest.first(std::min<std::uint64_t>(info.compressed_size, rest.size())),
                           info.uncompressed_size, static_cast<std::uint32_t>(info.crc),
                           static_cast<unsigned>(info.compression_method), (info.flag & 1) != 0});
    if (opens) unzCloseCurrentFile(zip.get());
  }
}

std::string Package::key_of(std::string_view name) {
  std::string path = to_lower(percent_decoded(name));
  std::ranges::replace(path, '\\', '/');
  return (std::filesystem::path("/") / path).lexically_normal();
}

SharedBytes Package::read(std::string_view name) const {
  const auto found = entries_.find(key_of(name));
  if (found == entries_.end()) fail("the part \"{}\" is missing", name);
  return with_place(name, [&] { return inflate(found->second); });
}

SharedBytes Package::inflate(const Entry& entry) const {
  if (entry.is_encrypted) fail("it is encrypted");
  if (entry.method != 0 && entry.method != Z_DEFLATED) {
    fail("it is compressed by ZIP's method {}, which 3MF does not allow", entry.method);
  }
  check_file_size(entry.size, max_bytes_);
  SharedBytes content = entry.method == 0
                            ? SharedBytes{entry.stored, nullptr}
                            : inflate_exactly(entry.stored, entry.size, Wrapper::none);
  if (libdeflate_crc32(0, content.bytes.data(), content.bytes.size()) != entry.checksum) {
    fail("it is damaged: its checksum is wrong");
  }
  return content;
}

}  // namespace spinney::threemf
