#include <sys/wait.h>

#include <csignal>

#include "core/file_calls.hpp"
#include "core/system/read_file.hpp"
#include "core/system/write_files.hpp"
#include "support/testing.hpp"

namespace spinney::test {
namespace {

/// The signal that ends a fork which does this, or 0.
int signal_ending(FunctionRef<void()> work) {
  const pid_t child = ::fork();
  if (child == 0) {
    std::signal(SIGINT, SIG_DFL);
    static_cast<void>(fails_with(work, ""));
    ::_exit(0);
  }
  int status = 0;
  ::waitpid(child, &status, 0);
  return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

TEST(FileTransaction, FlushesEachFileBeforeItsNameAndEachStageBeforeTheNext) {
  const ScratchFolder folder;
  std::string calls;
  const FileCallSpy spy([&](std::string_view call, const std::string& path) {
    calls += call == "rename" ? path.back() : (std::filesystem::is_directory(path) ? '/' : '.');
  });
  FileTransaction transaction;
  transaction.add(folder / "a", as_bytes("1"));
  transaction.add(folder / "b", as_bytes("2"));
  transaction.add_barrier();
  transaction.add(folder / "c", as_bytes("3"));
  transaction.commit();
  EXPECT_EQ(calls, "...ab/c/");
}

TEST(FileTransaction, LeavesNoTemporaryFileWhenInterrupted) {
  // Past some number, files that wait have names, as all do on some file systems.
  for (const int count : {2, 200}) {
    const ScratchFolder folder;
    folder.write("0", "old");
    const auto write = [&](bool is_stopped_early) {
      FileTransaction transaction;
      for (int i = 0; i < count; ++i) transaction.add(folder / std::to_string(i), as_bytes("new"));
      if (is_stopped_early) std::raise(SIGINT);
      const FileCallSpy spy([](std::string_view, const std::string&) { std::raise(SIGINT); });
      transaction.commit();
    };
    EXPECT_EQ(signal_ending([&] { write(true); }), SIGINT);
    EXPECT_EQ(std::pair(folder.entry_count(), folder.read("0")),
              std::pair(std::size_t{1}, std::string("old")));
    EXPECT_EQ(signal_ending([&] { write(false); }), SIGINT);
    EXPECT_EQ(folder.entry_count(), count);
    EXPECT_EQ(folder.read(std::to_string(count - 1)), "new");
  }
}

TEST(FileTransaction, LeavesAProgramsOwnSignalHandlerAlone) {
  const ScratchFolder folder;
  static int interruptions = 0;
  const auto before = std::signal(SIGINT, [](int) { ++interruptions; });
  const FileCallSpy spy([](std::string_view call, const std::string&) {
    if (call == "rename") std::raise(SIGINT);
  });
  write_pieces(folder / "a", std::array{as_bytes("new")});
  std::signal(SIGINT, before);
  EXPECT_EQ(interruptions, 1);
}

TEST(ReadFile, GivesACopyThatOutlastsTheFilesContent) {
  const ScratchFolder folder;
  const std::string content(100'000, 'a');
  const SharedBytes copy = read_file(folder.write("a", content));
  folder.write("a", "b");
  EXPECT_EQ(as_text(copy.bytes), content);
}

}  // namespace
}  // namespace spinney::test
