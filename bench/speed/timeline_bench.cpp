#include <random>

#include <benchmark/benchmark.h>
#include <qcustomplot.h>

#include "bench/speed/percentiles.h"
#include "bench/speed/synthetic.h"
#include "ui/timeline/timeline_plot.h"

namespace streamscope::bench {
namespace {

constexpr QSize kScreen(1920, 1080);
constexpr int kFrames = 200;

/// Times `draw` on views of random places, whose lengths are spread evenly on a logarithmic scale
/// from 100 µs to the whole trace.
void timeFrames(benchmark::State& state, TimeRange extent,
                const std::function<void(TimeRange)>& draw) {
  constexpr double kShortest = 100 * kMicrosecond;
  std::mt19937 random(2);
  std::uniform_real_distribution<double> share;
  const auto whole = static_cast<double>(extent.duration());
  std::vector<double> milliseconds;
  draw(extent);
  while (state.KeepRunning()) {
    const double length = kShortest * std::pow(whole / kShortest, share(random));
    const double start = share(random) * (whole - length);
    milliseconds.push_back(millisecondsOf([&] {
      draw({std::llround(start), std::llround(start + length)});
    }));
  }
  reportPercentiles(state, milliseconds);
}

void repaint(benchmark::State& state) {
  Scene scene{.model = std::make_shared<const TimelineModel>(syntheticTrace(state.range())),
              .options = {.waits = true}};
  TimelinePlot plot(scene, nullptr);
  timeFrames(state, scene.model->extent(), [&](TimeRange view) {
    scene.viewport.show(view, 0);
    scene.arrange(kScreen, 0);
    plot.redraw();
  });
}
BENCHMARK(repaint)
    ->Arg(100'000)
    ->Arg(10'000'000)
    ->Iterations(kFrames)
    ->Unit(benchmark::kMillisecond);

/// The usual way to draw this in QCustomPlot, for comparison. It has no labels and no host lane.
void repaintWithAnItemEach(benchmark::State& state) {
  const Trace trace = syntheticTrace(state.range());
  QCustomPlot plot;
  plot.setViewport({{}, kScreen});
  plot.yAxis->setRange(0, kStreams);
  for (const OpId id : trace.ops.ids()) {
    const Op op = trace.ops[id];
    auto* item = new QCPItemRect(&plot);
    item->setPen(Qt::NoPen);
    item->setBrush(Qt::blue);
    item->topLeft->setCoords(static_cast<double>(op.start), op.stream.value() + 0.8);
    item->bottomRight->setCoords(static_cast<double>(op.end), op.stream.value() + 0.2);
  }
  timeFrames(state, extentOf(trace), [&](TimeRange view) {
    plot.xAxis->setRange(static_cast<double>(view.start), static_cast<double>(view.end));
    plot.replot(QCustomPlot::rpQueuedRefresh);
  });
}
BENCHMARK(repaintWithAnItemEach)->Arg(100'000)->Iterations(kFrames)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace streamscope::bench
