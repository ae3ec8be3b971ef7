tuppence_library(image LINKS base dep::highway dep::jpeg dep::png dep::tiff dep::webp)
