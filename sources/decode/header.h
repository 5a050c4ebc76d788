/* A line read as column names, and the columns that go into a frame's values. Letter case, blanks
 * and punctuation in a name do not count. */
#ifndef FRAMETAIL_SOURCES_DECODE_HEADER_H
#define FRAMETAIL_SOURCES_DECODE_HEADER_H

#include "core/frame.h"
#include "sources/decode/row.h"

struct column_choice;

struct header {
    const struct row *row; /* the names as they are spelled, until the next line is split */
    const struct column_choice *choice; /* what the user asked for; the decoder sets it */
    int count;                          /* without empty names at the end */
    bool is_by_place; /* the column was chosen by its number, so the names may be empty */
    uint64_t keys[ROW_MAX_CELLS];
};

#define FIELDS_MAX 32

/* One name for a format's field. Where several are present, the first in the table wins. */
struct column_name {
    const char *name;
    int field;
};

/* A column that goes straight into a frame's values. */
struct value_name {
    const char *name;
    enum value_kind kind;
    double scale;
};

#define VALUE_COLUMNS_MAX 32

struct value_columns {
    size_t count;
    struct value_column {
        int column;
        enum value_kind kind;
        double scale;
    } items[VALUE_COLUMNS_MAX];
};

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

uint64_t header_key(struct span name);

void header_read(struct header *header, const struct row *row);

/* The first column of this name, or NO_COLUMN. */
int header_find(const struct header *header, const char *name);

bool header_has(const struct header *header, const char *name);

/* Set column_of[field], to NO_COLUMN where none of the field's names is there. */
void header_map(const struct header *header, const struct column_name *names, size_t count,
                int column_of[FIELDS_MAX]);

/* Add those of the named columns that are there. */
void header_map_values(const struct header *header, const struct value_name *names, size_t count,
                       struct value_columns *columns);

/* Where several columns give one value, the first that has a reading wins. */
void value_columns_read(const struct value_columns *columns, const struct row *row,
                        struct frame *frame);

void sensor_columns_start(struct sensor_columns *sensors, const struct header *header,
                          const struct value_name *names, size_t count);

/* Add a column, if it is there, that sets a flag when it is "true" or a number other than 0. */
void sensor_columns_add_flag(struct sensor_columns *sensors, int column, enum frame_flag flag);

/* A frame that has the row's readings and nothing else. It lasts until the next call. */
const struct frame *sensor_columns_read(struct sensor_columns *sensors, const struct row *row);

#endif
