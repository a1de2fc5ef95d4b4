# libFuzzer programs for the parsers. The top level instruments the libraries when FFTPIPE_FUZZ is on.
foreach(parser audio npy parameters stream text)
  add_executable(fuzz_${parser} ${parser}.cpp)
  target_link_libraries(fuzz_${parser} PRIVATE fftpipe_io)
  target_link_options(fuzz_${parser} PRIVATE -fsanitize=fuzzer)
endforeach()
