#include "native/store.h"

#include <stdatomic.h>

struct store {
	atomic_uint users;
	const char *root;
	struct detail detail;

	pthread_mutex_t binaries_mutex;
	struct interner identities;
	ARRAY(struct binary *) binaries;

	pthread_mutex_t kernels_mutex;
	struct interner paths;
	ARRAY(struct kallsyms *) kernels;
};

struct store *store_new(const char *root, struct detail detail)
{
	struct store *store = memory_alloc(1, sizeof *store);

	*store = (struct store){ .users = 1,
		                 .root = root,
		                 .detail = detail,
		                 .binaries_mutex = PTHREAD_MUTEX_INITIALIZER,
		                 .kernels_mutex = PTHREAD_MUTEX_INITIALIZER };
	return store;
}

struct store *store_share(struct store *store)
{
	store->users++;
	return store;
}

void store_release(struct store *store)
{
	if (!store || --store->users)
		return;
	for (size_t i = 0; i < store->binaries.count; i++)
		binary_free(store->binaries.items[i]);
	for (size_t i = 0; i < store->kernels.count; i++) {
		kallsyms_release(store->kernels.items[i]);
		free(store->kernels.items[i]);
	}
	ARRAY_RELEASE(store->binaries);
	ARRAY_RELEASE(store->kernels);
	interner_release(&store->identities);
	interner_release(&store->paths);
	free(store);
}

enum finding store_binary(struct store *store, const struct wanted_file *wanted,
                          struct binary **binary)
{
	struct elf_file file = { 0 };
	enum finding finding = locate_binary(store->root, wanted, &file);
	struct buffer key = { 0 };
	uint32_t index;

	if (finding != FILE_FOUND)
		return finding;
	/* The recorded path decides where its debug file is looked for. */
	buffer_add_bytes(&key, &file.identity, sizeof file.identity);
	buffer_add(&key, span_of(wanted->path));
	pthread_mutex_lock(&store->binaries_mutex);
	index = interner_add(&store->identities, buffer_span(&key));
	if (index == store->binaries.count)
		ARRAY_PUSH(store->binaries,
		           binary_new(&file, wanted->path, store->root, store->detail));
	else
		elf_file_close(&file);
	*binary = store->binaries.items[index];
	pthread_mutex_unlock(&store->binaries_mutex);
	buffer_release(&key);
	return FILE_FOUND;
}

const struct kallsyms *store_kallsyms(struct store *store, const char *path, struct error *error)
{
	struct kallsyms read = { 0 }, *kallsyms = NULL;
	uint32_t index;

	pthread_mutex_lock(&store->kernels_mutex);
	if ((index = interner_find(&store->paths, span_of(path))) != NO_ID) {
		kallsyms = store->kernels.items[index];
	} else if (kallsyms_read(&read, path, error)) {
		*(kallsyms = memory_alloc(1, sizeof read)) = read;
		interner_add(&store->paths, span_of(path));
		ARRAY_PUSH(store->kernels, kallsyms);
	} else {
		kallsyms_release(&read);
	}
	pthread_mutex_unlock(&store->kernels_mutex);
	return kallsyms;
}
