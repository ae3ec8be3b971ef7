tuppence_library(image LINKS base dep::highway dep::jpeg dep::png dep::tiff dep::webp)

# The effects are plain loops, which GCC vectorises only with these. Neither changes a result.
file(GLOB effects CONFIGURE_DEPENDS effects/*.cpp)
set_source_files_properties(${effects} PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")
