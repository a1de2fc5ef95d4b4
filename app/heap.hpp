#pragma once

namespace fftpipe {

/// Puts the next few megabytes of the main thread's heap into huge pages. Faulting in small ones is a fifth
/// of a short job's time.
void start_heap_in_huge_pages();

}  // namespace fftpipe
