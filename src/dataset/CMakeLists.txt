tuppence_library(dataset LINKS image store)
