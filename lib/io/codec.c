#include "io/codec.h"

const struct codec *codec_of(struct span head)
{
	static const struct codec *const codecs[] = { &gzip_codec, &zstd_codec };

	for (size_t i = 0; i < LENGTH(codecs); i++)
		if (codecs[i]->recognises(head))
			return codecs[i];
	return NULL;
}
