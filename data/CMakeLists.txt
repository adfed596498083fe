# Programs look for samples relative to themselves, so the build tree mirrors an installation.
foreach(sample plaintext.txt moves.txt matrix.txt)
  configure_file(${sample} "${PROJECT_BINARY_DIR}/share/oclab/${sample}" COPYONLY)
  install(
    FILES ${sample}
    DESTINATION ${CMAKE_INSTALL_DATADIR}/oclab
    COMPONENT programs)
endforeach()
