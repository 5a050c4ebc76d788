/* The log of Mesa's Vulkan overlay layer. */
#include <math.h>

#include "sources/formats/formats.h"

/* fps times frame_timing is a million for one frame, and more for a sum of several. */
#define SUMMED_ABOVE 1.5e6

enum field { FPS, FRAME_TIMING };

static const struct column_name column_names[] = {{"fps", FPS}, {"frame_timing(us)", FRAME_TIMING}};

static bool recognises(const struct header *header)
{
    return header_has(header, "frame_timing(us)");
}

/* Any other Vulkan program that starts with the same settings wipes the header. */
static const char *imply_header(const struct reader *reader, const struct row *row)
{
    const bool is_mesa = row_filled(row) == 4 && row_number(row, 0) == 0 &&
                         row_number(row, 1) == 0 &&
                         row_number(row, 2) * row_number(row, 3) > 0.95e6;

    return is_mesa && reader->clues.preamble_of != &log_format_mangohud
               ? "device,format,fps,frame_timing(us)"
               : NULL;
}

static void start(struct reader *reader, const struct header *header)
{
    (void)header;
    reader_check_separators(reader, reader->column_of[FRAME_TIMING], SCALE_MICROSECONDS);
}

static enum row_result read_row(struct reader *reader, struct row *row)
{
    struct frame frame = {0};

    if (!reader_fits(reader, row))
        return ROW_DAMAGED;
    const double timing_us = row_number(row, reader->column_of[FRAME_TIMING]);
    if (row_number(row, reader->column_of[FPS]) * timing_us > SUMMED_ABOVE) {
        reader_damaged(reader, "each row of this Mesa overlay log is a sum of many frames; log "
                               "with fps_sampling_period=0");
        return reader->frames == 0 ? ROW_REFUSED : ROW_DAMAGED;
    }
    /* The first row is timed from the layer's start, and not from a frame. */
    if (reader->is_first_row && !reader->header_was_implied && !reader->follows_hole &&
        !isnan(timing_us))
        return ROW_TAKEN;
    frame.interval_ns[SERIES_PRESENTED] = interval_from_ms(timing_us / 1000);
    if (frame.interval_ns[SERIES_PRESENTED] == 0)
        return reader_bad_interval(reader, row_cell(row, reader->column_of[FRAME_TIMING]));
    return reader_emit(reader, &frame);
}

const struct log_format log_format_mesa = {
    .name = "Mesa overlay",
    .column_names = column_names,
    .column_name_count = COUNT_OF(column_names),
    .recognises = recognises,
    .imply_header = imply_header,
    .start = start,
    .read = read_row,
};
