#!/usr/bin/env bats

load helper

FILES=$DATA/speedscope

# file MEMBERS: a profile of the frames a and b.
file() {
	echo "{\"profiles\": [{\"name\": \"t\", \"unit\": \"seconds\", $1}], \"shared\": {\"frames\": [{\"name\": \"a\"}, {\"name\": \"b\", \"file\": null}]}}"
}

# events TYPE,FRAME,AT...
events() {
	file "\"type\": \"evented\", \"events\": [$(printf '%s\n' "$@" | sed -E 's/(.),(.*),(.*)/{"type": "\1", "frame": \2, "at": \3}/' | paste -sd ,)]"
}

@test 'open frames weigh the time until the next event, in any unit' {
	speedscope2folded --by-thread --lines "$FILES/units" | prints '# wall/nanoseconds 0' 'first;main (shop.c:3) 1200000000' \
		'first;main (shop.c:3);tax 300000000' 'second;tax 750000000'
	speedscope2folded --during 1.1..2.1 "$FILES/units" | prints_stacks 'main 400000000' 'tax 250000000'
}

@test 'profiles in different units are not added' {
	refuses "'heap' and 'calls' do not measure the same thing" speedscope2folded "$FILES/mixed"
	speedscope2folded --only-thread heap "$FILES/mixed" | prints '# space/bytes 0' 'main 16' 'main;grow 5120'
	speedscope2folded --only-thread calls "$FILES/mixed" | prints '[empty] 2.5' 'main;grow 3'
	speedscope2folded --only-thread time --weight=samples "$FILES/mixed" | prints 'main 1'
	refuses 'no type that counts samples' speedscope2folded --weight=samples "$FILES/units"
}

@test "dotnet-trace's own frames go" {
	speedscope2folded --only-thread 4120 --no-args "$FILES/dotnet" | prints_stacks 'Shop!Shop.Program.Main 1000000' \
		'Shop!Shop.Program.Main;Shop!Shop.Cart.Price 119750000' \
		'Shop!Shop.Program.Main;System.Private.CoreLib.il!System.Threading.Thread.Sleep;UNMANAGED_CODE_TIME 120000000'
}

@test "py-spy's frames keep their file, and its samples have an order but no times" {
	speedscope2folded --only-thread MainThread --timeline "$FILES/py-spy.json.gz" | sed 's,/.*/,,' | prints_stacks '<module> (shop.py) 1980000000'
	refuses 'has no times' speedscope2folded --during 0..1 "$FILES/py-spy.json.gz"
}

@test 'damage is named' {
	bad() { refuses "$1" speedscope2folded <<<"$2"; }
	bad "profile 't': there is no frame 2" "$(file '"type": "sampled", "samples": [[2]], "weights": [1]')"
	bad '2 samples but 1 weights' "$(file '"type": "sampled", "samples": [[0], [1]], "weights": [1]')"
	bad "stdin:1: 'weights' has a value of the wrong" "$(file '"type": "sampled", "samples": [[0]], "weights": [-1]')"
	bad "its type 'x'" "$(file '"type": "x"')"
	bad "its unit 'furlongs'" "$(file '"type": "sampled", "unit": "furlongs"')"
	bad 'event 2 is earlier' "$(events O,0,5 C,0,4)"
	bad 'event 3 closes a frame that is not the innermost' "$(events O,0,0 O,1,1 C,0,2)"
	bad 'still open' "$(events O,0,0)"
	bad "'events' has a value of the wrong" "$(file '"type": "evented", "events": [{"type": "O", "at": 1}]')"
	bad 'damaged or truncated' "$(head -c 300 "$FILES/units")"
}
