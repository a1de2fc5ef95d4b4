# A program for each library that is installed, so that a missing one costs only its own column.
add_library(peer_main STATIC main.cpp)
target_link_libraries(peer_main PUBLIC fftpipe_reference)

find_package(OpenCL REQUIRED)
add_library(peer_opencl STATIC opencl_peer.cpp)
target_link_libraries(peer_opencl PUBLIC peer_main OpenCL::OpenCL)
target_compile_definitions(peer_opencl PUBLIC CL_HPP_ENABLE_EXCEPTIONS CL_HPP_TARGET_OPENCL_VERSION=120
                                              CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_TARGET_OPENCL_VERSION=120)

add_library(peer_cpu STATIC cpu_peer.cpp)
target_link_libraries(peer_cpu PUBLIC peer_main fftpipe_device)

# Static where possible, so that the program can be copied to a machine without FFTW.
foreach(name fftw3_threads fftw3f_threads fftw3 fftw3f)
  find_library(${name}_LIBRARY NAMES lib${name}.a ${name})
  list(APPEND fftw_libraries ${${name}_LIBRARY})
endforeach()
if(NOT fftw_libraries MATCHES NOTFOUND)
  add_executable(peer_fftw fftw.cpp)
  target_link_libraries(peer_fftw PRIVATE peer_cpu ${fftw_libraries})
endif()

# PyPI's packages have the library only under its versioned name.
find_path(MKL_INCLUDE_DIR mkl_dfti.h PATH_SUFFIXES mkl)
find_library(MKL_LIBRARY NAMES mkl_rt libmkl_rt.so.3 libmkl_rt.so.2)
if(MKL_INCLUDE_DIR AND MKL_LIBRARY)
  add_executable(peer_mkl mkl.cpp)
  target_include_directories(peer_mkl SYSTEM PRIVATE ${MKL_INCLUDE_DIR})
  target_link_libraries(peer_mkl PRIVATE peer_cpu ${MKL_LIBRARY})
  # The newer names for the distances between rows need MKL 2024.
  target_compile_options(peer_mkl PRIVATE -Wno-deprecated-declarations)
endif()

find_library(CLFFT_LIBRARY clFFT)
if(CLFFT_LIBRARY)
  add_executable(peer_clfft clfft.cpp)
  target_link_libraries(peer_clfft PRIVATE peer_opencl ${CLFFT_LIBRARY})
endif()

find_path(VKFFT_INCLUDE_DIR vkFFT.h)
if(VKFFT_INCLUDE_DIR)
  add_executable(peer_vkfft vkfft.cpp)
  target_include_directories(peer_vkfft SYSTEM PRIVATE ${VKFFT_INCLUDE_DIR})
  target_link_libraries(peer_vkfft PRIVATE peer_opencl)
  # Its host code only writes the kernels, and takes minutes to optimise.
  target_compile_options(peer_vkfft PRIVATE -O0 -w)
endif()
