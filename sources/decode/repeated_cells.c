#include "sources/decode/repeated_cells.h"

#include <math.h>
#include <string.h>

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

SELDOM_CALLED static void convert(struct sensor_columns *sensors, const struct row *row,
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
        convert(sensors, row, cells);
    return &sensors->readings;
}
