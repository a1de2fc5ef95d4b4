find_package(OpenCL REQUIRED)
fftpipe_layer(device fftpipe_plan fftpipe_reference ${CMAKE_DL_LIBS})
target_include_directories(fftpipe_device SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
fftpipe_embed(fftpipe_device bench ${PROJECT_SOURCE_DIR}/kernels/copy.cl)

# The sources in builtin/compile/ are a step of the build, and no part of the layer.
file(GLOB build_step builtin/compile/*.cpp)
set_source_files_properties(${build_step} PROPERTIES HEADER_FILE_ONLY ON)
add_subdirectory(builtin/compile)
target_link_libraries(fftpipe_device PRIVATE fftpipe_kernels)
