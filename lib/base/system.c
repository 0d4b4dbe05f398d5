#include "base/system.h"

#include <sched.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/buffer.h"

unsigned system_cpus(void)
{
	long online;
#ifdef __linux__
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
		return (unsigned)CPU_COUNT(&allowed);
#endif
	online = sysconf(_SC_NPROCESSORS_ONLN);
	return (unsigned)MAX(online, 1);
}

/* The start of a small system file; empty if it cannot be read. */
static struct span read_setting(const char *path, char *room, size_t size)
{
	FILE *file = fopen(path, "r");
	struct span text = { room, file ? fread(room, 1, size, file) : 0 };

	if (file)
		(void)fclose(file);
	return text;
}

/* Lowers `limit` to that of `group`, and of each group above it, under `mount`. */
static void apply_group(uint64_t *limit, const char *mount, struct span group, const char *file)
{
	struct buffer path = { 0 };

	for (;;) {
		const char *slash = span_find_last(group, '/');
		char room[32];
		struct span text;
		uint64_t bytes;

		path.size = 0;
		buffer_printf(&path, "%s%.*s/%s", mount, (int)group.size, group.data, file);
		text = read_setting(buffer_string(&path), room, sizeof room);
		if (span_to_u64(span_take_line(&text), &bytes))
			*limit = MIN(*limit, bytes);
		if (!slash)
			break;
		group = span_between(group.data, slash);
	}
	buffer_release(&path);
}

/* Linux's control groups, of both versions. Other systems have no such file. */
static void apply_groups(uint64_t *limit)
{
	char room[4096];
	struct span groups = read_setting("/proc/self/cgroup", room, sizeof room);

	while (groups.size) {
		struct span line = span_take_line(&groups), controllers;

		span_take_until(&line, ':');
		controllers = span_take_until(&line, ':');
		if (!controllers.size)
			apply_group(limit, "/sys/fs/cgroup", line, "memory.max");
		else if (span_find(controllers, SPAN("memory")))
			apply_group(limit, "/sys/fs/cgroup/memory", line, "memory.limit_in_bytes");
	}
}

uint64_t system_memory(void)
{
	long pages = sysconf(_SC_PHYS_PAGES), page_size = sysconf(_SC_PAGESIZE);
	uint64_t limit = pages > 0 ? (uint64_t)pages * (uint64_t)page_size : UINT64_MAX;
	struct rlimit resource;

	if (getrlimit(RLIMIT_AS, &resource) == 0)
		limit = MIN(limit, (uint64_t)resource.rlim_cur);
	if (getrlimit(RLIMIT_DATA, &resource) == 0)
		limit = MIN(limit, (uint64_t)resource.rlim_cur);
	apply_groups(&limit);
	return limit;
}
