tuppence_library(provider LINKS dataset node)
