/* Distinct texts, numbered in the order in which they came, and found without a search. */
#ifndef FRAMETAIL_BASE_TEXT_INDEX_H
#define FRAMETAIL_BASE_TEXT_INDEX_H

#include "base/lists.h"

/* All zeros is an empty index. */
struct text_index {
    struct strings texts;
    size_t *places; /* a hash table of each text's number plus one; 0 is a free place */
    size_t place_count;
};

/* The number of a text; the count of texts if it is not there. */
size_t text_index_find(const struct text_index *index, const char *text);
/* Its number, after adding a copy if it is new. */
size_t text_index_add(struct text_index *index, const char *text);
void text_index_free(struct text_index *index);

static inline bool text_index_has(const struct text_index *index, const char *text)
{
    return text_index_find(index, text) < index->texts.count;
}

#endif
