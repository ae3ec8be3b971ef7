tuppence_library(agent LINKS node tracking)
