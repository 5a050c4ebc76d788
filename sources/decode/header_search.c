#include "sources/decode/header_search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NAME_SHOWN_SIZE 48
#define ROOM_FOR_THE_REST 24

bool line_has_other_separator(struct span line, char own)
{
    for (const char *separator = SEPARATORS; *separator != '\0'; separator++)
        if (*separator != own && memchr(line.text, *separator, line.length) != NULL)
            return true;
    return false;
}

/* Returns true. */
static bool find(struct header_search *search, struct found_header *found, struct found_header what)
{
    search->has_found = true;
    *found = what;
    return true;
}

bool header_search_recognise(struct header_search *search, const struct reader *reader,
                             struct span line, struct found_header *found)
{
    struct header header = {.choice = &reader->choice};
    const bool has_column = header.choice->name != NULL;

    for (const char *separator = SEPARATORS; *separator != '\0'; separator++) {
        row_split(search->row, line, *separator);
        /* Punctuation does not count in a name, so "Frame;Time (ms)" would pass for one column. */
        if (search->row->count == 1 && line_has_other_separator(line, *separator))
            continue;
        search->had_wide_line |= search->row->count > ROW_MAX_CELLS;
        header_read(&header, search->row);
        for (const struct log_format *const *format = log_formats; *format != NULL; format++) {
            if ((has_column && !(*format)->takes_column_choice) || (*format)->recognises == NULL ||
                !(*format)->recognises(&header))
                continue;
            return find(search, found, (struct found_header){*format, header, *separator, false});
        }
        if (search->suspicion == NULL && !search->has_found && !has_column)
            search->suspicion = formats_refusal(line, &header, &reader->clues);
    }
    return false;
}

static bool has_number(const struct row *row)
{
    for (int column = 0; column < MIN(row->count, ROW_MAX_CELLS); column++)
        if (!isnan(number_parse(row_cell(row, column), SEPARATOR_UNKNOWN)))
            return true;
    return false;
}

/* Beside any other separator, a comma is a decimal one. */
static void split_without_header(struct row *row, struct span line)
{
    for (size_t i = strlen(SEPARATORS); i-- > 0;) {
        row_split(row, line, SEPARATORS[i]);
        if (row->count > 1)
            return;
    }
}

/* For a row that has the column with the chosen number, a title of as many cells is the header. */
static bool imply_by_place(struct header_search *search, const struct reader *reader,
                           struct span line, struct found_header *found)
{
    struct row *row = search->row;
    struct header header = {.choice = &reader->choice, .row = row, .is_by_place = true};

    split_without_header(row, line);
    if (row->count <= column_choice_place(header.choice) || row->count > ROW_MAX_CELLS ||
        !has_number(row))
        return false;

    const int count = row->count;
    row_split(row, span_of(search->title != NULL ? search->title : ""), row->separator);
    if (row->count != count)
        row_split(row, span_of(""), row->separator);
    header_read(&header, row);

    const bool has_names = header.count > 0;
    header.count = count;
    return find(search, found,
                (struct found_header){&log_format_plain, header, row->separator, !has_names});
}

bool header_search_imply(struct header_search *search, const struct reader *reader,
                         struct span line, struct found_header *found)
{
    struct header header = {.choice = &reader->choice};

    if (header.choice->name != NULL)
        return column_choice_place(header.choice) != NO_COLUMN &&
               imply_by_place(search, reader, line, found);
    for (const char *separator = SEPARATORS; *separator != '\0'; separator++) {
        row_split(search->row, line, *separator);
        search->row->decimal_separator = SEPARATOR_UNKNOWN;
        for (const struct log_format *const *format = log_formats; *format != NULL; format++) {
            const char *names = (*format)->imply_header != NULL
                                    ? (*format)->imply_header(reader, search->row)
                                    : NULL;
            if (names == NULL)
                continue;
            row_split(search->row, span_of(names), ',');
            header_read(&header, search->row);
            return find(search, found, (struct found_header){*format, header, *separator, true});
        }
    }
    return false;
}

static void split_widest(struct row *row, struct span line)
{
    char widest = SEPARATORS[0];
    int most = 0;

    for (const char *separator = SEPARATORS; *separator != '\0'; separator++) {
        row_split(row, line, *separator);
        if (row->count > most) {
            most = row->count;
            widest = *separator;
        }
    }
    row_split(row, line, widest);
}

static void see_columns(struct seen_columns *seen, struct span line, struct row *row)
{
    split_widest(row, line);
    const int count = MIN(row_filled(row), ROW_MAX_CELLS);

    if (has_number(row)) {
        seen->has_rows = true;
        return;
    }
    if (count < seen->count || (count == seen->count && seen->has_rows))
        return;
    *seen = (struct seen_columns){.count = count};
    for (int column = 0; column < count; column++) {
        char name[NAME_SHOWN_SIZE];

        if (strlen(seen->names) + sizeof name + ROOM_FOR_THE_REST > sizeof seen->names) {
            text_append(seen->names, sizeof seen->names, " and %d more", count - column);
            break;
        }
        row_text(row, column, name, sizeof name);
        text_append(seen->names, sizeof seen->names, "%s\"%s\"", column > 0 ? ", " : "", name);
    }
}

static bool has_digit(struct span line)
{
    for (size_t i = 0; i < line.length; i++)
        if (is_digit(line.text[i]))
            return true;
    return false;
}

/* A title with a figure in it, such as "capped at 60 FPS", describes the run and not the numbers.
 */
static bool names_other_unit(struct span line)
{
    static const char *const signs[] = {"fps", "framerate", "frame rate", "stamp", "elapsed"};
    const enum column_unit unit = column_unit_of(line);

    if (unit == COLUMN_MS || has_digit(line))
        return false;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (span_contains(line, signs[i]))
            return true;
    return unit != COLUMN_UNSTATED || span_equals_ignoring_case(span_trim(line), "frame");
}

static void read_title_unit(struct reader *reader, struct span line, struct row *row)
{
    struct clues *clues = &reader->clues;

    row_split(row, line, ',');
    if (!isnan(number_parse(span_trim(line), SEPARATOR_UNKNOWN)) ||
        !isnan(number_parse(row_cell(row, 0), SEPARATOR_UNKNOWN)))
        return;
    clues->names_two_columns = row_filled(row) == 2;
    clues->names_ms = column_unit_of(line) == COLUMN_MS;
    clues->names_other_unit = names_other_unit(line) && !column_choice_is_given(&reader->choice);
}

void header_search_keep_title(struct header_search *search, const struct reader *reader,
                              struct span line)
{
    if (column_choice_place(&reader->choice) == NO_COLUMN)
        return;
    free(search->title);
    search->title = memory_new(line.length + 1, 1);
    memcpy(search->title, line.text, line.length);
}

void header_search_read_title(struct header_search *search, struct reader *reader, struct span line)
{
    reader->clues.titles++;
    read_title_unit(reader, line, search->row);
    see_columns(&search->seen, line, search->row);
}

void header_search_free(struct header_search *search)
{
    free(search->title);
}
