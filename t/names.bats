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

@test '--no-templates drops argument lists' {
	becomes --no-templates 'app`std::map<int, Vec<char> >::at(Key<int> const&)_[k]' 'app`std::map::at(Key const&)_[k]'
	becomes --no-templates 'name[abi:cxx11]<int>' 'name[abi:cxx11]'
	becomes --no-templates 'std::enable_if<(N>1), If<(N)<(8)> >::type' 'std::enable_if::type'
	becomes --no-templates 'invoke<void, main()::<lambda()>&>' invoke
	becomes --no-templates 'f()::{lambda(auto:1)#1}::operator()<int>' 'f()::{lambda(auto:1)#1}::operator()'
	becomes --no-templates '<Vec<T> as From<&[T]>>::from' '<Vec as From>::from'
	becomes --no-templates 'core::ptr::drop_in_place::<Box<dyn Fn() -> u8>>::{closure#0}' 'core::ptr::drop_in_place::{closure#0}'
	becomes --no-templates 'core::slice::<impl Index<I> for [T]>::index' 'core::slice::<impl Index for [T]>::index'
	echo 'drop$LT$T$GT$::h8612a2a83552fc2d 1' | folded-filter --rust --no-templates | prints 'drop 1'
}

@test '--no-templates spares operators' {
	for symbol in '<' '<<' '<=' '<=>' '<<=' '>' '>>' '>=' '->' '->*' '==' '[]'; do
		becomes --no-templates "A<T>::operator$symbol(B<T>)" "A::operator$symbol(B)"
		becomes --no-templates "operator$symbol <char>" "operator$symbol"
	done
	becomes --no-templates 'operator<<int>' 'operator<'
	becomes --no-templates 'operator<<<char>' 'operator<<'
	becomes --no-templates 'Call<&A::operator< >::run' 'Call::run'
	becomes --no-templates 'my_operator<int>' my_operator
}

@test '--no-templates leaves brackets that are no argument list' {
	printf '%s 1\n' '<main>' 'block in <class:Cart>' 'Array#<<' 'Cart#<=>' '#<Class:0x7f>#new' 'shop/Cart.<init>' \
		'Lshop/Cart:::<clinit>' 'f.<locals>.<lambda>' 'py::<module>:shop.py' 'main()::<lambda(int)>::operator()' \
		'<T as Drop>::drop' '_<T as Drop>::drop' 'cut<int, Vec<char>' | folded-merge >names
	folded-filter --no-templates names | diff - names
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
