#include "cupti/recorder/loaded_code.h"

#include <span>
#include <utility>

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

namespace streamscope::recorder {
namespace {

using Address = ElfW(Addr);

template <class T>
T* at(Address address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr): as ELF has them.
}

Address addressOf(const void* pointer) {
  return reinterpret_cast<Address>(pointer);
}

/// The program, or one of its libraries.
class Object {
 public:
  explicit Object(const dl_phdr_info& info)
      : base_(info.dlpi_addr), segments_(info.dlpi_phdr, info.dlpi_phnum) {}

  [[nodiscard]] bool holds(const void* pointer) const {
    return segmentAt(PT_LOAD, addressOf(pointer)) != nullptr;
  }

  /// Writes to one of its tables, which the loader may have made read-only.
  void write(const Address& place, Address value) const {
    const auto pageSize = static_cast<Address>(::getpagesize());
    const Address page = addressOf(&place) / pageSize * pageSize;
    const ElfW(Word) flags = segmentAt(PT_LOAD, addressOf(&place))->p_flags;
    const ElfW(Phdr)* const sealed = segmentAt(PT_GNU_RELRO, page + pageSize - 1);
    const int rights = PROT_READ | ((flags & PF_X) != 0 ? PROT_EXEC : 0) |
                       ((flags & PF_W) != 0 && sealed == nullptr ? PROT_WRITE : 0);
    // Some linkers put these tables in one page with code, which another thread may be running.
    // NOLINTBEGIN(clang-analyzer-security.MmapWriteExec)
    if (::mprotect(at<void>(page), pageSize, rights | PROT_WRITE) == 0) {
      const_cast<Address&>(place) = value;
      ::mprotect(at<void>(page), pageSize, rights);
    }
    // NOLINTEND(clang-analyzer-security.MmapWriteExec)
  }

  /// Null if it has no entry of that kind.
  [[nodiscard]] const ElfW(Dyn) * entry(ElfW(Sxword) tag) const {
    for (const ElfW(Phdr) & segment : segments_) {
      for (const auto* each = at<const ElfW(Dyn)>(base_ + segment.p_vaddr);
           segment.p_type == PT_DYNAMIC && each->d_tag != DT_NULL; ++each) {
        if (each->d_tag == tag) {
          return each;
        }
      }
    }
    return nullptr;
  }

  /// Of the places in which the loader has put an address.
  void replace(Address old, Address value) const {
    for (const auto& [table, size] : {std::pair(DT_JMPREL, DT_PLTRELSZ), {DT_RELA, DT_RELASZ}}) {
      for (const ElfW(Rela) & relocation : relocations(entry(table), entry(size))) {
        const Address place = base_ + relocation.r_offset;
        if (ELF64_R_SYM(relocation.r_info) != 0 && place % alignof(Address) == 0 &&
            *at<Address>(place) == old) {
          write(*at<Address>(place), value);
        }
      }
    }
  }

 private:
  [[nodiscard]] const ElfW(Phdr) * segmentAt(ElfW(Word) type, Address address) const {
    for (const ElfW(Phdr) & segment : segments_) {
      if (segment.p_type == type && address - base_ - segment.p_vaddr < segment.p_memsz) {
        return &segment;
      }
    }
    return nullptr;
  }

  [[nodiscard]] std::span<const ElfW(Rela)> relocations(const ElfW(Dyn) * table,
                                                        const ElfW(Dyn) * size) const {
    if (table == nullptr || size == nullptr) {
      return {};
    }
    const Address start = table->d_un.d_ptr;  // The loader has added the base, if it could write.
    return {at<const ElfW(Rela)>(start < base_ ? base_ + start : start),
            size->d_un.d_val / sizeof(ElfW(Rela))};
  }

  Address base_;
  std::span<const ElfW(Phdr)> segments_;
};

template <class Visit>
void forEachObject(Visit visit) {
  ::dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t /*size*/, void* visitor) {
        (*static_cast<Visit*>(visitor))(Object(*info));
        return 0;
      },
      &visit);
}

void overwrite(const Address& place, Address value) {
  forEachObject([&](const Object& object) {
    if (object.holds(&place)) {
      object.write(place, value);
    }
  });
}

/// Null once no symbol is left at that address.
const ElfW(Sym) * symbolAt(const void* function) {
  Dl_info info{};
  void* symbol = nullptr;
  const bool found =
      ::dladdr1(function, &info, &symbol, RTLD_DL_SYMENT) != 0 && info.dli_saddr == function;
  return found ? static_cast<const ElfW(Sym)*>(symbol) : nullptr;
}

}  // namespace

void redirect(const void* function, const void* replacement) {
  // What the loader has yet to look up goes by the function's symbols: one for each of its names.
  const ElfW(Sym)* last = nullptr;
  for (const auto* symbol = symbolAt(function); symbol != nullptr && symbol != last;
       last = std::exchange(symbol, symbolAt(function))) {
    overwrite(symbol->st_value, symbol->st_value + addressOf(replacement) - addressOf(function));
  }
  forEachObject([&](const Object& object) {
    if (!object.holds(replacement)) {
      object.replace(addressOf(function), addressOf(replacement));
    }
  });
}

void hideName(void* library) {
  const link_map* map = nullptr;
  ::dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&map));
  forEachObject([&](const Object& object) {
    if (const auto* name = object.holds(map->l_ld) ? object.entry(DT_SONAME) : nullptr) {
      object.write(name->d_un.d_val, name->d_un.d_val + 1);  // It loses its first letter.
    }
  });
}

}  // namespace streamscope::recorder
