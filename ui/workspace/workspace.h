#pragma once

#include "ui/workspace/opener.h"

namespace streamscope {

/// What the window works on, without its widgets. Each part uses only those above it.
class Workspace {
 public:
  Workspace();

  Notices notices;
  Document document;
  OpenLesson lesson{document};
  /// For slow work that the user has asked for.
  BackgroundJob job;
  Runs runs{document, lesson, job, notices};
  LivePreview preview{document, lesson, runs, notices};
  Opener opener{document, lesson, runs, preview, job, notices};

  bool save(const std::filesystem::path& file);
  /// False if a trace with no scenario is all that is open. Then it says `refusal`, and how to get
  /// one.
  bool requireScenario(const QString& refusal);
};

}  // namespace streamscope
