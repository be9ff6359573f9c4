// Any other file that is opened as a trace. Its seeds decide which importer it reaches.

#include "tests/fuzz/exercise.h"

void streamscope::fuzz::tryInput(std::string_view bytes) {
  exerciseFile(bytes);
}
