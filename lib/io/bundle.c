#include "io/bundle.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buffer.h"

/* The byte and the bit of perf's header that say that more records are in data.0 and so on. */
#define DIRECTORY_FEATURE_BYTE 75
#define DIRECTORY_FEATURE_BIT 1

/* A user's own directory of profiles may have such a name too, so the name alone is no proof. */
bool is_trace_bundle(const char *path)
{
	static const char *const parts[] = { "form.template", "corespace",  "instrument_data",
		                             "open.creq",     "Trace1.run", "shared_data" };
	struct span name = span_of(path);
	struct buffer part = { 0 };
	bool found = false;

	while (span_chop(&name, SPAN("/")))
		;
	if (!span_ends(name, SPAN(".trace")))
		return false;
	for (size_t i = 0; !found && i < LENGTH(parts); i++) {
		part.size = 0;
		buffer_printf(&part, "%s/%s", path, parts[i]);
		found = access(buffer_string(&part), F_OK) == 0;
	}
	buffer_release(&part);
	return found;
}

/* A user's own directory may have recordings called data and data.0 too, so the header decides. */
static bool starts_bundle(const char *path, bool has_kcore)
{
	char head[DIRECTORY_FEATURE_BYTE + 1];
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	bool found = fd >= 0 && read(fd, head, sizeof head) == sizeof head &&
	             span_starts((struct span){ head, sizeof head }, SPAN("PERFILE2")) &&
	             (has_kcore || head[DIRECTORY_FEATURE_BYTE] & DIRECTORY_FEATURE_BIT);

	if (fd >= 0)
		(void)close(fd);
	return found;
}

bool is_perf_bundle(const char *path, uint64_t *size)
{
	struct buffer part = { 0 };
	struct stat status;
	bool found, has_kcore;

	buffer_printf(&part, "%s/kcore_dir", path);
	has_kcore = access(buffer_string(&part), F_OK) == 0;
	part.size = 0;
	buffer_printf(&part, "%s" PERF_HEADER_FILE, path);
	found = stat(buffer_string(&part), &status) == 0 && S_ISREG(status.st_mode) &&
	        starts_bundle(buffer_string(&part), has_kcore);
	*size = 0;
	for (size_t i = 0; found && stat(buffer_string(&part), &status) == 0; i++) {
		*size += (uint64_t)status.st_size;
		part.size = 0;
		buffer_printf(&part, "%s" PERF_HEADER_FILE ".%zu", path, i);
	}
	buffer_release(&part);
	return found;
}
