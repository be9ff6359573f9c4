#include "core/4_ingest/importers/nsight_ranks.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/1_base/json.h"
#include "core/3_trace/records/rank_variables.h"
#include "core/4_ingest/importers/nsight_rows.h"

namespace streamscope::nsight {

void addNcclRange(std::string_view name, std::string_view json, Nanos time, std::uint32_t thread,
                  activity::Records& records) {
  constexpr std::size_t kLongestArguments = 1000;
  if (!name.starts_with("nccl") || json.empty() || json.size() > kLongestArguments) {
    return;
  }
  const Json arguments = Json::parse(json, nullptr, false);
  const auto number = [&](const char* key) {
    return arguments.contains(key) && arguments[key].is_number_unsigned()
               ? std::optional(arguments[key].get<std::uint64_t>())
               : std::nullopt;
  };
  const auto rank = [&](const char* key) {
    return number(key) ? Rank(number(key).value_or(0)) : Rank();
  };
  const std::optional<std::uint64_t> hash = number("NCCL communicator ID");
  const StringId group = hash ? records.names.intern(fmt::format("{:x}", *hash)) : StringId();
  if (const auto size = number("No. of ranks"); size && group) {
    records.communicators.push_back({group, static_cast<std::uint32_t>(*size), rank("Rank")});
  } else if (const auto bytes = number("Message size [bytes]")) {
    records.collectiveCalls.push_back({.time = {time, time},
                                       .kind = collectiveNamed(name),
                                       .name = group,
                                       .thread = thread,
                                       .peer = rank("Peer rank"),
                                       .bytes = *bytes});
  }
}

void readRanks(Database& database, std::map<std::uint32_t, ProcessRecords>& processes) {
  database.forEachRow("MPI_RANKS", {"globalTid", "rank"}, [&](const Row& row) {
    if (const auto found = processes.find(pidIn(row, "globalTid")); found != processes.end()) {
      found->second.rank = Rank(row.number("rank"));
    }
  });
  const auto works = [](const auto& each) { return !each.second.records.work.empty(); };
  if (std::ranges::count_if(processes, works) != 1) {
    return;
  }
  std::map<std::string, std::string> variables;
  database.forEachRow("META_DATA_CAPTURE", {"name", "value"}, [&](const Row& row) {
    const std::string_view text = row.text("value");  // RANK="1"
    if (const std::size_t at = text.find("=\"");
        row.text("name").ends_with(":ENVIRONMENT_VARIABLE") && at != std::string_view::npos) {
      variables[std::string(text.substr(0, at))] = text.substr(at + 2);
    }
  });
  ProcessRecords& process = std::ranges::find_if(processes, works)->second;
  if (const PlaceInJob place =
          placeInJob([&](const char* name) { return std::string_view(variables[name]); });
      !process.rank) {
    process.rank = place.rank;
    process.worldSize = place.worldSize;
  }
}

}  // namespace streamscope::nsight
