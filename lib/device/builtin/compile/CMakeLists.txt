# Compiles kernels/ for the processor, into the library fftpipe_builtin_programs.
find_program(FFTPIPE_CLANG NAMES clang clang-21 clang-20 clang-19 clang-18 clang-17 clang-16 clang-15 clang-14 REQUIRED
             DOC "Clang 14 or later, which compiles the kernels of the built-in device")

add_library(fftpipe_usual_problems STATIC usual_problems.cpp)
target_link_libraries(fftpipe_usual_problems PUBLIC fftpipe_dsp fftpipe_plan)

# As a shared library, one copy of the kernels serves both the program and the Python module.
if(FFTPIPE_SHARED_KERNELS)
  set(linkage SHARED)
else()
  set(linkage STATIC)
endif()
add_library(fftpipe_kernels ${linkage} programs.cpp)
set_target_properties(fftpipe_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(fftpipe_kernels PRIVATE $<TARGET_PROPERTY:fftpipe_plan,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(fftpipe_kernels PRIVATE fftpipe_builtin_programs)

# They take long to compile, and no C++ flag changes them.
set(FFTPIPE_BUILTIN_PROGRAMS "" CACHE FILEPATH "libfftpipe_builtin_programs.a of another build of the same sources")
if(FFTPIPE_BUILTIN_PROGRAMS)
  add_library(fftpipe_builtin_programs STATIC IMPORTED GLOBAL)
  set_target_properties(fftpipe_builtin_programs PROPERTIES IMPORTED_LOCATION ${FFTPIPE_BUILTIN_PROGRAMS})
  return()
endif()

add_executable(fftpipe_write_programs write_programs.cpp)
set_target_properties(fftpipe_write_programs PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(fftpipe_write_programs PRIVATE fftpipe_plan fftpipe_usual_problems)
fftpipe_embed(fftpipe_write_programs builtin ${CMAKE_CURRENT_SOURCE_DIR}/library.cl ${CMAKE_CURRENT_SOURCE_DIR}/main.cl)

# Only the planner knows the programs, so they are dealt out to a fixed number of parts that compile in parallel.
set(last_part 12)
math(EXPR parts "${last_part} + 1")
set(options -O2 -fPIC -fvisibility=hidden -w -r -nostdlib --ld-path=${CMAKE_LINKER})
if(CMAKE_CROSSCOMPILING)
  list(APPEND options --target=${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
endif()
set(opencl_options -cl-std=CL1.2 -Xclang -cl-ext=+cl_khr_fp64 -cl-no-stdinc -include opencl-c-base.h)
foreach(part RANGE ${last_part})
  list(APPEND argument_files ${CMAKE_CURRENT_BINARY_DIR}/part_${part}.txt)
  list(APPEND objects ${CMAKE_CURRENT_BINARY_DIR}/part_${part}.o)
  add_custom_command(OUTPUT part_${part}.o DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/part_${part}.txt
    COMMAND ${FFTPIPE_CLANG} ${options} "$<$<BOOL:${part}>:${opencl_options}>" @part_${part}.txt -o part_${part}.o
    COMMENT "Compiling the built-in kernels, part ${part}" COMMAND_EXPAND_LISTS VERBATIM)
endforeach()
add_custom_command(OUTPUT ${argument_files} COMMAND fftpipe_write_programs ${parts} DEPENDS fftpipe_write_programs
  COMMENT "Planning the built-in kernels" VERBATIM)

add_library(fftpipe_builtin_programs STATIC ${objects})
set_target_properties(fftpipe_builtin_programs PROPERTIES LINKER_LANGUAGE CXX)
