// Assimp is opened on first use, since loading it would slow the start of every program. That
// leaves its C interface.

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/version.h>

#include <algorithm>
#include <mutex>

#include "core/system/shared_library.hpp"
#include "formats/assimp/reader.hpp"
#include "formats/assimp/trust.hpp"

namespace spinney::assimp {
namespace {

struct Library {
  Library() {
    const auto number = [&](const char* name) {
      return Symbol<decltype(aiGetVersionMajor)>(handle, name).call();
    };
    check_trusted(SPINNEY_ASSIMP_VERSION, {number("aiGetVersionMajor"), number("aiGetVersionMinor"),
                                           number("aiGetVersionPatch")});
  }

  SharedLibrary handle{SPINNEY_ASSIMP_SONAME, "models in this format"};
  Symbol<decltype(aiImportFileExWithProperties)> import{handle, "aiImportFileExWithProperties"};
  Symbol<decltype(aiReleaseImport)> release{handle, "aiReleaseImport"};
  Symbol<decltype(aiGetErrorString)> last_error{handle, "aiGetErrorString"};
  Symbol<decltype(aiCreatePropertyStore)> create_settings{handle, "aiCreatePropertyStore"};
  Symbol<decltype(aiReleasePropertyStore)> release_settings{handle, "aiReleasePropertyStore"};
  Symbol<decltype(aiSetImportPropertyInteger)> set{handle, "aiSetImportPropertyInteger"};
  std::mutex mutex;  ///< That interface keeps its last error in one place for all threads.
};

struct Files {
  std::string_view content;
  const std::string* name;
  const UriReader* uris;
};

struct OpenFile : aiFile {
  SharedBytes content;
  std::size_t place = 0;

  static OpenFile& of(aiFile* file) { return *static_cast<OpenFile*>(file); }
};

std::size_t read_from(aiFile* handle, char* to, std::size_t size, std::size_t count) {
  OpenFile& file = OpenFile::of(handle);
  const std::string_view rest = as_text(file.content.bytes).substr(file.place);
  count = size == 0 ? 0 : std::min(count, rest.size() / size);
  file.place += rest.copy(to, count * size);
  return count;
}

aiReturn seek_in(aiFile* handle, std::size_t offset, aiOrigin origin) {
  OpenFile& file = OpenFile::of(handle);
  const std::size_t size = file.content.bytes.size();
  if (origin != aiOrigin_SET) offset += origin == aiOrigin_CUR ? file.place : size;
  if (offset > size) return aiReturn_FAILURE;
  file.place = offset;
  return aiReturn_SUCCESS;
}

aiFile* open_file(aiFileIO* system, const char* path, const char* mode) {
  const Files& files = *reinterpret_cast<const Files*>(system->UserData);
  if (mode[0] != 'r') return nullptr;
  auto file = std::make_unique<OpenFile>();
  try {
    std::string remark;
    file->content = path == *files.name ? SharedBytes{as_bytes(files.content), nullptr}
                                        : files.uris->read(path, remark);
  } catch (const Error&) {
    return nullptr;
  }
  file->ReadProc = read_from;
  file->SeekProc = seek_in;
  file->TellProc = [](aiFile* open) { return OpenFile::of(open).place; };
  file->FileSizeProc = [](aiFile* open) { return OpenFile::of(open).content.bytes.size(); };
  return file.release();
}

void close_file(aiFileIO* /*system*/, aiFile* file) {
  const std::unique_ptr<OpenFile> closed(static_cast<OpenFile*>(file));
}

}  // namespace

std::shared_ptr<const aiScene> import_scene(std::string_view content, const std::string& file_name,
                                            const UriReader& uris) {
  static Library library;
  const std::unique_ptr<aiPropertyStore, decltype(&aiReleasePropertyStore)> settings(
      library.create_settings.call(), library.release_settings.call);
  library.set.call(settings.get(), AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
  Files files{content, &file_name, &uris};
  aiFileIO system{open_file, close_file, reinterpret_cast<aiUserData>(&files)};

  const std::scoped_lock lock(library.mutex);
  const aiScene* scene = library.import.call(file_name.c_str(), 0, &system, settings.get());
  if (scene == nullptr) fail("it cannot be imported: {}", library.last_error.call());
  return {scene, library.release.call};
}

}  // namespace spinney::assimp
