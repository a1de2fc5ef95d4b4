cmake_minimum_required(VERSION 3.22)
project(fftpipe VERSION 0.2.0 DESCRIPTION "FFTs and spectrograms for shell pipelines, on OpenCL" LANGUAGES CXX)

option(FFTPIPE_BUILD_TESTS "Build the test suites" ON)
option(FFTPIPE_BUILD_PYTHON "Build the Python module, into python/ of the build folder (needs nanobind)" OFF)
option(FFTPIPE_SHARED_KERNELS "Keep the built-in device's kernels in a shared library, as the wheel does" OFF)
option(FFTPIPE_BUILD_PEERS "Build the benchmark's programs for MKL, FFTW, clFFT and VkFFT" OFF)
option(FFTPIPE_WERROR "Treat compiler warnings as errors" OFF)
option(FFTPIPE_FUZZ "Build the libFuzzer programs in tests/fuzz (needs Clang)" OFF)
# Most of a source file's compile time goes into the same headers.
option(CMAKE_UNITY_BUILD "Compile several sources as one" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16 CACHE STRING "Sources that are compiled as one")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${FFTPIPE_WERROR}>:-Werror>)
if(FFTPIPE_FUZZ)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/embed.cmake)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(spdlog REQUIRED)

# fftpipe_layer(NAME LIBRARIES...) makes the sources in the current folder the target fftpipe_NAME.
function(fftpipe_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(fftpipe_${name} STATIC ${sources})
  set_target_properties(fftpipe_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  target_include_directories(fftpipe_${name} PUBLIC ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR}/lib/include)
  target_link_libraries(fftpipe_${name} PUBLIC ${ARGN})
endfunction()

foreach(folder lib/core lib/plan lib/reference lib/dsp lib/device lib/io lib/render lib/signal lib/run
               lib/commands lib/batch lib/api app)
  add_subdirectory(${folder})
endforeach()

if(FFTPIPE_BUILD_PEERS)
  add_subdirectory(scripts/benchmark/native)
endif()

if(FFTPIPE_BUILD_PYTHON)
  add_subdirectory(python)
endif()

include(cmake/packaging.cmake)

if(FFTPIPE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
