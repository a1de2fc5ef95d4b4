# Installs the program with its manual, and describes the .deb that `cpack` makes of all that is installed.
include(GNUInstallDirs)
install(TARGETS fftpipe)

# Has the program write one of its documents, and installs that as FILE in each of the folders.
function(fftpipe_manual format file)
  set(path ${PROJECT_BINARY_DIR}/manual/${file})
  add_custom_command(OUTPUT ${path} DEPENDS fftpipe COMMAND fftpipe manual ${format} -o ${path} VERBATIM)
  add_custom_target(manual_${format} ALL DEPENDS ${path})
  foreach(folder IN LISTS ARGN)
    install(FILES ${path} DESTINATION ${folder})
  endforeach()
endfunction()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/manual)
set(share ${CMAKE_INSTALL_DATADIR})
fftpipe_manual(man fftpipe.1 ${CMAKE_INSTALL_MANDIR}/man1)
fftpipe_manual(bash fftpipe ${share}/bash-completion/completions)
fftpipe_manual(fish fftpipe.fish ${share}/fish/vendor_completions.d)
# Debian's zsh searches the first under /usr/local, and only the second under /usr.
fftpipe_manual(zsh _fftpipe ${share}/zsh/site-functions ${share}/zsh/vendor-completions)

install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The fftpipe authors")
set(CPACK_PACKAGE_DESCRIPTION "Turns audio, arrays, text and raw samples into spectra, pictures and
machine-learning features with NumPy's and librosa's numbers, on a GPU or a CPU.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# OpenCL is loaded on demand, and only a GPU needs it.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ocl-icd-libopencl1 | libopencl1")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, opencl-icd")
include(CPack)
