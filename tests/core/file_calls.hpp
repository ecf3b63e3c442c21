#pragma once

#include <functional>
#include <string>

namespace spinney::test {

/// While it lives, it is told after each `rename` and `fsync` of this process: the call's name, and
/// the path that was given the name or was flushed.
class FileCallSpy {
 public:
  using Listener = std::function<void(std::string_view call, const std::string& path)>;

  explicit FileCallSpy(Listener listener);
  FileCallSpy(const FileCallSpy&) = delete;
  FileCallSpy& operator=(const FileCallSpy&) = delete;
  ~FileCallSpy();
};

}  // namespace spinney::test
