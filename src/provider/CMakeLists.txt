tuppence_library(provider LINKS dataset node)
include(ray/driver.cmake)
