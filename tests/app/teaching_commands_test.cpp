#include <sys/stat.h>

#include "core/1_base/json.h"
#include "tests/app/command_line.h"

namespace streamscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using Teaching = CommandLine;

TEST_F(Teaching, EveryFileOfAFolderGetsARow) {
  const std::string solution = contentsOf(dataFile("solutions/overlap-copies.yaml"));
  std::filesystem::create_directories(folder / "class/late");
  (void)folder.with("class/1.yaml", solution);
  (void)folder.with("class/late/from Notepad.yaml.txt", "\xEF\xBB\xBF" + solution);
  (void)folder.with("class/2.yaml", "steps: [kernal]");
  (void)folder.with("class/3.yaml", "steps: [repeat: {times: 3000000, steps: []}]");
  (void)folder.with("class/4.pdf", std::string("%PDF\0\xFF", 6));
  (void)folder.with("class/5.yaml", "#" + std::string(1 << 20, 'x'));
  (void)folder.with("class/=6.yaml", "");
  (void)folder.with("class/.DS_Store", "");
  ASSERT_EQ(::mkfifo((folder / "class/7.yaml").c_str(), 0600), 0);
  const std::vector<std::string> command{
      "grade", "overlap-copies",           folder / "class", folder / "gone.yaml", "--json",
      "-o",    folder / "class/grades.csv"};
  streamscope(command);
  const Outcome result = streamscope(command);
  EXPECT_EQ(result.code, 0) << result.errors;

  std::map<std::string, std::string> rows;
  for (const Json& row : Json::parse(result.out)) {
    rows[std::filesystem::path(row["file"].get<std::string>()).filename()] = row["reasons"].dump();
    EXPECT_EQ(row["passed"], row["reasons"].empty());
    EXPECT_EQ(row["wall_ns"].is_number(), row["reasons"].empty());
  }
  EXPECT_EQ(rows.size(), 9);
  EXPECT_EQ(rows["1.yaml"], "[]");
  EXPECT_EQ(rows["from Notepad.yaml.txt"], "[]");
  EXPECT_THAT(rows["2.yaml"], HasSubstr("Line 1: 'kernal' is not a step"));
  EXPECT_THAT(rows["3.yaml"], HasSubstr("unroll to more than"));
  EXPECT_THAT(rows["5.yaml"], HasSubstr("larger than"));
  EXPECT_THAT(rows["7.yaml"], HasSubstr("not a plain file"));
  EXPECT_THAT(rows["gone.yaml"], HasSubstr("No such file"));
  const std::string table = contentsOf(folder / "class/grades.csv");
  EXPECT_EQ(std::ranges::count(table, '\n'), 10);
  EXPECT_THAT(table, AllOf(testing::StartsWith("file,passed,wall_ns,reasons,source\n"),
                           testing::ContainsRegex("1.yaml,true,26[0-9]+,,simulated")));
}

TEST_F(Teaching, AStudentsTextStaysText) {
  (void)folder.with("=1+1.yaml", R"(steps: ["\e[2J"])");
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder / "");
  const Outcome result = streamscope({"grade", "overlap-copies", "=1+1.yaml", "-o", "out.csv"});
  std::filesystem::current_path(before);
  EXPECT_THAT(result.out, AllOf(HasSubstr("0 of 1 passed"), testing::Not(HasSubstr("\x1b"))));
  EXPECT_THAT(contentsOf(folder / "out.csv"), HasSubstr("\n'=1+1.yaml,false,,"));
}

TEST_F(Teaching, AMistakeOfTheTeacherGradesNothing) {
  expectOneError(streamscope({"grade", scenario, scenario}), 2, "is not an exercise");
  expectOneError(streamscope({"grade", "overlap-copies", scenario, "-o", scenario}), 2, "NAME.csv");
  std::filesystem::create_directory(folder / "empty");
  expectOneError(streamscope({"grade", "overlap-copies", folder / "empty"}), 2, "no submission");
}

TEST_F(Teaching, LessonsChecksATeachersFolder) {
  EXPECT_EQ(streamscope({"lessons", folder / ""}).code, 0);
  (void)folder.with("quiz.yaml", "steps: []\nvariants:\n  v: {choices: [a, b], answer: c}");
  const Outcome result = streamscope({"lessons", folder / ""});
  EXPECT_EQ(result.code, 1);
  EXPECT_THAT(result.out, HasSubstr("quiz"));
  EXPECT_THAT(result.errors, HasSubstr("quiz.yaml:3: the answer 'c'"));
}

TEST_F(Teaching, CopiesWithoutLabelsAreToldApart) {
  const std::string file = folder.with("copies.yaml", R"(streams: {A: {}, B: {}}
buffers: {h: {memory: pinned, size: 32MiB, count: 2}, d: {memory: device, size: 32MiB, count: 2}}
steps:
  - copy: {from: h0, to: d0, stream: A}
  - copy: {from: h1, to: d1, stream: B}
  - copy: {from: d1, to: h1, stream: B}
variants: {v: {expect: [serial: ["copy#0", "copy#2"]]}})");
  EXPECT_EQ(streamscope({"run", file, "-o", folder / "t.sstrace"}).code, 0);
  EXPECT_THAT(streamscope({"explain", folder / "t.sstrace", "--ops", "--kernels"}).out,
              AllOf(HasSubstr("upload on B waited"), HasSubstr("2  download"),
                    HasSubstr("Issue 'copy on line 5' before 'copy on line 4'"),
                    testing::ContainsRegex("% +3 [^\n]* copy\n")));
}

}  // namespace
}  // namespace streamscope::test
