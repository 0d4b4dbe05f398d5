#!/usr/bin/env bats
# The name options of the collapsers and of folded-filter.

load helper

# becomes OPTION NAME RESULT
becomes() {
	echo "root;$2 1" | folded-filter "$1" | prints "root;$3 1"
}

@test '--no-module' {
	becomes --no-module 'Chromium Framework`run' run
	becomes --no-module 'Kernel#`' 'Kernel#`'
}

@test '--no-args drops the last list and what follows it' {
	becomes --no-args 'app`Cart::add(Item const&, void (*)(int)) const' 'app`Cart::add'
	becomes --no-args 'F::operator()(int) const' 'F::operator()'
	becomes --no-args '(anonymous namespace)::f(int) [clone .cold]' '(anonymous namespace)::f'
	becomes --no-args 'main::{lambda()#1}::operator()() const' 'main::{lambda()#1}::operator()'
	becomes --no-args 'Cart.add(I)V_[j]' 'Cart.add_[j]'
}

@test '--no-args leaves parentheses that are part of a name' {
	for name in 'F::operator()' '(anonymous namespace)::scan' 'Slot<int (char)>::fire' 'cart.(*Cart).Add' \
		'f(int)::{lambda()#1}' '(garbage collection)' '-[NSString(Shop) price]' 'g<void (int)>'; do
		becomes --no-args "$name" "$name"
	done
}

@test '--rust' {
	becomes --rust 'rg`_$LT$F$u20$as$u20$alloc..Box$GT$::call::_$u7b$$u7b$closure$u7d$$u7d$::h8612a2a83552fc2d' 'rg`<F as alloc::Box>::call::{{closure}}'
	becomes --rust 'try::do_call::h08ca64c12e8a9bb0 (.llvm.155)' 'try::do_call'
	becomes --rust 'printf(char*, ...)' 'printf(char*, ...)'
}

@test '--java' {
	becomes --java 'Lshop/Cart:::add->Lshop/Item:::price_[j]' 'shop/Cart::add_[j];shop/Item::price_[i]'
	becomes --java 'Ptr::operator->() const' 'Ptr::operator->() const'
	becomes --java 'Lock::take' 'Lock::take'
}

@test 'each collapser has them, and sums the names that become equal' {
	printf 'main;m`f(int) 1\nmain;n`f(char) 2\n' >input
	for program in dtrace2folded perf2folded bpftrace2folded; do
		as_input_of $program <input | $program --no-module --no-args | prints_stacks 'main;f 3'
	done
}
