/* Names are bytes; these make them safe where text is wanted. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/buffer.h"

void text_add_character(struct buffer *out, uint32_t character);

/* The columns that `text` takes in a fixed-width font. An invalid byte takes one. */
size_t text_width(struct span text);

/* The longest start, or end, of `text` that fits in `columns`. */
struct span text_head(struct span text, size_t columns);
struct span text_tail(struct span text, size_t columns);

/* `text` if it fits in `columns`, else as much of its start as leaves room for an ellipsis. */
struct span text_fit(struct span text, size_t columns);

#define TEXT_ELLIPSIS SPAN("\xe2\x80\xa6")

/* Appends valid UTF-8: U+FFFD stands for each invalid byte. */
void text_add_utf8(struct buffer *out, struct span text);

/* Appends `text` with each byte that could control a terminal, or turn text round, written as \xNN.
 */
void text_add_printable(struct buffer *out, struct span text);

/* The same, and a first byte too if a spreadsheet would take it for a formula or a quote. */
void text_add_tsv(struct buffer *out, struct span text);

/* Appends a JSON string, with its quotes. It is safe inside an HTML script too. */
void text_add_json(struct buffer *out, struct span text);

/* Appends XML character data, fit for attributes too; controls become their Unicode pictures. */
void text_add_xml(struct buffer *out, struct span text);

#endif
