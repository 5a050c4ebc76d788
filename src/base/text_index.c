#include "base/text_index.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define LEAST_PLACES 16

/* The place that holds a text, or else the free one where it belongs. */
static size_t *place_of(const struct text_index *index, const char *text)
{
    size_t at = (size_t)span_hash(span_of(text), 0) % index->place_count;

    while (index->places[at] != 0 && strcmp(index->texts.items[index->places[at] - 1], text) != 0)
        at = (at + 1) % index->place_count;
    return &index->places[at];
}

size_t text_index_find(const struct text_index *index, const char *text)
{
    const size_t place = index->place_count > 0 ? *place_of(index, text) : 0;

    return place > 0 ? place - 1 : index->texts.count;
}

static void grow(struct text_index *index)
{
    free(index->places);
    index->place_count = MAX(2 * index->place_count, LEAST_PLACES);
    index->places = memory_new(index->place_count, sizeof *index->places);
    for (size_t i = 0; i < index->texts.count; i++)
        *place_of(index, index->texts.items[i]) = i + 1;
}

size_t text_index_add(struct text_index *index, const char *text)
{
    if (2 * index->texts.count >= index->place_count)
        grow(index);

    size_t *place = place_of(index, text);
    if (*place == 0) {
        strings_add(&index->texts, text);
        *place = index->texts.count;
    }
    return *place - 1;
}

void text_index_free(struct text_index *index)
{
    strings_free(&index->texts);
    free(index->places);
    *index = (struct text_index){0};
}
