# The lessons and their recordings, in the build tree where an installation has them.

set(share ${PROJECT_BINARY_DIR}/share/streamscope)
file(MAKE_DIRECTORY ${share})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${share}/lessons SYMBOLIC)

install(DIRECTORY ./ DESTINATION share/streamscope/lessons
  FILES_MATCHING PATTERN *.yaml PATTERN *.sstrace)
