#!/usr/bin/env bats
# folded-top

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

@test 'a terminal gets a heading, shares and bars, and one screen' {
	seq 30 | sed 's/.*/main;f& &000/' >input
	on_terminal folded-top input >screen
	head -n 2 screen | prints '  self           total                     function' '30,000   6.45%  30,000   6.45%  ██████████ f30'
	tail -n 1 screen | prints '(11 more; -n 0 shows all)'
}

@test 'control bytes never get through' {
	printf 'a\033[2J\t\233\302\233b 1\n' >input
	folded-top input | prints $'1\t1\ta\\x1b[2J\\x09\\x9b\\xc2\\x9bb'
	on_terminal folded-top input | tr -cd '\033\233' | prints
}
