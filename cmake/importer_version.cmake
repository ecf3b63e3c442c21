# Writes to OUTPUT a digest of the source files under FOLDERS. Cache entries are keyed by it, so no
# change to an importer can leave a stale entry in use.

cmake_minimum_required(VERSION 3.25)

string(REPLACE "," ";" folders "${FOLDERS}")
set(digests "${LIBRARIES}")
foreach(folder IN LISTS folders)
  file(GLOB files ${folder}/*pp)
  foreach(file IN LISTS files)
    file(SHA1 ${file} digest)
    string(APPEND digests ${digest})
  endforeach()
endforeach()
string(SHA1 version "${digests}")
file(WRITE ${OUTPUT} "namespace spinney {
extern const char* const importer_version;
const char* const importer_version = \"${version}\";
}
")
