#include "device/buffer.hpp"

#include <new>

#include "fftpipe/error.hpp"

namespace fftpipe {

HostBuffer::HostBuffer(std::size_t size) try {
    bytes = size;
    host = memory_.take(size);
} catch (const std::bad_alloc&) {
    throw Error("out of memory; use a shorter transform");
}

}  // namespace fftpipe
