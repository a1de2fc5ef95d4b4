# The installed library: the layers behind the headers in lib/include, with nothing else exported.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(fftpipe_library SHARED ${sources} $<TARGET_OBJECTS:fftpipe_commands>)
add_library(fftpipe::fftpipe ALIAS fftpipe_library)
set_target_properties(fftpipe_library PROPERTIES
  OUTPUT_NAME fftpipe EXPORT_NAME fftpipe CXX_VISIBILITY_PRESET hidden
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_include_directories(fftpipe_library PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(fftpipe_library PUBLIC cxx_std_20)
target_link_libraries(fftpipe_library PRIVATE fftpipe_commands)
target_link_options(fftpipe_library PRIVATE LINKER:--as-needed LINKER:--exclude-libs,ALL)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/fftpipe)
write_basic_package_version_file(fftpipeConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS fftpipe_library EXPORT fftpipe COMPONENT library)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/lib/include/fftpipe TYPE INCLUDE COMPONENT library)
install(EXPORT fftpipe FILE fftpipeConfig.cmake NAMESPACE fftpipe:: DESTINATION ${package_folder} COMPONENT library)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/fftpipeConfigVersion.cmake DESTINATION ${package_folder} COMPONENT library)
