#include "sources/decode/titles.h"

#include <math.h>
#include <string.h>

#define NAME_SHOWN_SIZE 48
#define ROOM_FOR_THE_REST 24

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

void titles_see_columns(struct seen_columns *seen, struct span line, struct row *row)
{
    split_widest(row, line);
    const int count = MIN(row_filled(row), ROW_MAX_CELLS);

    for (int column = 0; column < count; column++) {
        if (!isnan(number_parse(row_cell(row, column), SEPARATOR_UNKNOWN))) {
            seen->has_rows = true;
            return;
        }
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

void titles_list_columns(const struct seen_columns *seen, const struct column_choice *choice,
                         struct error *error)
{
    if (seen->count == 0 || (seen->count == 1 && !seen->has_rows))
        return;
    text_append(error->message, sizeof error->message, ". Its column%s %s",
                seen->count > 1 ? "s are" : " is", seen->names);
    if (choice->name == NULL)
        text_append(error->message, sizeof error->message,
                    "; if one has a row for each frame, give --column and --unit, with "
                    "--cumulative for a running clock");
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

void titles_read_unit(struct reader *reader, struct span line, struct row *row)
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

bool titles_is_comment_on_rates(struct span line)
{
    return span_starts_with(line, "#") && header_key(line) == header_key(span_of("#fps"));
}
