#include "cupti/watcher/code_book.h"

#include <cstring>

namespace streamscope::watcher {
namespace {

bool patch(CUmodule module) {
  const auto call = [&](Sanitizer_InstructionId instruction, const char* function) {
    return sanitizer().sanitizerPatchInstructions(instruction, module, function) ==
           SANITIZER_SUCCESS;
  };
  return call(SANITIZER_INSTRUCTION_GLOBAL_MEMORY_ACCESS, "onAccess") &&
         call(SANITIZER_INSTRUCTION_MEMCPY_ASYNC, "onCopyToShared") &&
         call(SANITIZER_INSTRUCTION_BULK_COPY_GLOBAL_TO_SHARED, "onBulkLoad") &&
         call(SANITIZER_INSTRUCTION_BULK_COPY_SHARED_TO_GLOBAL, "onBulkStore") &&
         call(SANITIZER_INSTRUCTION_BULK_REDUCTION_SHARED_TO_GLOBAL, "onBulkReduction") &&
         call(SANITIZER_INSTRUCTION_DEVICE_SIDE_MALLOC, "onMalloc") &&
         call(SANITIZER_INSTRUCTION_DEVICE_ALIGNED_MALLOC, "onMalloc") &&
         sanitizer().sanitizerPatchModule(module) == SANITIZER_SUCCESS;
}

}  // namespace

races::Words Kernel::wordsOf(void** arguments, void** extra) const {
  const std::size_t size =
      parameters.empty() ? 0 : parameters.back().offset + parameters.back().size;
  races::Words words((size + 3) / 4);
  char* const bytes = reinterpret_cast<char*>(words.data());
  for (std::size_t each = 0; arguments != nullptr && each < parameters.size(); ++each) {
    std::memcpy(bytes + parameters[each].offset, arguments[each], parameters[each].size);
  }
  const void* packed = nullptr;
  std::size_t packedSize = 0;
  // NOLINTBEGIN(performance-no-int-to-ptr): CUDA's keys are numbers.
  for (; arguments == nullptr && extra != nullptr && *extra != CU_LAUNCH_PARAM_END; extra += 2) {
    packed = *extra == CU_LAUNCH_PARAM_BUFFER_POINTER ? extra[1] : packed;
    packedSize =
        *extra == CU_LAUNCH_PARAM_BUFFER_SIZE ? *static_cast<std::size_t*>(extra[1]) : packedSize;
  }
  // NOLINTEND(performance-no-int-to-ptr)
  if (packed != nullptr) {
    std::memcpy(bytes, packed, std::min(size, packedSize));
  }
  return words;
}

void CodeBook::moduleLoaded(const Sanitizer_ResourceModuleData& loaded) {
  const auto module = std::make_shared<Module>();
  module->handle = loaded.module;
  module->context = loaded.context;
  module->facts =
      races::readMachineCode({loaded.pCubin, loaded.pCubin == nullptr ? 0 : loaded.cubinSize});
  // The driver may hold a lock here, for which another thread that is patching waits.
  if (const std::unique_lock lock(patching_, std::try_to_lock); lock) {
    module->isPatched = patch(loaded.module);
  }
  const std::scoped_lock lock(mutex_);
  modules_[loaded.module] = module;
}

void CodeBook::moduleUnloaded(CUmodule handle) {
  const std::scoped_lock lock(mutex_);
  if (const auto module = modules_.extract(handle)) {
    module.mapped()->isUnloaded = true;
    std::erase_if(kernels_,
                  [&](const auto& each) { return each.second->module == module.mapped(); });
  }
}

std::string_view CodeBook::keep(std::string_view name) {
  const std::scoped_lock lock(mutex_);
  return *names_.emplace(name).first;
}

std::shared_ptr<Kernel> CodeBook::kernelFor(CUfunction handle, CUcontext context) {
  std::unique_lock lock(mutex_);
  if (const auto known = kernels_.find({handle, context}); known != kernels_.end()) {
    return known->second;
  }
  lock.unlock();
  const InContext current(context);
  CUfunction function = handle;
  if (CUmodule module = nullptr; driver().cuFuncGetModule(&module, handle) != CUDA_SUCCESS) {
    driver().cuKernelGetFunction(&function, reinterpret_cast<CUkernel>(handle));
  }
  std::shared_ptr<Kernel> kernel = describe(function);
  lock.lock();
  return kernel->module ? kernels_.emplace(std::pair(handle, context), kernel).first->second
                        : kernel;
}

std::shared_ptr<Kernel> CodeBook::describe(CUfunction function) {
  auto kernel = std::make_shared<Kernel>();
  const char* name = "a kernel without a name";
  CUmodule module = nullptr;
  driver().cuFuncLoad(function);
  driver().cuFuncGetName(&name, function);
  driver().cuFuncGetModule(&module, function);
  kernel->name = keep(name);
  for (Kernel::Parameter next;
       driver().cuFuncGetParamInfo(function, kernel->parameters.size(), &next.offset, &next.size) ==
       CUDA_SUCCESS;) {
    kernel->parameters.push_back(next);
  }
  if (const std::scoped_lock lock(mutex_); modules_.contains(module)) {
    kernel->module = modules_[module];
  }
  if (kernel->module && kernel->module->facts) {
    const races::FactsByKernel& facts = *kernel->module->facts;
    if (const auto own = facts.find(kernel->name); own != facts.end()) {
      std::uint64_t size = 0;
      kernel->facts = own->second;
      sanitizer().sanitizerGetFunctionPcAndSize(module, name, &kernel->codeStart, &size);
    }
  }
  return kernel;
}

bool CodeBook::setPatched(Module& module, bool patched) {
  const InContext current(module.context);
  const std::scoped_lock lock(patching_);
  module.isPatched = patched
                         ? patch(module.handle)
                         : sanitizer().sanitizerUnpatchModule(module.handle) != SANITIZER_SUCCESS;
  return module.isPatched == patched;
}

}  // namespace streamscope::watcher
