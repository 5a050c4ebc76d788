/*
 * A log's sensor columns. Loggers read their sensors a few times a second and repeat the readings
 * on every row, so the cells are converted only when their text changes.
 */
#ifndef FRAMETAIL_FORMATS_SENSOR_COLUMNS_H
#define FRAMETAIL_FORMATS_SENSOR_COLUMNS_H

#include "sources/decode/header.h"

#define FLAG_COLUMNS_MAX 4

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

#endif
