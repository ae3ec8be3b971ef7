tuppence_library(planner LINKS job)
