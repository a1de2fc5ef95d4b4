pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
find_path(STB_INCLUDE_DIR stb/stb_truetype.h REQUIRED)
find_file(FFTPIPE_FONT DejaVuSans.ttf REQUIRED DOC "The TrueType font that is built in for labels"
          PATHS /usr/share/fonts /usr/local/share/fonts PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu TTF)

fftpipe_layer(render fftpipe_core PkgConfig::isal)
target_include_directories(fftpipe_render SYSTEM PRIVATE ${STB_INCLUDE_DIR})
configure_file(${FFTPIPE_FONT} font.ttf COPYONLY)
fftpipe_embed(fftpipe_render font ${CMAKE_CURRENT_BINARY_DIR}/font.ttf)
