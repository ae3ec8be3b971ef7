tuppence_library(dataset LINKS image store dep::archive)
