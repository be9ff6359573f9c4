#include "cupti/watcher/kernel_watch.h"

#include <algorithm>
#include <thread>
#include <utility>

namespace streamscope::watcher {
namespace {

using races::Access;
using races::Footprint;

/// No launch is foreseen before so many, so that a short program is watched in full.
constexpr std::uint64_t kFirstLaunches = 2000;
constexpr std::size_t kMostPieces = 1 << 22;
constexpr std::size_t kMostGrids = 1024;
/// Work that has not ended after this long is taken to wait for something that is yet to be issued.
constexpr Nanos kLongestDrain = 10 * kSecond;

const std::shared_ptr<races::Forecast>& forecastFor(const Launch& launch) {
  auto& forecasts = launch.kernel->forecasts;
  if (forecasts.size() > kMostGrids) {
    forecasts.clear();
  }
  std::shared_ptr<races::Forecast>& forecast = forecasts[launch.grid];
  forecast = forecast ? forecast : std::make_shared<races::Forecast>();
  return forecast;
}

/// The flags that it polls and does not set, so that only its end shows what it came after.
std::vector<races::Address> awaitedFlagsOf(const Footprint& footprint) {
  std::vector<races::Address> flags;
  for (const Access& poll : footprint) {
    const auto sets = [&](const Access& own) {
      return (own.touch == Touch::Update || own.touch == Touch::Write) && overlap(own, poll);
    };
    if (poll.touch == Touch::Poll && std::ranges::none_of(footprint, sets)) {
      flags.push_back(poll.start);
    }
  }
  return flags;
}

Coverage coverageOf(const Footprint& footprint) {
  return std::ranges::all_of(footprint, &Access::isExact) ? Coverage::Instrumented
                                                          : Coverage::ByArguments;
}

/// Adds what the patches cannot have seen. Returns false if nothing is known of that.
bool addUnseen(const Kernel& kernel, const races::Arguments& arguments, bool isWhole,
               Footprint& footprint) {
  if (isWhole && !kernel.facts.loadsTensors && !kernel.facts.storesTensors) {
    return true;
  }
  Footprint unseen = isWhole ? arguments.mappedTensors(kernel.facts.storesTensors) : Footprint();
  unseen = unseen.empty() ? arguments.allocations() : unseen;
  footprint.insert(footprint.end(), unseen.begin(), unseen.end());
  return !unseen.empty();
}

}  // namespace

KernelWatch::KernelWatch(CUcontext context, const Shared& shared)
    : shared_(shared),
      probe_(Probe::make(context)),
      watchesEveryLaunch_(!environmentVariable(spool::kEveryLaunchVariable).empty()) {}

void KernelWatch::prepare(Plans& plans) {
  unpatchIdleModules();
  std::vector<Plan*> wanting;
  for (Plan& plan : plans.each) {
    if (plan.launch == nullptr ? probe_ != nullptr : needsWatching(plan)) {
      wanting.push_back(&plan);
    }
  }
  const auto count =
      static_cast<std::uint32_t>(std::min<std::size_t>(wanting.size(), patches::kTickets / 2));
  std::optional<std::uint32_t> first = findTickets(count);
  if (!first && drain(kLongestDrain)) {
    first = findTickets(count);
  }
  plans.firstTicket = first.value_or(0);
  plans.tickets = first ? count : 0;
  nextTicket_ = first ? *first + count : nextTicket_;
  for (std::uint32_t each = 0; each < plans.tickets; ++each) {
    watch(*wanting[each], plans.firstTicket + each);
  }
  for (Plan& plan : plans.each) {
    if (plan.coverage == Coverage::Unknown && !plan.ticket &&
        addUnseen(*plan.launch->kernel, shared_.memory.argumentsOf(plan.launch->words), false,
                  plan.footprint)) {
      plan.coverage = Coverage::ByArguments;
    }
  }
  ++calls_;
}

/// If it is not foreseen, its coverage is unknown so far.
bool KernelWatch::needsWatching(Plan& plan) {
  const Launch& launch = *plan.launch;
  const std::shared_ptr<Module>& module = launch.kernel->module;
  if (++launches_ > kFirstLaunches && !watchesEveryLaunch_) {
    if (std::optional<Footprint> foreseen = forecastFor(launch)->of(launch.words)) {
      plan.footprint = std::move(*foreseen);
      plan.coverage = coverageOf(plan.footprint);
      return false;
    }
  }
  plan.coverage = Coverage::Unknown;
  return !plan.isOfOtherContext && ensurePatched(module);
}

bool KernelWatch::ensurePatched(const std::shared_ptr<Module>& module) {
  if (!probe_ || !module || !module->facts || module->refusesPatches) {
    return false;
  }
  if (!module->isPatched && (module->lastWatched == 0 || drain(kLongestDrain))) {
    module->refusesPatches = !shared_.code.setPatched(*module, true);
    module->patience *= 2;
  }
  module->lastWatched = spool::now();
  if (module->isPatched) {
    patched_.insert(module);
  }
  return module->isPatched;
}

std::optional<std::uint32_t> KernelWatch::findTickets(std::uint32_t count) const {
  for (const std::uint32_t from : {nextTicket_, 0U}) {
    std::uint32_t first = from;
    for (std::uint32_t end = from; end <= patches::kTickets; ++end) {
      if (end - first == count) {
        return first;
      }
      first = watched_.contains(end) ? end + 1 : first;
    }
  }
  return std::nullopt;
}

void KernelWatch::watch(Plan& plan, std::uint32_t ticket) {
  const Launch* const launch = plan.launch;
  Watched watched{
      .arguments = shared_.memory.argumentsOf(launch != nullptr ? launch->words : races::Words()),
      .known = std::move(plan.footprint)};
  if (launch != nullptr) {
    Kernel& kernel = *(watched.kernel = launch->kernel);
    if (!kernel.flagInstructions && !kernel.facts.flagInstructions.empty()) {
      kernel.flagInstructions = probe_->store(kernel.codeStart, kernel.facts.flagInstructions);
    }
    watched.forecast = forecastFor(*launch);
    plan.data = probe_->dataFor(ticket, kernel.flagInstructions);
  }
  plan.ticket = ticket;
  watched_.emplace(ticket, std::move(watched));
}

void KernelWatch::issued(Plan& plan, const races::WorkPtr& work) {
  if (plan.ticket) {
    if (const auto found = watched_.find(*plan.ticket); found != watched_.end()) {
      found->second.work = work;
    }
  } else if (work) {
    if (plan.launch != nullptr) {
      shared_.journal.count(plan.launch->kernel->name, plan.coverage);
    }
    shared_.finder.give(work, std::move(plan.footprint));
  }
}

bool KernelWatch::harvest() {
  const auto onPiece = [this](std::uint32_t ticket, const races::Piece& piece) {
    if (const auto found = watched_.find(ticket);
        found != watched_.end() && found->second.pieces.size() < kMostPieces) {
      found->second.pieces.push_back(piece);
    }
  };
  return probe_ &&
         probe_->read(
             {onPiece, [this](std::uint32_t ticket, bool isWhole) { finish(ticket, isWhole); },
              [this](std::uint64_t number, Nanos time) { shared_.journal.onTime(number, time); }});
}

void KernelWatch::finish(std::uint32_t ticket, bool isWhole) {
  auto found = watched_.extract(ticket);
  if (!found) {
    return;
  }
  Watched& watched = found.mapped();
  if (!watched.work) {
    return;
  }
  Footprint footprint = std::move(watched.known);
  bool isLearnable = false;
  if (watched.kernel) {
    isWhole = isWhole && watched.pieces.size() < kMostPieces;
    races::dropOwnHeap(watched.pieces);
    footprint = races::footprintOf(std::move(watched.pieces), watched.arguments.cuts());
    const bool isKnown = addUnseen(*watched.kernel, watched.arguments, isWhole, footprint);
    shared_.journal.count(watched.kernel->name,
                          isKnown ? coverageOf(footprint) : Coverage::Unknown);
    isLearnable = isWhole && isKnown;
  }
  const std::vector<races::Address> flags = awaitedFlagsOf(footprint);
  if (isLearnable && flags.empty()) {
    watched.forecast->learn(watched.arguments, footprint);
  }
  const bool pollsHost = std::ranges::any_of(flags, [this](races::Address flag) {
    const Memory kind = shared_.memory.kindAt(flag);
    return kind == Memory::Pinned || kind == Memory::Managed;
  });
  shared_.finder.giveFresh(watched.work, std::move(footprint), pollsHost);
}

void KernelWatch::giveUp() {
  harvest();
  for (const auto& [ticket, watched] : std::exchange(watched_, {})) {
    if (watched.work) {
      shared_.finder.give(watched.work, {});
    }
    if (watched.work && watched.kernel) {
      shared_.journal.count(watched.kernel->name, Coverage::Unknown);
    }
  }
}

/// Code can be changed only while none of it runs, and while no other thread is launching it. Once
/// the longest wait has failed, it does not wait again until it has succeeded.
bool KernelWatch::drain(Nanos patience) {
  if (shared_.captures > 0) {
    return false;
  }
  const Nanos until = spool::now() + (isStuck_ ? 0 : patience);
  while (calls_ > 0 && spool::now() < until) {
    harvest();
    std::this_thread::yield();
  }
  const bool isDrained = calls_ == 0 && probe_->drain(until - spool::now(), [this] { harvest(); });
  isStuck_ = !isDrained && (isStuck_ || patience == kLongestDrain);
  harvest();
  return isDrained;
}

/// A kernel that waits for a flag may wait for work that is yet to be issued. Such kernels are
/// always watched, so this first lets the launches that are being watched end, without waiting for
/// them.
void KernelWatch::unpatchIdleModules() {
  constexpr Nanos kInterval = 100 * kMillisecond;
  const Nanos now = spool::now();
  if (now < nextUnpatching_ || watchesEveryLaunch_) {
    return;
  }
  nextUnpatching_ = now + kInterval;
  if (std::ranges::any_of(
          watched_, [this](const auto& each) { return each.second.since <= lastUnpatching_; })) {
    return;
  }
  const Nanos backlog = now - std::exchange(lastUnpatching_, now);
  std::erase_if(patched_, [](const auto& module) { return module->isUnloaded.load(); });
  const auto isIdle = [&](const auto& module) {
    return now - module->lastWatched > module->patience;
  };
  if (launches_ > kFirstLaunches && std::ranges::any_of(patched_, isIdle) &&
      drain(std::min(kSecond + 2 * backlog, kLongestDrain))) {
    std::erase_if(patched_, [&](const auto& module) {
      return isIdle(module) && shared_.code.setPatched(*module, false);
    });
  }
}

}  // namespace streamscope::watcher
