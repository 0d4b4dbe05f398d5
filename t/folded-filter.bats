#!/usr/bin/env bats
# folded-filter

load helper

filter() {
	printf 'main;walk;walk;leaf 4\nmain;walk;visit;walk 6\nidle 1\n' | folded-filter "$@"
}

@test '--focus and --ignore choose stacks by whole frames' {
	filter --focus '^visit$' | prints 'main;walk;visit;walk 6'
	filter --focus 'walk;walk' 2>notes | prints '# samples/count 0'
	grep -q "'walk;walk' matches no frame" notes
	filter --focus main --ignore leaf --ignore idle | prints 'main;walk;visit;walk 6'
}

@test '--hide, --from and --until cut frames' {
	filter --hide 'walk|idle' | prints '[empty] 1' 'main;leaf 4' 'main;visit 6'
	filter --from walk | prints 'walk;visit;walk 6' 'walk;walk;leaf 4'
	filter --until walk | prints 'idle 1' 'main;walk 10'
}

@test '--rename takes groups, flags and any delimiter, and keeps the format' {
	filter --focus idle --rename 's/(I)(d)/\2$1/i' --rename 's|[il]|$;|g' | prints 'd$:$:e 1'
	filter --focus idle --rename 's/.*/# x/' | prints '#_ x 1'
}

@test 'steps apply in their fixed order' {
	filter --reverse --squash --rename s/visit/walk/ --focus visit --scale 0.25 | prints 'walk;main 1.5'
}

@test 'names need not be UTF-8' {
	printf 'caf\351;größe 1\n' | folded-filter --focus '^caf' --hide '^gr.ße$' | prints $'caf\351 1'
}

@test 'bad patterns are refused' {
	refuses "pattern '\(': missing closing" filter --focus '('
	refuses 's/RE/TEXT/' filter --rename s/a/b
	refuses 'no group 2' filter --rename 's/(a)/\2/'
	printf '%040d1 1\n' 0 >input
	refuses 'limit exceeded' folded-filter --focus '^(0+)+$' input
}

@test '--scale keeps every digit of its factor, and rounds once' {
	echo 'a 1099511627776' | folded-filter --scale 0.000000000931322574615478515625 | prints 'a 1024'
	echo 'a 9000000000000000000' | folded-filter --scale 1.23456789012345678e-10 | prints 'a 1111111101.111111102'
	echo 'a 1000000000000' | folded-filter --scale 1e-10 | prints 'a 100'
	echo 'a 1' | folded-filter --scale -2e15 | prints 'a -2000000000000000'
	echo 'a 4999999999999' | folded2pprof --scale 1e-13 | pprof2folded | prints_stacks
	echo 'a 5000000000000' | folded2pprof --scale 1e-13 | pprof2folded | prints 'a 1'
}
