#include "core/4_analysis/findings/advice.h"

#include <algorithm>

#include "core/1_base/text.h"
#include "core/3_trace/sites.h"
#include "core/4_analysis/findings/detectors.h"

namespace streamscope {
namespace {

struct Sign {
  Toolkit toolkit;
  std::string_view text;
};

constexpr auto kInKernels = std::to_array<Sign>({{Toolkit::PyTorch, "at::native"},
                                                 {Toolkit::PyTorch, "at_cuda_detail"},
                                                 {Toolkit::PyTorch, "_fused_"},
                                                 {Toolkit::CuPy, "cupy_"},
                                                 {Toolkit::Jax, "_fusion"},
                                                 {Toolkit::Jax, "xla::"},
                                                 {Toolkit::OpenAcc, "$_omp_fn$"}});

constexpr auto kInFiles = std::to_array<Sign>({{Toolkit::PyTorch, "torch/nn/"},
                                               {Toolkit::PyTorch, "torch/autograd/"},
                                               {Toolkit::PyTorch, "torch/cuda/"},
                                               {Toolkit::CuPy, "/cupy/"},
                                               {Toolkit::Jax, "/jax/_src/"},
                                               {Toolkit::OpenAcc, "libgomp-plugin"},
                                               {Toolkit::OpenAcc, "libaccdevice"}});

struct Advice {
  FindingKind kind;
  Toolkit toolkit;
  std::string_view text;
  /// If set, it applies only where the stack of the first site passes through such a file.
  std::string_view file;
};

/// The first that applies is given. Where none does, the detector's own is.
constexpr auto kAdvice = std::to_array<Advice>({
    {FindingKind::Straggler, Toolkit::PyTorch,
     "Give the DataLoader more num_workers, and check that every rank reads its data equally fast.",
     "torch/utils/data/"},
    {FindingKind::ExposedCommunication, Toolkit::PyTorch,
     "Start collectives earlier: use a smaller bucket_cap_mb in DDP, prefetching in FSDP, or "
     "async_op=True. Or send less: reduce in bfloat16, or add up gradients under no_sync()."},
    {FindingKind::HostBound, Toolkit::PyTorch,
     "Give the DataLoader more num_workers, with pin_memory=True and persistent_workers=True, so "
     "that batches are made while the GPU works.",
     "torch/utils/data/"},
    {FindingKind::HostBound, Toolkit::PyTorch,
     "Copy the state to shared, pinned memory and let another process call torch.save, or save "
     "less often. Another thread gains only a part, as torch.save holds the interpreter's lock.",
     "torch/serialization.py"},
    {FindingKind::HostBound, Toolkit::PyTorch,
     "Do that work while the GPU runs: load data in a DataLoader with num_workers, and write logs "
     "and checkpoints on another thread."},
    {FindingKind::HostBound, Toolkit::CuPy,
     "Do that work while the GPU runs, on another thread or in another process, or do it on the "
     "GPU with CuPy in place of NumPy."},
    {FindingKind::HostBound, Toolkit::Jax,
     "Prepare the next batch on another thread and send it ahead with jax.device_put, and save "
     "checkpoints asynchronously."},
    {FindingKind::HostBound, Toolkit::OpenAcc,
     "Start the GPU's work with async before the host does its own, or move the host's loop into a "
     "parallel region."},
    {FindingKind::SyncStall, Toolkit::PyTorch,
     "Keep values on the GPU, and call .item(), .cpu() or print only now and then. Use torch.where "
     "in place of a boolean mask or nonzero, and upload with non_blocking=True."},
    {FindingKind::SyncStall, Toolkit::CuPy,
     "Keep values on the GPU: float(), .item(), .get() and an 'if' on an array all wait. Test them "
     "only every few steps, and use cupy.where in place of a boolean mask."},
    {FindingKind::SyncStall, Toolkit::Jax,
     "Call block_until_ready, float() or print on a result only now and then, or one step late. "
     "Move tests of values into the jitted function with jax.lax.cond or jax.lax.while_loop."},
    {FindingKind::SyncStall, Toolkit::OpenAcc,
     "Add async to the constructs in the loop, and wait only where the host needs a result. Keep "
     "reduction variables on the device."},
    {FindingKind::LaunchBound, Toolkit::PyTorch,
     "Replay the step as a CUDA graph, with torch.compile(mode=\"reduce-overhead\") or "
     "torch.cuda.graph. Both need fixed shapes, such as a static cache. Or use larger batches."},
    {FindingKind::LaunchBound, Toolkit::CuPy,
     "Fuse the operations with cupy.fuse or an ElementwiseKernel, or capture them in a graph with "
     "Stream.begin_capture."},
    {FindingKind::LaunchBound, Toolkit::Jax,
     "Put the whole step under one jax.jit, and its loops in jax.lax.scan."},
    {FindingKind::LaunchBound, Toolkit::OpenAcc,
     "Merge neighbouring parallel regions, and collapse their loops."},
    {FindingKind::PageableCopy, Toolkit::PyTorch,
     "Give the DataLoader pin_memory=True, or call .pin_memory() once, and upload with "
     ".to(device, non_blocking=True)."},
    {FindingKind::PageableCopy, Toolkit::CuPy,
     "Keep the host array in pinned memory, from cupyx.empty_pinned, and copy with .set() and "
     ".get(out=...)."},
    {FindingKind::PageableCopy, Toolkit::Jax,
     "Send each batch one step ahead with jax.device_put, or keep the data on the GPU."},
    {FindingKind::PageableCopy, Toolkit::OpenAcc,
     "Keep the arrays on the device in one data region around the loop, or pin them, with "
     "-gpu=pinned or cudaHostRegister."},
    {FindingKind::SmallCopies, Toolkit::PyTorch,
     "Join the tensors on the host with torch.stack or torch.cat and upload them once, or create "
     "them with device=\"cuda\" outside the loop."},
    {FindingKind::SmallCopies, Toolkit::CuPy,
     "Join the arrays with numpy.stack, and call cupy.asarray once."},
    {FindingKind::SmallCopies, Toolkit::Jax,
     "Join the arrays on the host, and pass them to one jax.device_put."},
    {FindingKind::SmallCopies, Toolkit::OpenAcc,
     "Keep the data present in a data region, and use one update for a whole array."},
    {FindingKind::ImplicitSync, Toolkit::PyTorch,
     "Do not call torch.cuda.empty_cache() in the loop. If memory is tight or shapes change, set "
     "PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True. Reuse pinned buffers."},
    {FindingKind::ImplicitSync, Toolkit::CuPy,
     "Leave the memory pool on, and do not call free_all_blocks() in the loop."},
    {FindingKind::ImplicitSync, Toolkit::Jax,
     "Leave XLA_PYTHON_CLIENT_ALLOCATOR unset, so that JAX keeps its memory, and use "
     "donate_argnums."},
    {FindingKind::ImplicitSync, Toolkit::OpenAcc,
     "Put one data region around the loop, so that its arrays are allocated only once."},
    {FindingKind::SingleStream, Toolkit::PyTorch,
     "Upload the next batch or layer on a second torch.cuda.Stream, from pinned memory with "
     "non_blocking=True. Call wait_stream before you use it, and record_stream."},
    {FindingKind::SingleStream, Toolkit::CuPy,
     "Copy the next chunk from pinned memory on a second cupy.cuda.Stream(non_blocking=True), and "
     "order the streams with events."},
    {FindingKind::SingleStream, Toolkit::Jax,
     "Call jax.device_put for the next batch before this step's function."},
    {FindingKind::SingleStream, Toolkit::OpenAcc,
     "Cut the data into chunks, and give each chunk's update and kernel another async queue."},
    {FindingKind::EarlySync, Toolkit::PyTorch,
     "Issue independent work first. Let a stream wait with wait_stream, instead of the host with "
     "synchronize."},
    {FindingKind::EarlySync, Toolkit::CuPy,
     "Issue independent work first. Let a stream wait with wait_event, instead of the host with "
     "synchronize."},
    {FindingKind::EarlySync, Toolkit::OpenAcc,
     "Issue to all queues first, and wait afterwards. Let one queue wait for another with "
     "'wait(a) async(b)'."},
});

/// Those whose advice removes or moves a sync, or takes work out of its order.
constexpr std::array kLosingOrder{FindingKind::DefaultStream, FindingKind::EarlySync,
                                  FindingKind::ImplicitSync,  FindingKind::LaunchBlocking,
                                  FindingKind::SingleStream,  FindingKind::SyncStall};

}  // namespace

Toolkit toolkitOf(const Trace& trace) {
  std::array<std::size_t, kEnumNames<Toolkit>.size()> votes{};
  std::vector<bool> seen(trace.strings.size());
  const auto vote = [&](StringId name, const auto& signs) {
    if (name && !seen[name.value()]) {
      seen[name.value()] = true;
      for (const auto& [toolkit, text] : signs) {
        votes.at(static_cast<std::size_t>(toolkit)) += contains(trace.strings[name], text) ? 1 : 0;
      }
    }
  };
  if (!trace.isOfProgram()) {
    return Toolkit::Cuda;
  }
  for (const Op op : trace.ops) {
    vote(op.label, kInKernels);
  }
  for (const CheckedKernel kernel : trace.checkedKernels) {
    vote(kernel.label, kInKernels);
  }
  for (const StackFrame frame : trace.frames) {
    vote(frame.file, kInFiles);
  }
  if (trace.ranges.firstWhere(
          [](const Range& range) { return range.kind == RangeKind::Operator; })) {
    return Toolkit::PyTorch;
  }
  return static_cast<Toolkit>(std::ranges::max_element(votes) - votes.begin());
}

std::string adviceFor(const Finding& finding, const Trace& trace, Toolkit toolkit) {
  const std::vector<FrameId> stack =
      framesOf(trace, finding.sites.empty() ? FrameId() : finding.sites.front().stack);
  const auto* const advice = std::ranges::find_if(kAdvice, [&](const Advice& each) {
    return each.kind == finding.kind && each.toolkit == toolkit &&
           (each.file.empty() || std::ranges::any_of(stack, [&](FrameId frame) {
              return contains(trace.strings[trace.frames[frame].file], each.file);
            }));
  });
  std::string text(advice == kAdvice.end() ? detect::detectorOf(finding.kind).advice
                                           : advice->text);
  if (trace.isOfProgram() && std::ranges::count(kLosingOrder, finding.kind) > 0) {
    text +=
        " A wait may be what prevents a race, so confirm the change with 'streamscope check -- "
        "PROGRAM'.";
  }
  return text;
}

}  // namespace streamscope
