#include "sources/decode/header.h"

#include <math.h>

uint64_t header_key(struct span name)
{
    uint64_t key = 0;

    /* "#" stays, or OCAT's "GPU #" would be taken for its "GPU". */
    for (size_t i = 0; i < name.length; i++) {
        const char c = to_lower(name.text[i]);
        if (is_digit(c) || (c >= 'a' && c <= 'z') || c == '#')
            key = (key ^ (uint64_t)c) * UINT64_C(0x100000001b3) + 1;
    }
    return key;
}

void header_read(struct header *header, const struct row *row)
{
    header->row = row;
    header->count = MIN(row_filled(row), ROW_MAX_CELLS);
    for (int column = 0; column < header->count; column++)
        header->keys[column] = header_key(row_cell(row, column));
}

int header_find(const struct header *header, const char *name)
{
    const uint64_t key = header_key(span_of(name));

    for (int column = 0; column < header->count; column++)
        if (header->keys[column] == key)
            return column;
    return NO_COLUMN;
}

bool header_has(const struct header *header, const char *name)
{
    return header_find(header, name) != NO_COLUMN;
}

void header_map(const struct header *header, const struct column_name *names, size_t count,
                int *columns, int fields)
{
    for (int field = 0; field < fields; field++)
        columns[field] = NO_COLUMN;
    for (size_t i = 0; i < count; i++)
        if (columns[names[i].field] == NO_COLUMN)
            columns[names[i].field] = header_find(header, names[i].name);
}

void header_map_values(const struct header *header, const struct value_name *names, size_t count,
                       struct value_columns *columns)
{
    for (size_t i = 0; i < count && columns->count < VALUE_COLUMNS_MAX; i++) {
        const int column = header_find(header, names[i].name);
        if (column != NO_COLUMN)
            columns->items[columns->count++] =
                (struct value_column){column, names[i].kind, names[i].scale};
    }
}

void value_columns_read(const struct value_columns *columns, const struct row *row,
                        struct frame *frame)
{
    for (const struct value_column *item = columns->items; item < columns->items + columns->count;
         item++) {
        const double value = row_number(row, item->column);

        if (!isnan(value) && !frame_has(frame, item->kind))
            frame_set(frame, item->kind, value * item->scale);
    }
}
