find_package(doctest REQUIRED)
# The tests' own code takes longer to optimise than to run.
add_compile_options($<$<CONFIG:Release>:-O1>)
add_library(doctest_main STATIC main.cpp)
target_link_libraries(doctest_main PUBLIC doctest::doctest)

# fftpipe_suite(NAME LIBRARIES...) makes the sources in the folder NAME the test program NAME_tests.
function(fftpipe_suite name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(${name}_tests ${sources})
  target_include_directories(${name}_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name}_tests PRIVATE doctest_main ${ARGN})
  add_test(NAME ${name} COMMAND ${name}_tests)
endfunction()

fftpipe_suite(plan fftpipe_plan)
fftpipe_suite(dsp fftpipe_dsp)
fftpipe_suite(reference fftpipe_reference)
fftpipe_suite(device fftpipe_device)
fftpipe_suite(engine fftpipe_device fftpipe_reference)

fftpipe_suite(builtin fftpipe_device fftpipe_usual_problems fftpipe_reference)
# The engine's suite again, at each of the built-in device's instruction sets. Only x86 has several.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  foreach(simd sse2 avx2 avx512)
    add_test(NAME engine_${simd} COMMAND engine_tests --subcase-exclude=group)
    set_tests_properties(engine_${simd} PROPERTIES ENVIRONMENT "FFTPIPE_DEVICE=builtin;FFTPIPE_SIMD=${simd}")
  endforeach()
endif()

find_package(OpenCL REQUIRED)
fftpipe_suite(api fftpipe::fftpipe fftpipe_reference OpenCL::OpenCL)
fftpipe_suite(io fftpipe_signal)

pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
fftpipe_suite(render fftpipe_render PkgConfig::stb)
fftpipe_suite(run fftpipe_commands fftpipe_reference)
find_package(nlohmann_json REQUIRED)
fftpipe_suite(cli fftpipe_dsp PkgConfig::stb nlohmann_json::nlohmann_json)
add_dependencies(cli_tests fftpipe)
target_compile_definitions(cli_tests PRIVATE FFTPIPE_PROGRAM_FOLDER="$<TARGET_FILE_DIR:fftpipe>"
                                             FFTPIPE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

if(FFTPIPE_FUZZ)
  add_subdirectory(fuzz)
endif()
