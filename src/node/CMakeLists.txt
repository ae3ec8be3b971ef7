tuppence_library(node LINKS job net)
