/* The compiled patches and kernels, as data of the watcher. */

    .section .rodata
    .globl kPatchesImage, kKernelsImage
    .balign 64
kPatchesImage:
    .incbin "patches.fatbin"
    .balign 64
kKernelsImage:
    .incbin "kernels.fatbin"

    .section .note.GNU-stack, "", %progbits
