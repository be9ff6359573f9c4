// Loading a process's modules, and naming its addresses.

#include "core/4_ingest/stacks/process_image.h"

#include <cstdlib>

#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include "core/3_trace/names.h"
#include "core/4_ingest/stacks/authors.h"

namespace streamscope {
namespace {

/// The standard search would go on to ask the servers in DEBUGINFOD_URLS.
constexpr Dwfl_Callbacks kLocalFilesOnly{.find_debuginfo = dwfl_build_id_find_debuginfo};

std::string textOrEmpty(const char* text) {
  return text == nullptr ? "" : text;
}

/// Without the version that follows an "@".
std::string symbolNameAt(Dwfl_Module* module, Dwarf_Addr address) {
  const std::string name = textOrEmpty(dwfl_module_addrname(module, address));
  return demangled(name.substr(0, name.find('@')));
}

std::string textOf(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute{};
  return textOrEmpty(dwarf_formstring(dwarf_attr_integrate(&entry, name, &attribute)));
}

Dwarf_Word numberOf(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute{};
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(&entry, name, &attribute), &number);
  return number;
}

/// Clang writes no index of addresses, which libdw's own search needs.
Dwarf_Die* unitAt(Dwfl_Module* module, Dwarf_Addr address, Dwarf_Addr& bias) {
  Dwarf_Die* unit = dwfl_module_nextcu(module, nullptr, &bias);
  while (unit != nullptr && dwarf_haspc(unit, address - bias) != 1) {
    unit = dwfl_module_nextcu(module, unit, &bias);
  }
  return unit;
}

/// Adds the functions around an address that are below `parent`, with the innermost first. Lambdas
/// and local classes are nested in functions that do not hold their addresses, so it looks at all.
// NOLINTNEXTLINE(misc-no-recursion): the entries are a tree.
bool findFunctions(Dwarf_Die& parent, Dwarf_Addr address, std::vector<Dwarf_Die>& functions) {
  Dwarf_Die entry{};
  for (int more = dwarf_child(&parent, &entry); more == 0; more = dwarf_siblingof(&entry, &entry)) {
    const int tag = dwarf_tag(&entry);
    const bool holds = (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) &&
                       dwarf_haspc(&entry, address) == 1;
    if (findFunctions(entry, address, functions) || holds) {
      if (holds) {
        functions.push_back(entry);
      }
      return true;
    }
  }
  return false;
}

/// Empty if the module has no line for the address.
std::vector<ProcessImage::Symbol> sourceSymbolsAt(Dwfl_Module* module, Dwarf_Addr address) {
  Dwarf_Addr bias = 0;
  Dwarf_Die* const unit = unitAt(module, address, bias);
  if (unit == nullptr) {
    return {};
  }
  Dwarf_Line* const row = dwarf_getsrc_die(unit, address - bias);
  Dwarf_Files* files = nullptr;
  int line = 0;
  if (dwarf_lineno(row, &line) != 0 || dwarf_getsrcfiles(unit, &files, nullptr) != 0) {
    return {};
  }
  const auto pathOf = [folder =
                           std::filesystem::path(textOf(*unit, DW_AT_comp_dir))](const char* file) {
    return (folder / textOrEmpty(file)).lexically_normal();
  };
  ProcessImage::Symbol symbol{symbolNameAt(module, address),
                              pathOf(dwarf_linesrc(row, nullptr, nullptr)),
                              static_cast<std::uint32_t>(line), Author::User};
  std::vector<Dwarf_Die> functions;
  findFunctions(*unit, address - bias, functions);
  std::vector<ProcessImage::Symbol> symbols;
  for (Dwarf_Die& function : functions) {
    // A template's arguments can name a lambda by the whole path of its file.
    const std::string name = textOf(function, DW_AT_name);
    symbol.function = name.substr(0, name.find('<', name.starts_with("operator") ? 10 : 0));
    if (dwarf_tag(&function) == DW_TAG_subprogram) {
      break;
    }
    symbols.push_back(symbol);
    symbol.file =
        pathOf(dwarf_filesrc(files, numberOf(function, DW_AT_call_file), nullptr, nullptr));
    symbol.line = static_cast<std::uint32_t>(numberOf(function, DW_AT_call_line));
  }
  symbols.push_back(symbol);
  return symbols;
}

}  // namespace

void ProcessImage::Close::operator()(Dwfl* session) const {
  dwfl_end(session);
}

ProcessImage::ProcessImage() : session_(dwfl_begin(&kLocalFilesOnly)) {}

void ProcessImage::addModule(const std::string& path, const spool::RawStacks::Module& module,
                             std::filesystem::file_time_type loadedBy) {
  Module& added = modules_[module.end] = {path, module.start};
  std::error_code error;
  if (std::filesystem::is_regular_file(path, error) &&
      std::filesystem::last_write_time(path, error) <= loadedBy) {
    dwfl_report_begin_add(session_.get());
    added.opened =
        dwfl_report_elf(session_.get(), path.c_str(), path.c_str(), -1, module.bias, true);
    dwfl_report_end(session_.get(), nullptr, nullptr);
  }
}

const ProcessImage::Module* ProcessImage::moduleAt(std::uint64_t address) const {
  const auto next = modules_.upper_bound(address);
  return next != modules_.end() && next->second.start <= address ? &next->second : nullptr;
}

const std::vector<ProcessImage::Symbol>& ProcessImage::symbolsAt(std::uint64_t address) {
  const auto [known, isNew] = symbols_.try_emplace(address);
  std::vector<Symbol>& symbols = known->second;
  const Module* const module = isNew ? moduleAt(address) : nullptr;
  if (module == nullptr) {
    return symbols;
  }
  const Author author = isLibraryFile(module->path) ? Author::Library : Author::User;
  if (author == Author::User && module->opened != nullptr) {
    symbols = sourceSymbolsAt(module->opened, address);
  }
  if (symbols.empty()) {
    symbols.push_back({symbolNameAt(module->opened, address), module->path, 0, author});
  }
  return symbols;
}

}  // namespace streamscope
