tuppence_library(net LINKS base dep::boost dep::ssl)
