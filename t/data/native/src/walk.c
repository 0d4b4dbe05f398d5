/* A program with known call paths, which needs no C library. */
#define KEEP __attribute__((noinline, noclone))
#define SPIN(n) for (volatile long i = 0; i < (n); i++)
#define NO_TAIL_CALL() __asm__ volatile("")

KEEP void count(void) { SPIN(WORK); }
static inline __attribute__((always_inline)) void wrap(void) { count(); NO_TAIL_CALL(); }
KEEP void pack(void) { wrap(); }
KEEP void leaf(void) { for (long i = 0; i < 4 * WORK; i++) NO_TAIL_CALL(); }
KEEP void shelve(int n) { char room[n]; __asm__ volatile("" :: "r"(room) : "memory"); leaf(); NO_TAIL_CALL(); }
KEEP void deep(int n) { char room[200]; __asm__ volatile("" :: "r"(room) : "memory"); n ? deep(n - 1) : count(); NO_TAIL_CALL(); }
KEEP int main(void) { pack(); shelve(100); deep(20); return 0; }
