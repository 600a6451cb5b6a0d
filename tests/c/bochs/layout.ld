/* Zeroed data is part of the image, so nothing has to clear it. machines.py gives the machine 256 MB. */
ENTRY(run_tests)
SECTIONS {
    image_start = 1M;
    .image image_start : { *(.text*) *(.rodata*) *(.data*) *(.got*) *(.bss*) *(COMMON) }
    image_end = .;
    stack_top = ALIGN(64) + 4M;
    heap_start = stack_top;
    heap_end = 256M;
    .rom 0xffff0000 : { *(.rom) }
    /DISCARD/ : { *(.eh_frame*) *(.note*) *(.comment) }
}
