// The test program's own `rename` and `fsync` take the place of the C library's.

#include "core/file_calls.hpp"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>

namespace spinney::test {
namespace {

FileCallSpy::Listener file_call_listener;

}  // namespace

FileCallSpy::FileCallSpy(Listener listener) { file_call_listener = std::move(listener); }
FileCallSpy::~FileCallSpy() { file_call_listener = {}; }

}  // namespace spinney::test

int spied_rename(const char* from, const char* to) asm("rename");
int spied_fsync(int file) asm("fsync");

int spied_rename(const char* from, const char* to) {
  const int result = ::renameat(AT_FDCWD, from, AT_FDCWD, to);
  if (spinney::test::file_call_listener) spinney::test::file_call_listener("rename", to);
  return result;
}

int spied_fsync(int file) {
  if (spinney::test::file_call_listener) {
    spinney::test::file_call_listener(
        "fsync", std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(file)));
  }
  return static_cast<int>(::syscall(SYS_fsync, file));
}
