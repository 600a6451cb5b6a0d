/* From reset to run_tests, with no BIOS. Bochs maps the section .rom as the last 64 KB below 4 GB, and the
 * rest of the program is its disk. Nothing handles a fault, so one ends the run. */

#define CR0_PROTECTED_FPU 0x00000033
#define CR0_PAGING 0x80000000
#define CR4_PAE_SSE 0x00000620
#define CR4_XSAVE 0x00040000
#define EFER 0xc0000080
#define EFER_LONG_MODE 0x100
#define PRESENT_WRITABLE 3
#define LARGE_PAGE 0x80
#define ATA_DATA 0x1f0
#define ATA_COUNT 0x1f2 /* then three bytes of the sector's number, the drive, and the command or status */
#define ATA_LINEAR_DRIVE_0 0xe0
#define ATA_READ 0x20
#define ATA_BUSY 0x80

/* The registers that this "operating system" saves, as far as the CPU has them. */
#ifndef XCR0
#define XCR0 0xe7
#endif

    .section .rom, "ax"
    .code16
rom:
    lgdtl %cs:(descriptors_pointer - rom)
    movl $CR0_PROTECTED_FPU, %eax
    movl %eax, %cr0
    ljmpl $(code32 - descriptors), $protected_mode

    .code32
protected_mode:
    movl $(data - descriptors), %eax
    movl %eax, %ds
    movl %eax, %es
    movl %eax, %ss

    movl $image_start, %edi
    xorl %ebx, %ebx
next_sector:
    movl %ebx, %eax
    movw $ATA_COUNT, %dx
    shll $8, %eax
    incl %eax
    .rept 4
    outb %al, %dx
    incl %edx
    shrl $8, %eax
    .endr
    movb $ATA_LINEAR_DRIVE_0, %al
    outb %al, %dx
    incl %edx
    movb $ATA_READ, %al
    outb %al, %dx
busy:
    inb %dx, %al
    testb $ATA_BUSY, %al
    jnz busy
    movw $ATA_DATA, %dx
    movl $256, %ecx
    rep insw
    incl %ebx
    cmpl $image_end, %edi
    jb next_sector

    movl $CR4_PAE_SSE, %eax
    movl %eax, %cr4
    movl $level4, %eax
    movl %eax, %cr3
    movl $EFER, %ecx
    rdmsr
    orl $EFER_LONG_MODE, %eax
    wrmsr
    movl $(CR0_PROTECTED_FPU | CR0_PAGING), %eax
    movl %eax, %cr0
    ljmp $(code64 - descriptors), $long_mode

    .code64
long_mode:
    movl $stack_top, %esp
    movl $(CR4_PAE_SSE | CR4_XSAVE), %eax
    movq %rax, %cr4
    movl $0xd, %eax /* which registers can be saved */
    xorl %ecx, %ecx
    cpuid
    andl $XCR0, %eax
    xorl %ecx, %ecx
    xorl %edx, %edx
    xsetbv
    xorl %edi, %edi
    movl $run_tests, %eax
    call *%rax

    .balign 8
descriptors: /* marked as accessed, since the CPU could not write that here */
    .quad 0
code32:
    .quad 0x00cf9b000000ffff
data:
    .quad 0x00cf93000000ffff
code64:
    .quad 0x00af9b000000ffff
descriptors_pointer:
    .word descriptors_pointer - descriptors - 1
    .long descriptors

    .org 0xfff0 /* where the CPU starts */
    .code16
    .byte 0xe9 /* a near jump, which wraps around to offset 0: clang would refuse to assemble it */
    .word 0x10000 - 0xfff3
    .org 0x10000

    .data
    .balign 4096
level2: /* the first 4 GB, at their own addresses */
    .set page, 0
    .rept 2048
    .quad page << 21 | LARGE_PAGE | PRESENT_WRITABLE
    .set page, page + 1
    .endr
level3:
    .irp gigabyte, 0, 1, 2, 3
    .quad level2 + 4096 * \gigabyte + PRESENT_WRITABLE
    .endr
    .balign 4096
level4:
    .quad level3 + PRESENT_WRITABLE
    .balign 4096

    .section .note.GNU-stack, "", @progbits
