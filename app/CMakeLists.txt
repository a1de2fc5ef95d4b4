file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(main|parser)\\.cpp$")
add_library(fftpipe_cli STATIC ${sources})
target_include_directories(fftpipe_cli PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
find_package(nlohmann_json REQUIRED)
target_link_libraries(fftpipe_cli PUBLIC fftpipe_commands fftpipe_batch
                      PRIVATE fftpipe_reference nlohmann_json::nlohmann_json)

find_package(CLI11 REQUIRED)
add_executable(fftpipe main.cpp shell/parser.cpp)
target_link_libraries(fftpipe PRIVATE fftpipe_cli CLI11::CLI11)
# CLI11 is large and runs once, so size matters more than speed.
set_source_files_properties(shell/parser.cpp PROPERTIES
  COMPILE_DEFINITIONS FFTPIPE_VERSION="${PROJECT_VERSION}" COMPILE_OPTIONS -Os)
set_source_files_properties(manual/man_page.cpp PROPERTIES COMPILE_DEFINITIONS FFTPIPE_VERSION="${PROJECT_VERSION}")
