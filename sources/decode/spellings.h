/* The few texts that a column repeats, each with its meaning, so that it is worked out once. */
#ifndef FRAMETAIL_FORMATS_SPELLINGS_H
#define FRAMETAIL_FORMATS_SPELLINGS_H

#include "base/text.h"

#define SPELLINGS_MAX 8

/* All zeros has seen none. When it is full, it starts again. */
struct spellings {
    size_t count;
    struct spelling {
        char text[48];
        size_t length;
        int meaning;
    } items[SPELLINGS_MAX];
};

/* What `interpret` gives for the text. */
static inline int spellings_read(struct spellings *spellings, struct span text,
                                 int (*interpret)(struct span text))
{
    struct spelling *item = spellings->items;

    for (; item < spellings->items + spellings->count; item++)
        if (span_equals(text, (struct span){item->text, item->length}))
            return item->meaning;
    if (text.length > sizeof item->text)
        return interpret(text);
    spellings->count %= SPELLINGS_MAX;
    item = &spellings->items[spellings->count++];
    *item = (struct spelling){.length = text.length, .meaning = interpret(text)};
    memcpy(item->text, text.text, text.length);
    return item->meaning;
}

#endif
