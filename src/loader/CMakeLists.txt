tuppence_library(loader LINKS dataset)
