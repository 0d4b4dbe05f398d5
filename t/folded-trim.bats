#!/usr/bin/env bats
# folded-trim

load helper

trim() {
	printf 'main;a 40\nmain;a;x 10\nmain;b 20\nmain;c 20\nmain;d;y 8\nidle 2\n' | folded-trim "$@"
}

@test '--max-nodes is a hard cap, with ties going by bytes' {
	trim -n 3 | prints '[other] 2' 'main;[other] 28' 'main;a 40' 'main;a;[other] 10' 'main;b 20'
	trim -n 3 --keep-ties | grep -c 'main;[bc] 20' | prints 2
	trim -n 0 | wc -l | total | prints 6
}

@test 'with no rule, 8192 nodes stay' {
	seq 9000 | sed 's/.*/f& 1/' | folded-trim | grep other | prints '[other] 808'
}

@test '--threshold compares with the parent, and must be exceeded' {
	trim --threshold 20 | prints '[other] 2' 'main;[other] 8' 'main;a 40' 'main;a;[other] 10' 'main;b 20' 'main;c 20'
}

@test '--min-percent, --min-count and --max-depth' {
	trim --min-percent 10 --drop | prints 'main;a 40' 'main;a;x 10' 'main;b 20' 'main;c 20'
	trim --min-count 21 --other rest | prints 'main;a 40' 'main;a;rest 10' 'main;rest 48' 'rest 2'
	trim --max-depth 1 --into-parent | prints 'idle 2' 'main 98'
}

@test 'size counts absolute weights' {
	printf 'a;x 9\na;y -9\nb 5\n' | folded-trim -n 2 | prints '[other] 5' 'a;[other] -9' 'a;x 9'
}

@test 'a stub in the input is no node' {
	printf 'main;[other] 90\nmain;a 2\nmain;b 1\n' | folded-trim -n 2 | prints 'main;[other] 91' 'main;a 2'
}

@test '-v says what was cut' {
	trim -n 3 -v 2>&1 >/dev/null | prints 'folded-trim: kept 3 nodes; cut 4 branches weighing 40 of 100 (40.00%)'
}

@test 'bad rules are refused' {
	refuses percentage folded-trim --threshold 101
	refuses 'whole number' folded-trim -n -1
	refuses 'cannot both' folded-trim --drop --into-parent
}

@test 'under --into-parent, a stub in the input does not outlast --max-depth' {
	printf 'a;[other] 2\na;b;[other] 1\n[other] 4\n' >input
	folded-trim -d 1 --into-parent input | prints '[other] 4' 'a 3'
	folded-trim -d 2 --into-parent input | prints '[other] 4' 'a;[other] 2' 'a;b 1'
}
