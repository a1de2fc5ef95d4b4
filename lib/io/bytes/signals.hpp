// What the signals that end a process do first.
#pragma once

#include <csignal>
#include <initializer_list>

namespace fftpipe {

/// Lets the functions below install handlers. For programs, not libraries: call it before the first thread
/// starts.
void allow_signal_handlers();

/// Does nothing for a signal that is ignored, as under nohup.
void catch_signals(std::initializer_list<int> numbers, void (*handler)(int));

/// Has `clean_up` run before a signal ends the process. It must be safe in a signal handler.
void on_fatal_signal(void (*clean_up)());

/// From now on, the first SIGINT ends each pipe that a `ByteInput` opens by its path, after the bytes that
/// have arrived. The second ends the process.
void end_pipes_on_interrupt();
bool was_interrupted();
/// It becomes readable at that first SIGINT. Negative unless `end_pipes_on_interrupt` was called.
int interrupt_descriptor();

/// Ends the process as that signal does by default.
void die_of(int signal_number);

}  // namespace fftpipe
