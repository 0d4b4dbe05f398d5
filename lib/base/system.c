#include "base/system.h"

#include <sched.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/buffer.h"

/* The start of a small system file; empty if it cannot be read. */
static struct span read_setting(const char *path, char *room, size_t size)
{
	FILE *file = fopen(path, "r");
	struct span text = { room, file ? fread(room, 1, size, file) : 0 };

	if (file)
		(void)fclose(file);
	return text;
}

/* Reads the number in a control group's file, which may be followed by a second one. */
static bool read_numbers(const struct buffer *group, const char *file, uint64_t numbers[2])
{
	struct buffer path = { 0 };
	char room[64];
	struct span text, line;

	buffer_printf(&path, "%.*s/%s", (int)group->size, group->data, file);
	text = read_setting(buffer_string(&path), room, sizeof room);
	buffer_release(&path);
	line = span_take_line(&text);
	return span_to_u64(span_take_word(&line), &numbers[0]) &&
	       (!line.size || span_to_u64(span_take_word(&line), &numbers[1]));
}

/* What the group in this directory allows of one resource; UINT64_MAX if it sets no limit. */
typedef uint64_t group_limit_fn(const struct buffer *group, bool is_version_2);

static uint64_t memory_of_group(const struct buffer *group, bool is_version_2)
{
	uint64_t bytes[2];

	return read_numbers(group, is_version_2 ? "memory.max" : "memory.limit_in_bytes", bytes)
	               ? bytes[0]
	               : UINT64_MAX;
}

/* A quota is so many microseconds in each period. */
static uint64_t cpus_of_group(const struct buffer *group, bool is_version_2)
{
	uint64_t times[3] = { 0 };

	if (!read_numbers(group, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", times) ||
	    (!is_version_2 && !read_numbers(group, "cpu.cfs_period_us", times + 1)) || !times[1])
		return UINT64_MAX;
	return (times[0] + times[1] - 1) / times[1];
}

static bool lists_controller(struct span controllers, const char *controller)
{
	while (controllers.size)
		if (span_equal(span_take_until(&controllers, ','), span_of(controller)))
			return true;
	return false;
}

/*
 * Lowers `limit` to that of the process's control group on Linux, and of each group above it. Lines
 * of /proc/self/cgroup are like these, for versions 1 and 2:
 *
 *     4:cpu,cpuacct:/jobs/build
 *     0::/jobs/build
 */
static uint64_t within_groups(uint64_t limit, const char *controller, group_limit_fn *limit_of)
{
	char room[4096];
	struct span lines = read_setting("/proc/self/cgroup", room, sizeof room);
	struct buffer group = { 0 };

	while (lines.size) {
		struct span path = span_take_line(&lines), controllers;

		span_take_until(&path, ':');
		controllers = span_take_until(&path, ':');
		if (controllers.size && !lists_controller(controllers, controller))
			continue;
		span_chop(&path, SPAN("/"));
		for (const char *end = span_end(path); end; end = span_find_last(path, '/')) {
			uint64_t own;

			path = span_between(path.data, end);
			group.size = 0;
			buffer_printf(&group, "/sys/fs/cgroup/%s%.*s",
			              controllers.size ? controller : ".", (int)path.size,
			              path.data);
			own = limit_of(&group, !controllers.size);
			limit = MIN(limit, own);
		}
	}
	buffer_release(&group);
	return limit;
}

static long cpus_allowed(void)
{
#ifdef __linux__
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
		return CPU_COUNT(&allowed);
#endif
	return sysconf(_SC_NPROCESSORS_ONLN);
}

unsigned system_cpus(void)
{
	long allowed = cpus_allowed();
	uint64_t cpus = allowed > 1 ? within_groups((uint64_t)allowed, "cpu", cpus_of_group) : 1;

	return (unsigned)MAX(cpus, 1);
}

unsigned system_descriptors(void)
{
	struct rlimit files;

	return getrlimit(RLIMIT_NOFILE, &files) == 0 ? (unsigned)MIN(files.rlim_cur, UINT32_MAX)
	                                             : UINT32_MAX;
}

uint64_t system_memory(void)
{
	long pages = sysconf(_SC_PHYS_PAGES), page_size = sysconf(_SC_PAGESIZE);
	uint64_t physical = pages > 0 ? (uint64_t)pages * (uint64_t)page_size : UINT64_MAX;
	uint64_t space = memory_address_space();

	return within_groups(MIN(physical, space), "memory", memory_of_group);
}
