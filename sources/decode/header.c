#include "sources/decode/header.h"

#include <math.h>
#include <string.h>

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
                int column_of[FIELDS_MAX])
{
    for (int field = 0; field < FIELDS_MAX; field++)
        column_of[field] = NO_COLUMN;
    for (size_t i = 0; i < count; i++) {
        ASSERT(names[i].field < FIELDS_MAX);
        if (column_of[names[i].field] == NO_COLUMN)
            column_of[names[i].field] = header_find(header, names[i].name);
    }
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

static void include(struct sensor_columns *sensors, int column)
{
    sensors->first = MIN(sensors->first, column);
    sensors->last = MAX(sensors->last, column);
}

void sensor_columns_start(struct sensor_columns *sensors, const struct header *header,
                          const struct value_name *names, size_t count)
{
    *sensors = (struct sensor_columns){.first = ROW_MAX_CELLS};
    header_map_values(header, names, count, &sensors->columns);
    for (size_t i = 0; i < sensors->columns.count; i++)
        include(sensors, sensors->columns.items[i].column);
}

void sensor_columns_add_flag(struct sensor_columns *sensors, int column, enum frame_flag flag)
{
    if (column == NO_COLUMN)
        return;
    ASSERT(sensors->flag_count < FLAG_COLUMNS_MAX);
    sensors->flags[sensors->flag_count++] = (struct flag_column){column, flag};
    include(sensors, column);
}

static bool is_set(const struct row *row, int column)
{
    const double value = row_number(row, column);

    return isnan(value) ? row_cell_is(row, column, "true") : value != 0;
}

SELDOM_CALLED static void convert_sensors(struct sensor_columns *sensors, const struct row *row,
                                          struct span cells)
{
    sensors->readings = (struct frame){0};
    value_columns_read(&sensors->columns, row, &sensors->readings);
    for (size_t i = 0; i < sensors->flag_count; i++)
        if (is_set(row, sensors->flags[i].column))
            sensors->readings.flags |= (uint16_t)sensors->flags[i].flag;
    sensors->length = cells.length <= sizeof sensors->text ? cells.length : 0;
    memcpy(sensors->text, cells.text, sensors->length);
    sensors->decimal_separator = row->decimal_separator;
}

const struct frame *sensor_columns_read(struct sensor_columns *sensors, const struct row *row)
{
    if (sensors->first > sensors->last)
        return &sensors->readings;

    const struct span cells = row_cells(row, sensors->first, sensors->last);
    if (cells.length == 0 || row->decimal_separator != sensors->decimal_separator ||
        !span_equals(cells, (struct span){sensors->text, sensors->length}))
        convert_sensors(sensors, row, cells);
    return &sensors->readings;
}
