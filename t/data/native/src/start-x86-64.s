	.globl _start
	.type _start, @function
_start:	.cfi_startproc
	.cfi_undefined rip
	xor %ebp, %ebp
	call main
	mov %eax, %edi
	mov $60, %eax
	syscall
	.cfi_endproc
	.size _start, . - _start
	.section .note.GNU-stack, "", @progbits
