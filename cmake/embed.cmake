# fftpipe_embed(TARGET NAME FILES...) builds the files into TARGET unchanged. Its sources can then include
# "embedded_NAME.hpp" and call fftpipe::embedded_NAME("file.ext"), which is empty for an unknown name.
function(fftpipe_embed target name)
  set(blobs "")
  set(cases "")
  foreach(path IN LISTS ARGN)
    get_filename_component(file ${path} NAME)
    string(MAKE_C_IDENTIFIER "fftpipe_${name}_${file}" symbol)
    string(APPEND blobs
      "asm(R\"(.pushsection .rodata\n.balign 16\n${symbol}: .incbin \"${path}\"\n${symbol}_end:\n.popsection)\");\n"
      "extern \"C\" __attribute__((visibility(\"hidden\"))) const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND cases "    if (file == \"${file}\") return {${symbol}, ${symbol}_end};\n")
  endforeach()
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/generated/embedded_${name})
  set(signature "std::string_view embedded_${name}(std::string_view file)")
  file(CONFIGURE OUTPUT ${stem}.hpp @ONLY
       CONTENT "#pragma once\n#include <string_view>\nnamespace fftpipe {\n@signature@;\n}\n")
  file(CONFIGURE OUTPUT ${stem}.cpp @ONLY
       CONTENT "#include <string_view>\n@blobs@namespace fftpipe {\n@signature@ {\n@cases@    return {};\n}\n}\n")
  set_source_files_properties(${stem}.cpp PROPERTIES OBJECT_DEPENDS "${ARGN}" SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${target} PRIVATE ${stem}.cpp)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
endfunction()
