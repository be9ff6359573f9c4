#include <gmock/gmock.h>

#include "core/4_scenario/expand/expand.h"
#include "core/4_scenario/profile/calibration.h"
#include "core/4_scenario/profile/profile_fields.h"
#include "core/4_scenario/profile/profile_file.h"
#include "core/4_scenario/sim/simulate.h"
#include "tests/support/support.h"

namespace streamscope::test {
namespace {

using testing::HasSubstr;

TEST(Profile, TheShippedOnesSayWhetherTheyWereMeasured) {
  EXPECT_THAT(listProfiles(),
              testing::ElementsAre("a100", "eight-gpus", "h100", "h200", "l4", "one-copy-engine",
                                   "one-queue", "rtx4090", "t4", "two-gpus"));
  for (const std::string& name : listProfiles()) {
    const Profile profile = loadProfile(name);
    EXPECT_EQ(profile.displayName().ends_with("(not measured)"), !name.starts_with('h')) << name;
    EXPECT_EQ(printProfile(parseProfile(printProfile(profile), "")), printProfile(profile));
  }
}

TEST(Profile, ABaseLendsItsFiguresButNotItsStanding) {
  const Profile mine =
      parseProfile("name: Mine\nBase: H200\nlaunch_call: 9 µs\nrows_per_us: 500", "");
  EXPECT_EQ(mine.multiprocessors, 132);
  EXPECT_EQ(mine.launchCall, 9000);
  EXPECT_EQ(mine.rowRate, 0.5);
  EXPECT_FALSE(mine.measured);
}

TEST(Profile, MistakesNameTheirLine) {
  for (const auto& [line, message] : std::vector<std::pair<std::string, std::string>>{
           {"multiprocesors: 4", "did you mean 'multiprocessors'"},
           {"multiprocessors: 0", "must be from 1 to"},
           {"launch_call: 5", "has no unit"},
           {"upload_gb_per_s: 25GB", "not a plain number"},
           {"upload_gb_per_s: 0", "must be from 0.001"},
           {"devices: [1]", "must be a single value"},
           {"base: h300", "no profile is called 'h300'"},
           {"version: 2", "needs a newer Streamscope"},
           {"steps: []", "this is a scenario"},
           {"shared_memory_per_sm: 1KiB", "cannot be more than"}}) {
    EXPECT_THAT(errorOf([text = line] { parseProfile("name: x\n" + text, "p.yaml"); }),
                testing::AllOf(HasSubstr("p.yaml:2:"), HasSubstr(message)));
  }
  EXPECT_THAT(errorOf([] { parseProfile("devices: 1", ""); }), HasSubstr("needs a 'name'"));
}

TEST(Profile, CalibratingASimulatedGpuFindsItsFiguresAgain) {
  Profile truth = loadProfile("h200");
  for (const ProfileField& field : profileFields()) {  // So that none is right by being left alone.
    if (field.unit != ProfileField::Unit::Count && field.unit != ProfileField::Unit::Size &&
        field.name != "sms_in_groups") {
      field.set(truth, field.get(truth) * 0.8);
    }
  }
  Trace trace = simulate(expand(calibrationScenario(true)), truth).trace;
  trace.info.scenario = calibrationScenario(true);
  const Profile found = fitProfile(trace);
  for (const ProfileField& field : profileFields()) {
    const double slack = field.unit == ProfileField::Unit::Time ? 2.0 * kMicrosecond : 0;
    EXPECT_NEAR(field.get(found), field.get(truth), std::max(field.get(truth) * 0.15, slack))
        << field.name;
  }
}

TEST(Profile, TheMedianIsTakenFigureByFigure) {
  const Profile median = medianOf(std::vector<Profile>{{.launchCall = 1, .uploadRate = 20},
                                                       {.launchCall = 2, .uploadRate = 90},
                                                       {.launchCall = 9, .uploadRate = 30}});
  EXPECT_EQ(median.launchCall, 2);
  EXPECT_EQ(median.uploadRate, 30);
}

TEST(Profiles, TakeTheirVersionAsScenariosDo) {
  EXPECT_EQ(parseProfile("version: 1.0\nname: mine", "p.yaml"),
            parseProfile("version: 1\nname: mine", "p.yaml"));
}

}  // namespace
}  // namespace streamscope::test
