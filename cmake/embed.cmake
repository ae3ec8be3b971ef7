# tuppence_embed(TARGET FUNCTION FOLDER DEPENDS file...) builds the files of FOLDER into TARGET,
# where `std::span<const EmbeddedFile> tuppence::FUNCTION()` lists them, and
# `std::string_view tuppence::FUNCTION_digest()` names their content.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(tuppence_embed target function folder)
    cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "DEPENDS")
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DFOLDER=${folder} -DOUTPUT=${output}
              -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${arg_DEPENDS} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      VERBATIM)
    target_sources(${target} PRIVATE ${output})
  endfunction()
  return()
endif()

# The assembler reads the files: a compiler takes minutes over megabytes of string literals.
file(GLOB_RECURSE names RELATIVE ${FOLDER} ${FOLDER}/*)
foreach(name ${names})
  file(SHA256 ${FOLDER}/${name} hash)
  file(SIZE ${FOLDER}/${name} size)
  string(SHA256 digest "${digest} ${name} ${hash}")
  set(symbol ${FUNCTION}_${digest})
  string(APPEND definitions "asm(R\"(.pushsection .rodata
${symbol}: .incbin \"${FOLDER}/${name}\"
.popsection)\");
extern \"C\" [[gnu::visibility(\"hidden\")]] const char ${symbol}[];
")
  string(APPEND entries "    {\"${name}\", {${symbol}, ${size}}},\n")
endforeach()
string(SUBSTRING ${digest} 0 16 digest)
file(WRITE ${OUTPUT} "#include \"base/embedded.h\"
${definitions}
namespace tuppence {
std::span<const EmbeddedFile> ${FUNCTION}() {
  static constexpr EmbeddedFile kFiles[] = {
${entries}  };
  return kFiles;
}
std::string_view ${FUNCTION}_digest() { return \"${digest}\"; }
}
")
