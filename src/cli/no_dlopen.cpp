// A static executable cannot safely load shared libraries. SQLite refers to dlopen for its
// extensions, which we never use; the linker's --wrap option sends it here instead.

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): the linker's name.
extern "C" void* __wrap_dlopen(const char* /*file*/, int /*mode*/) { return nullptr; }
