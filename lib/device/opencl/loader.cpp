#include <dlfcn.h>

#include "device/opencl/api.hpp"

namespace fftpipe {

void* opencl_symbol(const char* name) {
    // What the process already has comes first: a simulator such as Oclgrind, or a caller's own library.
    if (void* const symbol = ::dlsym(RTLD_DEFAULT, name)) return symbol;
    static void* const library = ::dlopen("libOpenCL.so.1", RTLD_LAZY);
    return library != nullptr ? ::dlsym(library, name) : nullptr;
}

}  // namespace fftpipe
