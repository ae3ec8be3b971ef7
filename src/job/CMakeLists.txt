tuppence_library(job LINKS catalog store dep::yaml)
