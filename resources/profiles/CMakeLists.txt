# The device profiles, in the build tree where an installation has them.

file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/share/streamscope/profiles SYMBOLIC)
install(DIRECTORY ./ DESTINATION share/streamscope/profiles FILES_MATCHING PATTERN *.yaml)
