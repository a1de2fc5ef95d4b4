# libFuzzer programs for the parsers. The top level adds the sanitizers when FFTPIPE_FUZZ is on.
# Coverage is traced in the parsers alone, since it would slow down the tests that share this build.
target_compile_options(fftpipe_io PRIVATE -fsanitize=fuzzer-no-link)
foreach(parser audio list npy parameters stream tar text)
  add_executable(fuzz_${parser} ${parser}.cpp)
  target_link_libraries(fuzz_${parser} PRIVATE fftpipe_io)
  target_link_options(fuzz_${parser} PRIVATE -fsanitize=fuzzer)
endforeach()
