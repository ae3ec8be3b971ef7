tuppence_library(provider LINKS job)
