#!/usr/bin/env bats
# folded-top, and the tables that it shares with folded-diff and folded-stat
# shellcheck disable=SC2016 # backticks are Markdown here

load helper

top() {
	folded-top "$@" "$DATA/folded/recursion-top"
}

@test 'a recursive function counts once a stack' {
	top | prints $'10\t10\twalk' $'0\t10\tmain' $'0\t6\tvisit'
	top --by=total -n 1 | prints $'10\t10\twalk'
}

@test '--callers and --callees' {
	top --callers '^walk$' | prints $'0\t10\tmain' $'6\t6\tvisit' $'4\t4\twalk'
	top --callees '^walk$' | prints $'0\t6\tvisit' $'4\t4\twalk'
	refuses pattern top --callers '('
}

@test 'a pattern that matches no frame gets a note' {
	top --callers nothing 2>notes | prints
	grep -q "'nothing' matches no frame" notes
	top --callees '^walk$' 2>&1 >/dev/null | prints
}

@test 'a terminal gets the total, a heading, shares and bars, and one screen' {
	seq 30 | sed 's/.*/main;f& &000/' >input
	on_terminal folded-top input >screen
	sed -n 1,4p screen | prints 'Total: 465,000 samples' '' \
		'  self  self%   total  total%              function' \
		'30,000  6.45%  30,000   6.45%  ██████████  f30'
	tail -n 1 screen | prints '(11 more; -n 0 shows all)'
	folded-top --format=text input | cmp - screen
	on_terminal folded-top --format=tsv input | cmp - <(folded-top input)
}

@test 'people get readable units, and TSV exact numbers' {
	printf '# space/bytes 0\na 7759462\n' >input
	folded-top input | prints $'7759462\t7759462\ta'
	folded-top --format=markdown input | prints 'Total: 7.4 MiB `space`' '' \
		'|    self |   self% |   total |  total% | function |' \
		'|--------:|--------:|--------:|--------:|----------|' \
		'| 7.4 MiB | 100.00% | 7.4 MiB | 100.00% | `a` |'
}

@test 'names and units stay text in Markdown' {
	printf '%s\n' '# <b>/@all 0' 'a|b 4' 'lib`f``g 3' 'x\|<i> 2' $'\xff\e 1' | folded-top --format=markdown >out
	head -n 1 out | prints 'Total: 10 `<b>/@all`'
	tail -n 4 out | cut -d '|' -f 6- | prints ' `a\|b` |' ' ``` lib`f``g ``` |' ' `x\x5c\|<i>` |' ' `�\x1b` |'
}

@test 'long names fit the terminal, and still differ' {
	string='std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >'
	printf "std::_Rb_tree<$string, %s>::%s %d\n" int find 3 long find 2 int erase 1 >input
	on_terminal folded-top input | tail -n 3 | sed 's/.*  //' |
		prints '…_Rb_tree<…>::find …int>::find' '…_Rb_tree<…>::find …long>::find' 'std::_Rb_tree<…>::erase'
}

@test 'a narrow terminal gets names instead of bars' {
	echo 'a_long_and_winding_function_name_of_many_words 1000' >input
	on_terminal sh -c 'stty cols 56 && folded-top input' | sed 's/…/./g' >out
	awk 'length > 56' out | prints
	tail -n 1 out | grep -q '100.00%  a_long'
}

@test 'negative weights rank by size, and shares are of the sum of sizes' {
	printf 'cache -40\nleak 20\nleak -12\nidle 2\n' >input
	folded-top input | cut -f 3 | prints cache leak idle
	folded-top --format=text input >out
	head -n 1 out | prints 'Total: -30 samples (shares are of 50, ignoring signs)'
	tail -n 3 out | awk '{ print $2 }' | prints -80.00% 16.00% 4.00%
}

@test 'control bytes never get through' {
	printf 'a\033[2J\t\233\302\233b 1\n' >input
	folded-top input | prints $'1\t1\ta\\x1b[2J\\x09\\x9b\\xc2\\x9bb'
	on_terminal folded-top input | tr -cd '\033\233' | prints
}

@test 'a name is no formula in TSV, and cannot turn text round' {
	printf '%s 1\n' '=a' '@b' '"c' '+d' '-e' '-[F g]' 'h=' | folded-top | cut -f 3 |
		prints '\x22c' '\x2bd' '-[F g]' '\x2de' '\x3da' '\x40b' 'h='
	printf 'a\342\200\256b 1\n' | folded-top --format=text | grep -cF 'a\xe2\x80\xaeb' | prints 1
}
