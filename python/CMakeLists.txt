# Puts the package together in python/fftpipe of the build folder, from where it can be imported.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

set(package ${CMAKE_CURRENT_BINARY_DIR}/fftpipe)
set(app ${PROJECT_SOURCE_DIR}/app)
file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
# nanobind's own sources are not held to our warnings, nor to clang-tidy.
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")
nanobind_add_module(_native STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS ${sources}
                    ${app}/commands/job_commands.cpp ${app}/shell/suggestions.cpp)
get_directory_property(warnings DIRECTORY ${PROJECT_SOURCE_DIR} COMPILE_OPTIONS)
target_compile_options(_native PRIVATE ${warnings})
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package} EXPORT_COMPILE_COMMANDS ON)
target_include_directories(_native PRIVATE ${app} ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(_native PRIVATE FFTPIPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(_native PRIVATE fftpipe_commands)
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)

file(GLOB written CONFIGURE_DEPENDS fftpipe/*.py fftpipe/*.pyi fftpipe/py.typed)
add_custom_command(OUTPUT ${package}/_functions.py ${package}/_functions.pyi
  DEPENDS _native write_functions.py ${written}
  COMMAND ${CMAKE_COMMAND} -E copy ${written} ${package}
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${package}
          ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/write_functions.py ${package}
  COMMENT "Writing the Python functions" VERBATIM)
add_custom_target(fftpipe_python ALL DEPENDS ${package}/_functions.py)

if(SKBUILD)
  install(TARGETS _native DESTINATION fftpipe COMPONENT python)
  install(FILES ${written} ${package}/_functions.py ${package}/_functions.pyi DESTINATION fftpipe COMPONENT python)
  # The program itself, so that no Python starts in front of it.
  install(TARGETS fftpipe DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
endif()
