tuppence_library(catalog LINKS base)
tuppence_embed(catalog catalog_tables ${CMAKE_CURRENT_SOURCE_DIR}/tables
  DEPENDS tables/gpus.csv tables/prices.csv)
