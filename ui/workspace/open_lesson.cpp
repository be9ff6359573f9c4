#include "ui/workspace/open_lesson.h"

#include "core/1_base/files.h"

namespace streamscope {

void OpenLesson::replace(std::optional<Lesson> lesson) {
  lesson_ = std::move(lesson);
  revealed_.clear();
}

void OpenLesson::reveal(const std::string& variant) {
  revealed_.insert(variant);
  emit revealed(variant);
}

bool OpenLesson::keepsAnswer(const std::string& variant) const {
  const Node& fields = document_.variants()[variant];
  return !(fields["answer"].empty() && fields["explanation"].empty()) &&
         !revealed_.contains(variant);
}

bool OpenLesson::awaitsPrediction() const {
  return keepsAnswer(document_.choices().variant) && !document_.variant()["choices"].empty() &&
         !document_.isAltered();
}

std::filesystem::path OpenLesson::recordingOf(const std::string& variant) const {
  const bool isOriginal = lesson_ && !document_.isAltered();
  return isOriginal && isPresent(lesson_->recording(variant)) ? lesson_->recording(variant)
                                                              : std::filesystem::path();
}

}  // namespace streamscope
