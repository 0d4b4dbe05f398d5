# Shows and makes pprof messages with protoc, independently of our reader and writer.
# shellcheck shell=bash

# Prints a profile as text on one line.
decode() {
	gzip -dcf | "${PROTOC_C:-protoc-c}" --proto_path="$ROOT/proto" --decode=wire.Profile profile.proto | tr -s ' \n' ' '
}

encode() {
	echo "$*" | "${PROTOC_C:-protoc-c}" --proto_path="$ROOT/proto" --encode=wire.Profile profile.proto
}

# profile TYPE UNIT VALUE [MORE]: one sample of main;f. MORE may use strings from 5 on.
profile() {
	encode "strings: ['', '$1', '$2', 'main', 'f'] types { name: 1 unit: 2 }
		functions { id: 70 name: 3 start_line: 10 } functions { id: 9 name: 4 start_line: 20 }
		locations { id: 500 lines { function_id: 70 line: 11 } } locations { id: 2 lines { function_id: 9 line: 22 } }
		samples { location_ids: [2, 500] values: $3 } ${4:-}"
}
