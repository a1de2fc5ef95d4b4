// OpenCL's functions, looked up on first use, so that the program starts and works where there is no
// libOpenCL. It must come before the C++ bindings.
#pragma once

#include <CL/opencl.h>

#include <algorithm>

namespace fftpipe {

/// Null if it is missing.
void* opencl_symbol(const char* name);

/// Whether the functions below may be called. The one asked for came with OpenCL 1.2.
inline bool has_opencl_library() {
    return opencl_symbol("clRetainDevice") != nullptr;
}

template <std::size_t Size>
struct SymbolName {
    constexpr SymbolName(const char (&name)[Size]) { std::copy_n(name, Size, text); }
    char text[Size];
};

template <SymbolName Name, typename Function>
struct LoadedFunction;

template <SymbolName Name, typename Result, typename... Arguments>
struct LoadedFunction<Name, Result(Arguments...)> {
    static Result call(Arguments... arguments) {
        static const auto function = reinterpret_cast<Result (*)(Arguments...)>(opencl_symbol(Name.text));
        return function(arguments...);
    }
};

}  // namespace fftpipe

// A function that is used and not listed here fails to link.
#define FFTPIPE_LOADED(name) fftpipe::LoadedFunction<#name, decltype(::name)>::call
#define clBuildProgram FFTPIPE_LOADED(clBuildProgram)
#define clCreateBuffer FFTPIPE_LOADED(clCreateBuffer)
#define clCreateCommandQueue FFTPIPE_LOADED(clCreateCommandQueue)
#define clCreateContext FFTPIPE_LOADED(clCreateContext)
#define clCreateKernel FFTPIPE_LOADED(clCreateKernel)
#define clCreateProgramWithBinary FFTPIPE_LOADED(clCreateProgramWithBinary)
#define clCreateProgramWithSource FFTPIPE_LOADED(clCreateProgramWithSource)
#define clEnqueueMapBuffer FFTPIPE_LOADED(clEnqueueMapBuffer)
#define clEnqueueNDRangeKernel FFTPIPE_LOADED(clEnqueueNDRangeKernel)
#define clEnqueueReadBuffer FFTPIPE_LOADED(clEnqueueReadBuffer)
#define clEnqueueUnmapMemObject FFTPIPE_LOADED(clEnqueueUnmapMemObject)
#define clEnqueueWriteBuffer FFTPIPE_LOADED(clEnqueueWriteBuffer)
#define clFinish FFTPIPE_LOADED(clFinish)
#define clFlush FFTPIPE_LOADED(clFlush)
#define clGetCommandQueueInfo FFTPIPE_LOADED(clGetCommandQueueInfo)
#define clGetDeviceIDs FFTPIPE_LOADED(clGetDeviceIDs)
#define clGetDeviceInfo FFTPIPE_LOADED(clGetDeviceInfo)
#define clGetEventInfo FFTPIPE_LOADED(clGetEventInfo)
#define clGetKernelInfo FFTPIPE_LOADED(clGetKernelInfo)
#define clGetKernelWorkGroupInfo FFTPIPE_LOADED(clGetKernelWorkGroupInfo)
#define clGetMemObjectInfo FFTPIPE_LOADED(clGetMemObjectInfo)
#define clGetPlatformIDs FFTPIPE_LOADED(clGetPlatformIDs)
#define clGetPlatformInfo FFTPIPE_LOADED(clGetPlatformInfo)
#define clGetProgramBuildInfo FFTPIPE_LOADED(clGetProgramBuildInfo)
#define clGetProgramInfo FFTPIPE_LOADED(clGetProgramInfo)
#define clReleaseCommandQueue FFTPIPE_LOADED(clReleaseCommandQueue)
#define clReleaseContext FFTPIPE_LOADED(clReleaseContext)
#define clReleaseDevice FFTPIPE_LOADED(clReleaseDevice)
#define clReleaseEvent FFTPIPE_LOADED(clReleaseEvent)
#define clReleaseKernel FFTPIPE_LOADED(clReleaseKernel)
#define clReleaseMemObject FFTPIPE_LOADED(clReleaseMemObject)
#define clReleaseProgram FFTPIPE_LOADED(clReleaseProgram)
#define clRetainCommandQueue FFTPIPE_LOADED(clRetainCommandQueue)
#define clRetainContext FFTPIPE_LOADED(clRetainContext)
#define clRetainDevice FFTPIPE_LOADED(clRetainDevice)
#define clRetainEvent FFTPIPE_LOADED(clRetainEvent)
#define clRetainKernel FFTPIPE_LOADED(clRetainKernel)
#define clRetainMemObject FFTPIPE_LOADED(clRetainMemObject)
#define clRetainProgram FFTPIPE_LOADED(clRetainProgram)
#define clSetKernelArg FFTPIPE_LOADED(clSetKernelArg)
#define clSetMemObjectDestructorCallback FFTPIPE_LOADED(clSetMemObjectDestructorCallback)
