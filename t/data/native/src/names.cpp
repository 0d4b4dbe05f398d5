// A library whose functions are never run, but only named.
extern "C" void elsewhere();
namespace shop {
template <class T> struct Cart { void add(T); };
template <class T> void Cart<T>::add(T) { elsewhere(); }
template struct Cart<int>;
}
extern "C" {
void legacy() __asm__("_ZN6ledger5total17h0123456789abcdefE");
void legacy() {}
void v0() __asm__("_RNvCs1234_6ledger5index");
void v0() {}
void __weigh() {}
void weigh() __attribute__((alias("__weigh")));
void weigh_weak_and_long() __attribute__((weak, alias("__weigh")));
}
__asm__(".text; .globl no_size; .type no_size, @function; no_size: nop; nop; ret;"
        ".globl before_gap; .type before_gap, @function; before_gap: nop; .size before_gap, 1; nop; ret");
