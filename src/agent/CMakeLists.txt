tuppence_library(agent LINKS net tracking)
