# Prints folded text as the tracer that `program` reads would have.
BEGIN { if (program == "stackprof-clean") printf "{\"mode\": \"wall\", \"interval\": 1000, \"raw\": [" }
{ weight = $NF; sub(/ [^ ]*$/, ""); depth = split($0, frames, ";") }

program == "dtrace2folded" {
	print ""
	for (i = depth; i; i--) printf "%14s%s+0x1f\n", "", frames[i]
	printf " %16d\n", weight
}
program == "perf2folded" {
	printf "%s %5d [001] %12.6f: %10d cycles: \n", frames[1], 311, 50 + NR / 1000, weight
	for (i = depth; i > 1; i--) printf "\t%16x %s+0x1f (/opt/shop)\n", 4096 + i, frames[i]
	print ""
}
program == "bpftrace2folded" {
	print "@["
	for (i = depth; i; i--) printf "    %s+31\n", frames[i]
	print "]: " weight
}
program == "stackprof-clean" {
	printf "%s%d", (NR > 1 ? ",\n" : ""), depth
	for (i = 1; i <= depth; i++) {
		if (!(frames[i] in ids)) names[ids[frames[i]] = ++count] = frames[i]
		printf ", %d", ids[frames[i]]
	}
	printf ", %d", weight
}

END {
	if (program != "stackprof-clean") exit
	printf "], \"frames\": {"
	for (i = 1; i <= count; i++) printf "%s\"%d\": {\"name\": \"%s\"}", (i > 1 ? ", " : ""), i, names[i]
	print "}}"
}
