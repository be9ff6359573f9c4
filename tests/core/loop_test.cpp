// Finding a program's iterations and their steady state.

#include <random>

#include <gmock/gmock.h>

#include "core/4_analysis/range_choice.h"
#include "tests/support/made_up_program.h"

namespace streamscope::test {
namespace {

class MainLoop : public testing::Test, protected MadeUpProgram {
 protected:
  /// About 2 ms of the GPU's time.
  void trainingStep() {
    backwardPass();
    kernel("multi_tensor_apply_kernel", 100);
  }

  void backwardPass() {
    kernels("forward_", 4, 200);
    onOtherThread([&] { kernels("backward_", 5, 220); });
  }

  static void repeat(int times, const std::function<void(int)>& body) {
    for (int i = 0; i < times; ++i) {
      body(i);
    }
  }

  [[nodiscard]] Loop loop() const { return analysed().analysis.loop.value(); }

  static auto isAbout(double microseconds) {
    return testing::ResultOf([](Nanos time) { return static_cast<double>(time) / kMicrosecond; },
                             testing::DoubleNear(microseconds, microseconds / 50));
  }
};

TEST_F(MainLoop, LeavesOutStartUpWarmUpAndExit) {
  repeat(300, [&](int) { upload(1000, 2); });
  repeat(43, [&](int i) {
    work(i < 3 ? 30'000 : 0);
    trainingStep();
    item();
  });
  work(500'000);
  kernel("farewell", 10);
  EXPECT_EQ(loop().count(), 40);
  EXPECT_THAT(loop().mean(), isAbout(2030));
}

TEST_F(MainLoop, IsNotStretchedByACallThatStartUpAndExitMakeToo) {
  const auto setUp = [&](int i) {
    repeat(i % 3 + 2, [&](int) { upload(1000, 2); });
    item();
  };
  repeat(9, setUp);
  repeat(16, [&](int) {
    kernels("layer_", 7, 300);
    item();
  });
  repeat(4, setUp);
  EXPECT_THAT(loop().count(), testing::AllOf(testing::Ge(14), testing::Le(16)));
  EXPECT_THAT(loop().mean(), isAbout(2120));
}

TEST_F(MainLoop, IsTimedByTheGpuWhenTheHostRunsAhead) {
  repeat(30, [&](int) { trainingStep(); });
  EXPECT_EQ(loop().count(), 30);
  EXPECT_THAT(loop().mean(), isAbout(2010));
}

TEST_F(MainLoop, IsTheTokenAndNeitherTheLayerNorTheRequest) {
  repeat(3, [&](int) {
    kernels("prefill_", 6, 900);
    repeat(20, [&](int) {
      kernels("embed_", 2, 10);
      repeat(12, [&](int) { kernels("layer_", 5, 100); });
      kernels("sample_", 4, 10);
      item();
    });
  });
  EXPECT_THAT(loop().count(), testing::AllOf(testing::Ge(40), testing::Le(60)));
  EXPECT_THAT(loop().timeOf(loop().typical()).duration(), isAbout(6150));
}

TEST_F(MainLoop, IsTheTokenWhenLayersHaveUnlikeHalves) {
  repeat(30, [&](int) {
    kernel("embed", 100);
    repeat(8, [&](int) {
      for (const auto& [half, extra] : {std::pair("attend_", 3), {"activate_", 1}}) {
        kernels("shared_", 4, 100);
        kernels(half, extra, 100);
      }
    });
    kernels("sample_", 4, 100);
  });
  EXPECT_EQ(loop().count(), 30);
}

TEST_F(MainLoop, SeesNoCycleInTwoSlowIterations) {
  repeat(60, [&](int i) {
    trainingStep();
    item();
    work(i == 12 || i == 33 ? 8000 : 0);
  });
  EXPECT_EQ(loop().count(), 60);
}

TEST_F(MainLoop, IsTheOptimizersStepWhenGradientsAreAccumulated) {
  repeat(10, [&](int) {
    repeat(3, [&](int) { backwardPass(); });
    trainingStep();
  });
  EXPECT_EQ(loop().count(), 10);
}

TEST_F(MainLoop, IsNotTheCycleOfItsShapes) {
  repeat(200, [&](int i) {
    kernels("layer_", 6, 100);
    kernels(fmt::format("aligned_to_{}_", i % 4), 3, 100);
  });
  EXPECT_THAT(loop().mean(), isAbout(909));
}

TEST_F(MainLoop, HasCheckpointsInItsMeanButNotInItsMedian) {
  for (const int count : {65, 200}) {
    static_cast<MadeUpProgram&>(*this) = {};
    repeat(count, [&](int i) {
      trainingStep();
      item();
      if (i % 10 == 9) {
        repeat(5, [&](int) { item(); });
        work(20'000);
      }
    });
    EXPECT_THAT(loop().timeOf(loop().typical()).duration(), isAbout(2030)) << count;
    EXPECT_THAT(loop().mean(), isAbout(4040)) << count;
    EXPECT_THAT(loop().timeOf(loop().slowest()).duration(), isAbout(22'130)) << count;
  }
}

TEST_F(MainLoop, BeginsWhereTheProgramStartsItsOwnClock) {
  repeat(50, [&](int i) {
    if (i == 10) {
      wait("cudaDeviceSynchronize");
    }
    trainingStep();
  });
  EXPECT_EQ(loop().first, 10);
}

TEST_F(MainLoop, BeginsAfterASyncThatLiesBetweenTwoMarkedSteps) {
  repeat(23, [&](int i) {
    range("step", [&] { trainingStep(); });
    if (i == 2) {
      wait("cudaDeviceSynchronize");
    }
  });
  EXPECT_EQ(loop().count(), 20);
}

TEST_F(MainLoop, IsNotFoundInWorkThatDoesNotRepeatOrThatIsOnlySetUp) {
  kernels("once_", 20, 100);
  EXPECT_FALSE(analysed().analysis.loop);
  repeat(5, [&](int) { kernel("again", 10'000); });
  EXPECT_FALSE(analysed().analysis.loop);
  repeat(100, [&](int) { upload(1000, 2); });
  kernel("solve", 5'000'000);
  const AnalysedTrace run = analysed();
  EXPECT_FALSE(run.analysis.loop);
  EXPECT_EQ(run.analysis.findings.at(0).phase, Phase::Whole);
}

TEST_F(MainLoop, FollowsTheProfilersSteps) {
  repeat(2, [&](int i) {
    range(fmt::format("ProfilerStep#{}", i), [&] { repeat(20, [&](int) { trainingStep(); }); });
  });
  EXPECT_EQ(loop().size(), 2);
  EXPECT_THAT(loop().mean(), isAbout(40'200));
}

TEST_F(MainLoop, ALoneStepIsAsLongAsItsRange) {
  range("ProfilerStep#1", [&] {
    work(5000);
    trainingStep();
    item();
  });
  EXPECT_THAT(loop().mean(), isAbout(7030));
}

TEST_F(MainLoop, HasItsCutsInOrderWhateverTheWork) {
  std::minstd_rand random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same cases each time.
  for (int trial = 0; trial < 400; ++trial) {
    static_cast<MadeUpProgram&>(*this) = {};
    repeat(static_cast<int>(4 + random() % 60), [&](int) {
      work(random() % 8 == 0 ? 2000 : 0);
      random() % 6 == 0 ? item() : kernel(std::to_string(random() % 3), 100);
    });
    if (const std::optional<Loop> found = analysed().analysis.loop) {
      EXPECT_TRUE(std::ranges::is_sorted(found->cuts, {}, &Loop::Cut::calls)) << trial;
      EXPECT_LT(found->first, found->end) << trial;
    }
  }
}

TEST_F(MainLoop, FollowsRangesThatNameAStepButNotThoseOfLayers) {
  for (const auto& [name, count] :
       {std::pair("micro_batch", 40), {"encoder", 10}, {"batch_norm", 10}, {"substep", 10}}) {
    static_cast<MadeUpProgram&>(*this) = {};
    repeat(10, [&, label = name](int) {
      repeat(4, [&](int) { range(label, [&] { backwardPass(); }); });
      kernel("multi_tensor_apply_kernel", 100);
    });
    EXPECT_EQ(loop().size(), count) << name;
  }
}

TEST_F(MainLoop, ARepeatedRangeMeansItsTypicalInstance) {
  for (const int length : {90'000, 1000, 3000, 2000, 1500}) {
    range(fmt::format("step {}", length), [&] {
      work(length);
      trainingStep();
    });
  }
  const AnalysedTrace run = analysed();
  const auto lengthOf = [&](const char* name) {
    return RangeChoice{.name = name}.in(run.trace).value_or(TimeRange()).duration();
  };
  EXPECT_THAT(lengthOf("step"), isAbout(2100));
  EXPECT_THAT(lengthOf("step 3000"), isAbout(3100));
  EXPECT_THAT(errorOf([&] { lengthOf("sync_stall"); }), testing::HasSubstr("no loop with"));
}

}  // namespace
}  // namespace streamscope::test
