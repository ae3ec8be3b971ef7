// A static executable cannot safely load shared libraries. SQLite refers to dlopen for its
// extensions, and OpenSSL to the name look-ups that load NSS modules. We use neither; the linker's
// --wrap option sends those calls here instead.

#include <netdb.h>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names.
extern "C" {
void* __wrap_dlopen(const char* /*file*/, int /*mode*/) { return nullptr; }

hostent* __wrap_gethostbyname(const char* /*name*/) { return nullptr; }

int __wrap_getaddrinfo(const char* /*name*/, const char* /*service*/, const addrinfo* /*hints*/,
                       addrinfo** /*found*/) {
  return EAI_FAIL;
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
