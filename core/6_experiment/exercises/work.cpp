#include "core/6_experiment/exercises/work.h"

#include <optional>
#include <set>

#include <fmt/format.h>

#include "core/1_base/text.h"
#include "core/1_base/value.h"
#include "core/4_scenario/program/accesses.h"

namespace streamscope::exercise {
namespace {

using namespace program;

std::string exactly(Value::Type type, auto number) {
  return Value::number(type, static_cast<double>(number)).asText();
}

/// A `signal` step in a stream is a kernel too, but it only orders things.
bool isOnlyASignal(const Kernel& kernel) {
  return kernel == Kernel{.signalled = kernel.signalled} && kernel.signalled;
}

class Speller {
 public:
  Speller(const Program& program, const std::vector<std::string>& bufferNames)
      : program_(program), bufferNames_(bufferNames) {}

  [[nodiscard]] std::optional<Work> workOf(const program::Call& call) const {
    const auto work = [&](StepKind kind, Fields fields) {
      return Work{call.label, kind, std::move(fields)};
    };
    if (const program::Collective* collective = collectiveOf(call, program_)) {
      const Communicator& communicator = program_[collective->communicator];
      Fields fields = fieldsOf(*call.as<Kernel>(), program_[call.stream].device);
      fields.insert({{"kind", std::string(nameOf(collective->kind))},
                     {"size", exactly(Value::Type::Size, collective->bytes)},
                     {"ranks", std::to_string(communicator.members.size())}});
      return work(StepKind::Collective, std::move(fields));
    }
    if (const auto* kernel = call.as<Kernel>(); kernel != nullptr && !isOnlyASignal(*kernel)) {
      return work(StepKind::Kernel, fieldsOf(*kernel, program_[call.stream].device));
    }
    if (const auto* copy = call.as<Copy>()) {
      Fields fields;
      for (const Copy& part : partsOf(*copy, program_)) {
        const std::string_view separator = fields.empty() ? "" : " and ";
        (fields["from"] += separator) += spelt(part.from);
        (fields["to"] += separator) += spelt(part.to);
      }
      return work(copy->batch ? StepKind::Batch : StepKind::Copy, std::move(fields));
    }
    if (const auto* fill = call.as<Memset>()) {
      return work(StepKind::Memset,
                  {{"to", spelt(fill->to)}, {"value", std::to_string(fill->value)}});
    }
    if (const auto* callback = call.as<Callback>()) {
      return work(StepKind::Callback, fieldsOf(callback->accesses, callback->duration));
    }
    if (const auto* host = call.as<HostWork>()) {
      Fields fields = fieldsOf(host->accesses, host->duration);
      fields["paced"] = host->isPaced ? "true" : "false";
      return work(StepKind::Host, std::move(fields));
    }
    return std::nullopt;
  }

 private:
  using Fields = decltype(Work::fields);

  [[nodiscard]] std::string spelt(const Region& region) const {
    const auto size = [](Bytes bytes) { return exactly(Value::Type::Size, bytes); };
    const std::string extent = region.end() - region.offset == region.bytes()
                                   ? size(region.bytes())
                                   : fmt::format("{} rows of {} with the pitch {}", region.rows,
                                                 size(region.width), size(region.pitch));
    return fmt::format("{} of '{}'{}", extent, bufferNames_[region.buffer.value()],
                       region.offset == 0 ? "" : " at " + size(region.offset));
  }

  [[nodiscard]] Fields fieldsOf(const Accesses& accesses, std::optional<Nanos> duration) const {
    Fields fields;
    for (const auto& [name, regions] :
         {std::pair("reads", &accesses.reads), std::pair("writes", &accesses.writes)}) {
      std::set<std::string> all;
      for (const Region& region : *regions) {
        all.insert(spelt(region));
      }
      if (!all.empty()) {
        fields[name] = fmt::to_string(fmt::join(all, " and "));
      }
    }
    if (duration) {
      fields["duration"] = exactly(Value::Type::Time, *duration);
    }
    return fields;
  }

  [[nodiscard]] Fields fieldsOf(const Kernel& kernel, std::uint32_t device) const {
    Fields fields = fieldsOf(kernel.accesses, {});
    if (kernel.collective ? kernel.durationIsTotal : !kernel.streamsMemory) {
      const bool isOfGrid = kernel.durationIsTotal && kernel.blocks > 1 && !kernel.collective;
      fields[isOfGrid ? "total_duration" : "duration"] =
          exactly(Value::Type::Time, kernel.duration);
    }
    fields.insert({{"blocks", std::to_string(kernel.blocks)},
                   {"threads", std::to_string(kernel.threads)},
                   {"shared_memory", exactly(Value::Type::Size, kernel.sharedMemory)},
                   {"rounds", std::to_string(kernel.rounds)},
                   {"device", std::to_string(device)}});
    if (kernel.prologue > 0) {
      fields["prologue"] = exactly(Value::Type::Time, kernel.prologue);
    }
    if (kernel.placedTogether() > 1) {
      fields[kernel.cooperative ? "cooperative" : "cluster"] =
          kernel.cooperative ? "true" : std::to_string(kernel.cluster);
    }
    if (kernel.loads) {
      fields["loads"] = spelt(program_[kernel.loads]);
    }
    if (kernel.awaited) {
      fields["awaits"] = "a flag";
    }
    if (kernel.signalled) {
      fields["signals"] = "a flag";
    }
    return fields;
  }

  const Program& program_;
  const std::vector<std::string>& bufferNames_;
};

/// For each buffer, a description of all its uses that does not depend on any buffer's name.
std::vector<std::multiset<std::string>> usesOfBuffers(const Program& program) {
  std::vector<std::multiset<std::string>> uses(program.buffers.size());
  for (const program::Call* call : flatCalls(program)) {
    forEachAccess(*call, program, [&](const Region& region, Access access) {
      uses[region.buffer.value()].insert(fmt::format("{} {} {} {}", static_cast<int>(access),
                                                     region.offset, region.bytes(), call->label));
    });
  }
  return uses;
}

/// A new buffer that is used just as a vanished one was takes that one's name.
std::vector<std::string> originalNames(const Program& program, const Program& exercise) {
  std::vector<std::string> names;
  std::ranges::transform(program.buffers, std::back_inserter(names), &Buffer::name);
  const auto ourUses = usesOfBuffers(program);
  const auto theirUses = usesOfBuffers(exercise);
  const std::set<std::string> ours(names.begin(), names.end());
  std::set<std::string> theirs;
  std::multimap<std::multiset<std::string>, std::string> vanished;
  for (std::size_t i = 0; i < exercise.buffers.size(); ++i) {
    const std::string& name = *theirs.insert(exercise.buffers[i].name).first;
    if (!ours.contains(name) && !theirUses[i].empty()) {
      vanished.emplace(theirUses[i], name);
    }
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (const auto [twin, end] = vanished.equal_range(ourUses[i]);
        twin != end && !theirs.contains(names[i])) {
      names[i] = vanished.extract(twin).mapped();
    }
  }
  return names;
}

using Done = std::pair<Work, const program::Call*>;

/// Collectives of one size pair up even in the wrong order, and then mix the wrong data. So the
/// parts that meet on the other GPUs belong to the work too.
void addPartners(std::vector<Done>& all, const Program& program) {
  std::map<Index<Flag>, std::size_t> entered;
  std::map<std::pair<Index<Communicator>, std::size_t>, std::vector<Work*>> meetings;
  for (auto& [work, call] : all) {
    if (const program::Collective* collective = collectiveOf(*call, program)) {
      meetings[{collective->communicator, entered[entryFlagOf(*call, program)]++}].push_back(&work);
    }
  }
  for (const auto& [which, parts] : meetings) {
    std::set<std::string> names;
    for (const Work* part : parts) {
      const auto reads = part->fields.find("reads");
      names.insert(fmt::format("'{}' on GPU {}{}", part->label, part->fields.at("device"),
                               reads == part->fields.end() ? "" : " with " + reads->second));
    }
    for (Work* part : parts) {
      // The name sorts after the fields that change it, so that a reason names those first.
      part->fields["the partners"] = fmt::to_string(fmt::join(names, ", "));
    }
  }
}

}  // namespace

Attempt::Attempt(const Program& attempted, const Program& exercise)
    : program(attempted), bufferNames(originalNames(attempted, exercise)) {
  const Speller speller(program, bufferNames);
  std::vector<Done> all;
  for (const program::Call* call : flatCalls(program)) {
    if (std::optional<Work> done = speller.workOf(*call)) {
      all.emplace_back(std::move(*done), call);
    }
  }
  addPartners(all, program);
  for (auto& [done, call] : all) {
    work[std::move(done)].push_back(call);
  }
}

std::vector<const program::Call*> flatCalls(const Program& program) {
  std::vector<const program::Call*> calls;
  program.forEachAsIssued(
      [&](CallPosition /*position*/, const program::Call& call) { calls.push_back(&call); });
  return calls;
}

std::string describe(const Work& work) {
  return fmt::format("{} '{}'", work.kind == StepKind::Host ? "host step" : nameOf(work.kind),
                     elided(work.label, 60));
}

}  // namespace streamscope::exercise
