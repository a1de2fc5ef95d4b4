find_package(nlohmann_json REQUIRED)
fftpipe_layer(dsp fftpipe_core nlohmann_json::nlohmann_json)

file(GLOB presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/data/presets/*.json)
fftpipe_embed(fftpipe_dsp presets ${presets})
list(TRANSFORM presets REPLACE "^.*/(.+)\\.json$" "\"\\1\"")
list(JOIN presets "," names)
target_compile_definitions(fftpipe_dsp PRIVATE FFTPIPE_PRESET_NAMES=${names})
