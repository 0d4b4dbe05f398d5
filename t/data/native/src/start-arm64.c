/* In place of perf: on each tick of a timer, prints 33 registers and 1,024 bytes of the stack. */
#include <signal.h>
#include <ucontext.h>

int main(void);

static long call(long number, long a, long b, long c, long d)
{
	register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b,
	              x2 __asm__("x2") = c, x3 __asm__("x3") = d;

	__asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3) : "memory");
	return x0;
}

static void on_tick(int signal, siginfo_t *info, ucontext_t *context)
{
	call(64, 1, (long)context->uc_mcontext.regs, 33 * 8, 0);
	call(64, 1, context->uc_mcontext.sp, 1024, 0);
}

void start_timer(void)
{
	static long action[4] = { (long)on_tick, SA_SIGINFO }, every[4] = { 0, 4000, 0, 4000 };

	call(134, SIGPROF, (long)action, 0, 8);
	call(103, 2, (long)every, 0, 0);
}

__asm__(".globl _start; .type _start, %function; _start: .cfi_startproc; .cfi_undefined x30;"
        "mov x29, 0; sub sp, sp, 1024; bl start_timer; bl main; mov x8, 93; svc 0;"
        ".cfi_endproc; .size _start, . - _start");
