#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include <QObject>

namespace streamscope::test {

/// Each class of window tests, by the name of its file without the ending.
inline std::map<std::string, std::unique_ptr<QObject> (*)()>& windowTests() {
  static std::map<std::string, std::unique_ptr<QObject> (*)()> tests;
  return tests;
}

/// Define one beside a Qt Test class, to add that class to `windowTests`.
template <class Test>
struct Registered {
  explicit Registered(const char* file = __builtin_FILE()) {
    windowTests()[std::filesystem::path(file).stem()] = []() -> std::unique_ptr<QObject> {
      return std::make_unique<Test>();
    };
  }
};

}  // namespace streamscope::test
