/* The parts of lib/native that have a simple model. */
#include "check.h"
#include "native/demangle.h"
#include "native/range_map.h"

#define ADDRESSES 64
#define COPIES 4

/* What each address stands for: its owner, and its offset there. */
struct model {
	void *owners[ADDRESSES];
	uint64_t offsets[ADDRESSES];
};

static void check_against(struct range_map map, const struct model *model)
{
	for (uint64_t address = 0; address < ADDRESSES; address++) {
		const struct range *range = range_map_find(map, address);

		CHECK((range ? range->owner : NULL) == model->owners[address]);
		CHECK(!range || address - range->start + range->offset == model->offsets[address]);
	}
}

static void check_range_maps(void)
{
	static char owners[3];
	struct range_map maps[COPIES] = { 0 };
	struct model models[COPIES] = { 0 };

	for (int step = 0; step < 100; step++) {
		size_t one = random_below(COPIES), other = random_below(COPIES);
		struct range range = { .start = random_below(ADDRESSES),
			               .offset = random_below(999) };

		range.end = range.start + random_below(MIN(ADDRESSES - range.start, 12) + 1);
		range.owner = random_below(5) ? &PICK(owners) : NULL;
		range_map_set(&maps[one], range);
		for (uint64_t address = range.start; address < range.end; address++) {
			models[one].owners[address] = range.owner;
			models[one].offsets[address] = address - range.start + range.offset;
		}
		if (one != other && !random_below(8)) {
			range_map_release(&maps[other]);
			maps[other] = range_map_copy(maps[one]);
			models[other] = models[one];
		}
		for (size_t i = 0; i < COPIES; i++)
			check_against(maps[i], &models[i]);
	}
	for (size_t i = 0; i < COPIES; i++)
		range_map_release(&maps[i]);
}
PROPERTY("range-maps", check_range_maps, 100)

/* A symbol of any length is demangled, and loses its version. */
static void check_long_symbols(void)
{
	struct buffer *symbol = new_text(), *wanted = new_text(), *got = new_text();

	buffer_add(symbol, SPAN("_Z1fI"));
	buffer_add(wanted, SPAN("f<"));
	for (size_t left = 1 + random_below(400); left--;) {
		buffer_add(symbol, SPAN("9something"));
		buffer_add(wanted, left ? SPAN("something, ") : SPAN("something>"));
	}
	buffer_add(symbol, random_below(2) ? SPAN("Evv@@GLIBCXX_3.4") : SPAN("Evv"));
	demangle(got, buffer_string(symbol));
	CHECK_SAME(*got, *wanted);
}
PROPERTY("long-symbols", check_long_symbols, 20)

/* Each argument is a pair of the one before, so the name would have 2^30 parts. */
static void check_endless_name(void)
{
	struct buffer *symbol = new_text(), *got = new_text();

	buffer_add(symbol, SPAN("_Z1fI1pIiiE"));
	for (size_t i = 1; i < 30; i++)
		buffer_printf(symbol, "S0_IS%1$c_S%1$c_E", "0123456789ABCDEFGHIJKLMNOPQRSTUV"[i]);
	buffer_add(symbol, SPAN("Evv"));
	demangle(got, buffer_string(symbol));
	CHECK_SAME(*got, *symbol);
}
PROPERTY("endless-name", check_endless_name, 1)
