// Debian's static libjpeg, libpng and libtiff are compiled for executables: they expect the
// variable `stderr` at a fixed distance, which a shared library cannot promise of one in glibc. The
// linker's --wrap option points them at this copy instead.

#include <cstdio>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names.
extern "C" {
__attribute__((visibility("default"))) extern std::FILE* __real_stderr;
std::FILE* __wrap_stderr = __real_stderr;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
