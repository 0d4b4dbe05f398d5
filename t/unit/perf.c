/* Prints random records as perf would, and checks that any cut of them reads back. */
#include "formats/perf/perf.h"
#include "tracers.h"

/* What `perf script -F` may print. CHAIN stands for a recording with call chains. */
enum field {
	PID,
	CPU,
	TIME,
	PERIOD,
	EVENT,
	OFFSET,
	LIBRARY,
	CHAIN,
	/* These are rarer. */
	GUEST,
	MISC,
	TOD,
	FLAGS,
	TRACE,
	ADDR,
	DATA_SRC,
	MEMORY_WEIGHT,
	CGROUP,
	SRCLINE,
	REGISTERS,
	BRSTACK,
	BRSTACKSYM,
	BPF_OUTPUT,
	INSNLEN,
	INSN,
	DISASM,
	BRSTACKINSN,
	PHYS_ADDR,
	PAGE_SIZE,
	IPC,
	SRCCODE,
	METRIC,
	SIDE_BAND,
	FIELDS
};

struct script {
	struct buffer *text;
	struct expected expected;
	bool has[FIELDS];
	const char *indent;
};

static void add_if(const struct script *script, enum field field, const char *text)
{
	buffer_add(script->text, span_of(script->has[field] ? text : ""));
}

static void print_identity(const struct script *script, const char *comm)
{
	size_t pid = 1 + random_below(random_below(2) ? 999 : 4000000);

	add_if(script, GUEST, "VM:  812 VCPU:001 ");
	buffer_printf(script->text, "%*s ", script->has[CHAIN] ? 0 : 16, comm);
	if (script->has[PID])
		buffer_printf(script->text, "%5zu/%-5zu ", pid, pid + 1);
	else
		buffer_printf(script->text, "%5zu ", pid);
	if (script->has[CPU])
		buffer_printf(script->text, "[%03zu] ", random_below(64));
	add_if(script, MISC, "U     ");
	add_if(script, TOD, "2026-03-05 10:00:00.605325 ");
	if (script->has[TIME])
		buffer_printf(script->text, "%5zu.%06zu: ", random_below(200000),
		              random_below(1000000));
}

static void print_header(const struct script *script, size_t period)
{
	const char *comm = script->has[TIME] && !random_below(9) ? "# pool" : PICK(commands);

	print_identity(script, comm);
	for (const char *c = comm; *c; c++)
		buffer_add_char(script->expected.keys, (char)(*c == ' ' ? '_' : *c));
	buffer_add_char(script->expected.keys, ';');
	if (script->has[PERIOD])
		buffer_printf(script->text, "%10zu ", period);
	add_if(script, EVENT, "cycles:u: ");
	add_if(script, FLAGS, "  tr strt jmp           ");
	add_if(script, TRACE, "prev_comm=dd prev_pid=7 ==> next_comm=swapper/1");
	add_if(script, ADDR, "    7f3c1e5f2000");
	add_if(script, DATA_SRC, "      1e05080021 |OP LOAD|LVL L1 or N/A|SNP N/A|BLK  N/A");
	add_if(script, MEMORY_WEIGHT, "             212");
	add_if(script, CGROUP, " /system.slice/shop.service");
}

static void print_frame(const struct script *script)
{
	const char *function = PICK(functions);
	size_t address = (random_below(2) ? 0x401000 : (size_t)-0x7f000000) + 16 * random_below(9);

	buffer_printf(script->text, "%s%16zx %s", script->has[CHAIN] ? script->indent : " ",
	              address, function);
	add_if(script, OFFSET, "+0x1c");
	add_if(script, LIBRARY, " (/opt/my shop (1)/shop)");
	add_if(script, SRCLINE, random_below(2) ? "\n  cart.c:42" : "\n  shop[401000]");
	add_if(script, CHAIN, "\n");
	expect_frame(script->expected, "", function);
}

static void print_trailer(const struct script *script)
{
	add_if(script, REGISTERS, " ABI:2    AX:0x111a274    BX:0x0 ");
	add_if(script, BRSTACK,
	       script->has[LIBRARY] ? " 0x401136 (/opt/shop)/0x401200 (/opt/shop)/P/-/-/3/COND/- "
	                            : " 0x401136/0x401200/M/X/-/0  0x401200/0x401136/-/-/A/0 ");
	add_if(script, BRSTACKSYM,
	       script->has[LIBRARY] ? "add+0x7(/opt/shop)/f(int, char)+0x7(/opt/shop)/P/-/-/3 "
	                            : "add+0x7/main+0x7/PN/-/-/3// ");
	add_if(script, BPF_OUTPUT,
	       "\n      BPF output: 0000: 48 65 6c 6c 6f 20 77 6f  Hello wo\n"
	       "                  0008: 72 6c 64 00              rld.\n"
	       "      BPF string: \"Hello world\"\n");
	add_if(script, INSNLEN, " ilen: 3");
	add_if(script, INSN, " insn: 48 31 c2");
	add_if(script, DISASM, "\t\tadd %rax, %rdx");
	add_if(script, BRSTACKINSN,
	       "\n\tadd+7:\n\t0000000000401136\tinsn: 75 e3\t# PRED 3 cycles\n"
	       "\t... not reaching sample ...\n");
	add_if(script, PHYS_ADDR, random_below(2) ? "               0" : "       10a3f5000");
	add_if(script, PAGE_SIZE, random_below(2) ? " N/A 4K" : " 2M");
	add_if(script, IPC, " \t IPC: 0.50 (10/20) ");
	buffer_add_char(script->text, '\n');
	add_if(script, SRCCODE, "|8        case 1.000000: n += next();\n");
}

static void print_other_lines(const struct script *script)
{
	if (script->has[METRIC]) {
		print_identity(script, "shop");
		buffer_add(script->text, SPAN("\tmetric:    0.50  insn per cycle\n"));
	}
	if (script->has[SIDE_BAND] && random_below(2)) {
		print_identity(script, "shop");
		buffer_add(script->text, SPAN("PERF_RECORD_NAMESPACES 7/7 - nr_namespaces: 7\n"
		                              "\t\t[0/net: 4/0xf0000000, 1/uts: 4/0xeffffffe]\n"));
	}
	if (!random_below(8))
		add_if(script, SIDE_BAND,
		       "# ========\n# cmdline : perf record -- sh -c cd /\n\n\tdd if=x\ndone:\n"
		       "# event : name = cycles\n# ========\n#\n");
}

static struct script random_script(void)
{
	struct script script = { new_text(), new_expected(), { 0 }, random_below(4) ? "\t" : "" };
	bool *has = script.has;
	size_t rarity = 2 + random_below(20);

	for (size_t field = 0; field < FIELDS; field++)
		has[field] = !random_below(field <= CHAIN ? 2 : rarity);
	/* perf prints one kind of branch, and only an offset or a library ends a symbol before it.
	 */
	has[BRSTACKSYM] &= !has[BRSTACK] && (has[OFFSET] || has[LIBRARY]);
	has[TRACE] &= has[EVENT];
	/* With none of these, only the tab shows that a line is a frame of perf. */
	if (!has[OFFSET] && !has[LIBRARY] && !has[TIME])
		script.indent = "\t";
	return script;
}

static void perf_reads_back(void)
{
	static const struct perf_options options;
	struct script script = random_script();

	for (size_t samples = random_below(20); samples--;) {
		size_t period = 1 + random_below(9000000);

		print_header(&script, period);
		add_if(&script, CHAIN, "\n");
		for (size_t depth = script.has[CHAIN] ? random_below(5) : 1; depth--;)
			print_frame(&script);
		print_trailer(&script);
		print_other_lines(&script);
		expect_record(script.expected, script.has[PERIOD] ? period : 1);
	}
	check_reading(script.text, script.expected,
	              (struct read_plan){ .format = &perf_format, .options = &options });
}

/* Only the line after it shows that a header with no time or event is one. */
static void perf_header_may_end_a_chunk(void)
{
	struct buffer *text = new_text();
	struct expected expected = new_expected();

	buffer_add(
		text,
		SPAN("shop 22943\n\t401000 main\n\nshop 22943\nshop 22943 1.000000:\n\t401000 main\n"));
	buffer_add(expected.lines, SPAN("shop 1\nshop;main 2\n"));
	check_reading(
		text, expected,
		(struct read_plan){ .format = &perf_format, .samples.weight = WEIGH_SAMPLES });
}

PROPERTY("perf-reads-back", perf_reads_back, 1200)
PROPERTY("perf-header-may-end-a-chunk", perf_header_may_end_a_chunk, 300)
