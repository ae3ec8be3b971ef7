tuppence_library(image LINKS base dep::highway dep::jpeg dep::png dep::tiff dep::webp)

# These are plain loops, which GCC vectorises only with the options. Neither changes a result.
file(GLOB loops CONFIGURE_DEPENDS effects/*.cpp jpeg/huffman.cpp taps.cpp)
set_source_files_properties(${loops} PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")
