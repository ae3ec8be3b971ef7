tuppence_library(control LINKS planner provider tracking)
