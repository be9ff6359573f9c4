#include "cupti/recorder/nvtx_hooks.h"

#include <atomic>
#include <bit>
#include <map>
#include <set>

#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>
#include <utf8/unchecked.h>

#include "core/3_trace/records/nccl_payloads.h"
#include "cupti/recorder/recording.h"

namespace streamscope::recorder {
namespace {

using Kind = activity::RangeEdge::Kind;
using Domain = nvtxDomainHandle_t;

std::string textOf(const char* text) {
  return text == nullptr ? "" : text;
}

/// As UTF-8, whatever the program's locale.
std::string textOf(const wchar_t* wide) {
  std::string text;
  for (const wchar_t each : std::wstring_view(wide == nullptr ? L"" : wide)) {
    utf8::unchecked::append(std::char_traits<wchar_t>::to_int_type(each), std::back_inserter(text));
  }
  return text;
}

std::string textOf(const nvtxEventAttributes_t* event) {
  switch (event == nullptr ? NVTX_MESSAGE_UNKNOWN : event->messageType) {
    case NVTX_MESSAGE_TYPE_ASCII:
      return textOf(event->message.ascii);
    case NVTX_MESSAGE_TYPE_UNICODE:
      return textOf(event->message.unicode);
    case NVTX_MESSAGE_TYPE_REGISTERED:
      return textOf(reinterpret_cast<const char*>(event->message.registered));
    default:
      return {};
  }
}

/// The handle of a domain or of a registered string: its text, kept forever.
template <class Text>
const char* handleFor(Text text) {
  static auto* const kMutex = new std::mutex();
  static auto* const kTexts = new std::set<std::string>();
  const std::scoped_lock lock(*kMutex);
  return kTexts->insert(textOf(text)).first->c_str();
}

template <class Text>
void addEdge(Kind kind, std::uint64_t key, Text text) {
  Recording* const recording = Recording::instance();
  if (recording != nullptr && recording->isOn()) {
    const std::string name = textOf(text);
    const std::uint32_t thread = recording->thisThread();
    recording->note([&, time = recording->now()](activity::Records& records) {
      records.rangeEdges.push_back({time, kind, records.names.intern(name), thread, key});
    });
  }
}

std::uint64_t keyOf(Domain domain) {
  return reinterpret_cast<std::uintptr_t>(domain);
}

template <class Text>
void mark(Domain /*domain*/, Text text) {
  addEdge(Kind::Mark, 0, text);
}

/// NVTX lets a tool decline to count the depth of ranges.
constexpr int kDepthNotTracked = NVTX_NO_PUSH_POP_TRACKING;

template <class Text>
int push(Domain domain, Text text) {
  addEdge(Kind::Push, keyOf(domain), text);
  return kDepthNotTracked;
}

int pop(Domain domain) {
  addEdge(Kind::Pop, keyOf(domain), "");
  return kDepthNotTracked;
}

// The payload extension of NVTX, whose header only the latest toolkits have.

struct PayloadData {
  std::uint64_t schema;
  std::size_t size;
  const char* bytes;
};

void notePayload(Domain domain, const PayloadData* data) {
  static const char* const kNccl = handleFor(activity::kNcclDomain.data());
  Recording* const recording = Recording::instance();
  if (recording == nullptr || data == nullptr || data->bytes == nullptr ||
      reinterpret_cast<const char*>(domain) != kNccl) {
    return;
  }
  const activity::NcclPayload payload{data->schema, {data->bytes, data->size}};
  const std::uint32_t thread = recording->thisThread();
  recording->note([&, time = recording->now()](activity::Records& records) {
    activity::addCommunicator(payload, records);  // A later capture needs it too.
    if (recording->isOn()) {
      activity::addCollectiveCall(payload, time, thread, records);
    }
  });
}

int pushEvent(Domain domain, const nvtxEventAttributes_t* event) {
  constexpr std::uint32_t kExtendedPayload = 0xDFBD0009;
  if (event != nullptr && static_cast<std::uint32_t>(event->payloadType) == kExtendedPayload) {
    notePayload(domain, std::bit_cast<const PayloadData*>(event->payload.ullValue));
  }
  return push(domain, event);
}

/// Its name is somewhere in the payload. Without this, the pop would end another range.
int pushPayload(Domain domain, const PayloadData* /*data*/, std::size_t /*count*/) {
  return push(domain, "range");
}

int popPayload(Domain domain, const PayloadData* data, std::size_t count) {
  notePayload(domain, count > 0 ? data : nullptr);
  return pop(domain);
}

std::atomic<nvtxRangeId_t> lastRange = 0;

template <class Text>
nvtxRangeId_t start(Domain /*domain*/, Text text) {
  const nvtxRangeId_t id = ++lastRange;
  addEdge(Kind::Start, id, text);
  return id;
}

void end(Domain /*domain*/, nvtxRangeId_t id) {
  addEdge(Kind::End, id, "");
}

void endPayload(Domain domain, nvtxRangeId_t id, const PayloadData* /*data*/,
                std::size_t /*count*/) {
  end(domain, id);
}

/// The same function, for the default domain.
template <auto Function>
struct Plain;
template <class Result, class... Arguments, Result (*Function)(Domain, Arguments...)>
struct Plain<Function> {
  static Result call(Arguments... arguments) { return Function(nullptr, arguments...); }
};

template <class Text>
const char* registerString(Domain /*domain*/, Text text) {
  return handleFor(text);
}

using Functions = std::map<unsigned, NvtxFunctionPointer>;

template <class Function>
NvtxFunctionPointer erased(Function* function) {
  return reinterpret_cast<NvtxFunctionPointer>(function);
}

bool install(const NvtxExportTableCallbacks& exports, NvtxCallbackModule module,
             const Functions& functions) {
  NvtxFunctionTable table = nullptr;
  unsigned size = 0;
  if (exports.GetModuleFunctionTable(module, &table, &size) == 0) {
    return false;
  }
  for (const auto& [id, function] : functions) {
    if (id < size && table[id] != nullptr) {
      *table[id] = function;
    }
  }
  return true;
}

}  // namespace

bool hookNvtx(const void* (*getExportTable)(unsigned id)) {
  using Event = const nvtxEventAttributes_t*;
  using Narrow = const char*;
  using Wide = const wchar_t*;
  const auto* exports =
      static_cast<const NvtxExportTableCallbacks*>(getExportTable(NVTX_ETID_CALLBACKS));
  if (exports == nullptr) {
    return false;
  }
  install(*exports, NVTX_CB_MODULE_CORE2,
          {{NVTX_CBID_CORE2_DomainMarkEx, erased(mark<Event>)},
           {NVTX_CBID_CORE2_DomainRangeStartEx, erased(start<Event>)},
           {NVTX_CBID_CORE2_DomainRangeEnd, erased(end)},
           {NVTX_CBID_CORE2_DomainRangePushEx, erased(pushEvent)},
           {NVTX_CBID_CORE2_DomainRangePop, erased(pop)},
           {NVTX_CBID_CORE2_DomainRegisterStringA, erased(registerString<Narrow>)},
           {NVTX_CBID_CORE2_DomainRegisterStringW, erased(registerString<Wide>)},
           {NVTX_CBID_CORE2_DomainCreateA, erased(handleFor<Narrow>)},
           {NVTX_CBID_CORE2_DomainCreateW, erased(handleFor<Wide>)}});
  return install(*exports, NVTX_CB_MODULE_CORE,
                 {{NVTX_CBID_CORE_MarkEx, erased(Plain<mark<Event>>::call)},
                  {NVTX_CBID_CORE_MarkA, erased(Plain<mark<Narrow>>::call)},
                  {NVTX_CBID_CORE_MarkW, erased(Plain<mark<Wide>>::call)},
                  {NVTX_CBID_CORE_RangeStartEx, erased(Plain<start<Event>>::call)},
                  {NVTX_CBID_CORE_RangeStartA, erased(Plain<start<Narrow>>::call)},
                  {NVTX_CBID_CORE_RangeStartW, erased(Plain<start<Wide>>::call)},
                  {NVTX_CBID_CORE_RangeEnd, erased(Plain<end>::call)},
                  {NVTX_CBID_CORE_RangePushEx, erased(Plain<push<Event>>::call)},
                  {NVTX_CBID_CORE_RangePushA, erased(Plain<push<Narrow>>::call)},
                  {NVTX_CBID_CORE_RangePushW, erased(Plain<push<Wide>>::call)},
                  {NVTX_CBID_CORE_RangePop, erased(Plain<pop>::call)}});
}

struct NvtxExtension {
  struct Segment {
    std::size_t id;
    std::size_t slotCount;
    NvtxFunctionPointer* slots;
  };

  std::uint16_t version;
  std::uint16_t size;
  std::uint16_t module;
  std::uint16_t compatibility;
  std::size_t segmentCount;
  Segment* segments;
};

void hookNvtxExtension(NvtxExtension& extension) {
  constexpr std::uint16_t kPayloadModule = 2;
  constexpr std::size_t kPush = 3;
  constexpr std::size_t kPop = 4;
  constexpr std::size_t kEnd = 6;
  if (extension.module == kPayloadModule && extension.segmentCount > 0 &&
      extension.segments->slotCount > kEnd) {
    extension.segments->slots[kPush] = erased(pushPayload);
    extension.segments->slots[kPop] = erased(popPayload);
    extension.segments->slots[kEnd] = erased(endPayload);
  }
}

}  // namespace streamscope::recorder
