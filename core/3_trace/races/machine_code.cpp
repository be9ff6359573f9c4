#include "core/3_trace/races/machine_code.h"

#include <array>
#include <cstring>

#include <elf.h>

namespace streamscope::races {
namespace {

/// The lowest nine bits of an instruction. NVIDIA does not publish them: they are what nvcc makes
/// of the kernels in tests/data/instructions.cu.
constexpr unsigned kWaitForPrimary = 0x02e;
constexpr unsigned kLoad = 0x180;
constexpr unsigned kLoadGlobal = 0x181;
constexpr unsigned kStore = 0x185;
constexpr unsigned kStoreGlobal = 0x186;
constexpr unsigned kAtomic = 0x18a;
constexpr unsigned kSwap = 0x18b;
constexpr unsigned kAtomicGlobal = 0x1a8;
constexpr unsigned kSwapGlobal = 0x1a9;
constexpr unsigned kLoadTensor = 0x1b4;
constexpr unsigned kStoreTensor = 0x1b5;
constexpr unsigned kReduceTensor = 0x1b6;

/// Zero where the bytes end too early.
template <class Value>
Value valueAt(std::string_view bytes, std::size_t offset) {
  Value value{};
  if (offset <= bytes.size() && sizeof value <= bytes.size() - offset) {
    std::memcpy(&value, bytes.data() + offset, sizeof value);
  }
  return value;
}

/// Loads and stores that are coherent for the whole GPU or system, and atomic operations that swap
/// or only read. One that counts gives no order, even if it returns the count.
bool canBeOnFlag(const std::array<std::uint64_t, 2>& halves, unsigned computeCapability) {
  const auto opcode = halves[0] & 0x1ffU;
  if (opcode == kAtomic || opcode == kAtomicGlobal) {
    const bool exchanges = (halves[1] >> 23U & 15U) == 8;
    const bool hasOperandZero = (halves[0] >> 32U & 255U) == 255;
    return exchanges || hasOperandZero;
  }
  if (opcode == kLoad || opcode == kLoadGlobal || opcode == kStore || opcode == kStoreGlobal) {
    const std::uint64_t order = halves[1] >> 13U & 15U;
    return order == 10 || order == (computeCapability < 80 ? 11 : 7);
  }
  return opcode == kSwap || opcode == kSwapGlobal;
}

CodeFacts factsOf(std::string_view code, unsigned computeCapability) {
  CodeFacts facts;
  const std::size_t count = code.size() / kInstructionBytes;
  for (std::size_t place = 0; place < count; ++place) {
    const auto halves = valueAt<std::array<std::uint64_t, 2>>(code, place * kInstructionBytes);
    const auto opcode = halves[0] & 0x1ffU;
    if (canBeOnFlag(halves, computeCapability)) {
      facts.flagInstructions.resize((count + 31) / 32);
      facts.flagInstructions[place / 32] |= 1U << place % 32;
    } else if (computeCapability >= 90) {
      facts.loadsTensors |= opcode == kLoadTensor;
      facts.storesTensors |= opcode == kStoreTensor || opcode == kReduceTensor;
      facts.waitsForPrimary |= opcode == kWaitForPrimary;
    }
  }
  return facts;
}

}  // namespace

std::optional<FactsByKernel> readMachineCode(std::string_view cubin) {
  constexpr std::string_view kPrefix = ".text.";
  const auto header = valueAt<Elf64_Ehdr>(cubin, 0);
  if (!cubin.starts_with(ELFMAG) || header.e_machine != EM_CUDA) {
    return std::nullopt;
  }
  const unsigned computeCapability =
      header.e_flags >> (header.e_ident[EI_ABIVERSION] < 8 ? 0U : 8U) & 0xffU;
  const auto section = [&](std::size_t number) {
    return valueAt<Elf64_Shdr>(cubin, header.e_shoff + number * sizeof(Elf64_Shdr));
  };
  const auto part = [](std::string_view bytes, std::size_t offset, std::size_t size) {
    return bytes.substr(std::min(offset, bytes.size()), size);
  };
  // A file with very many sections has these two numbers in the first.
  const std::size_t count =
      header.e_shnum != 0 ? header.e_shnum : std::min(section(0).sh_size, cubin.size());
  const Elf64_Shdr names =
      section(header.e_shstrndx == SHN_XINDEX ? section(0).sh_link : header.e_shstrndx);
  FactsByKernel kernels;
  for (std::size_t number = 0; number < count; ++number) {
    const Elf64_Shdr each = section(number);
    const std::string_view name =
        part(part(cubin, names.sh_offset, names.sh_size), each.sh_name, std::string_view::npos);
    if (name.starts_with(kPrefix)) {
      if (CodeFacts facts = factsOf(part(cubin, each.sh_offset, each.sh_size), computeCapability);
          facts != CodeFacts()) {
        kernels.emplace(name.substr(0, name.find('\0')).substr(kPrefix.size()), std::move(facts));
      }
    }
  }
  return kernels;
}

}  // namespace streamscope::races
