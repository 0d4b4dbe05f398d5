#include "io/bundle.h"

#include <unistd.h>

#include "base/buffer.h"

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
