tuppence_library(tracking LINKS job)
