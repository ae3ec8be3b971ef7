tuppence_library(store LINKS base net)
