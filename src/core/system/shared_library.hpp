#pragma once

#include <dlfcn.h>

#include "core/fail.hpp"

namespace spinney {

/// A library that is opened at run time. It is never closed, since libraries leave thread-local
/// state behind.
class SharedLibrary {
 public:
  /// `users` says in the error what needs it.
  SharedLibrary(const char* name, std::string_view users)
      : name_(name), handle_(dlopen(name, RTLD_LAZY | RTLD_LOCAL)) {
    if (handle_ == nullptr) {
      fail(ErrorKind::system, "{} need {}, which cannot be opened: {}", users, name, dlerror());
    }
  }

  [[nodiscard]] void* find(const char* symbol) const {
    void* address = dlsym(handle_, symbol);
    if (address == nullptr) fail("{} lacks {}", name_, symbol);
    return address;
  }

 private:
  const char* name_;
  void* handle_;
};

/// A function of such a library, called with the type that its header declares.
template <class Function>
struct Symbol {
  Symbol(const SharedLibrary& library, const char* name)
      : call(reinterpret_cast<Function*>(library.find(name))) {}

  Function* call;
};

}  // namespace spinney
