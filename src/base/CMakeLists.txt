tuppence_library(base LINKS
  dep::crypto dep::expected dep::fmt dep::json dep::sqlite dep::xxhash Threads::Threads)
set_source_files_properties(version.cpp PROPERTIES
  COMPILE_DEFINITIONS TUPPENCE_VERSION="${PROJECT_VERSION}")
