/* Columns whose cells repeat from row to row, so that each text is converted only once. */
#ifndef FRAMETAIL_SOURCES_DECODE_REPEATED_CELLS_H
#define FRAMETAIL_SOURCES_DECODE_REPEATED_CELLS_H

#include "sources/decode/header.h"

#define FLAG_COLUMNS_MAX 4

/* Loggers read their sensors a few times a second, and repeat the readings on every row. */
struct sensor_columns {
    struct value_columns columns;
    size_t flag_count;
    struct flag_column {
        int column;
        enum frame_flag flag;
    } flags[FLAG_COLUMNS_MAX];
    int first, last; /* the leftmost and the rightmost of them */
    /* The cells from first to last in the row that was last converted, and their readings. */
    char text[1024];
    size_t length; /* 0 when nothing is remembered */
    char decimal_separator;
    struct frame readings;
};

void sensor_columns_start(struct sensor_columns *sensors, const struct header *header,
                          const struct value_name *names, size_t count);

/* Add a column, if it is there, that sets a flag when it is "true" or a number other than 0. */
void sensor_columns_add_flag(struct sensor_columns *sensors, int column, enum frame_flag flag);

/* A frame that has the row's readings and nothing else. It lasts until the next call. */
const struct frame *sensor_columns_read(struct sensor_columns *sensors, const struct row *row);

#define SPELLINGS_MAX 8

/* The few texts that a column has, each with its meaning. All zeros has seen none. When it is full,
 * it starts again. */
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
