#include "sources/decode/refusal.h"

#include <string.h>

#include "sources/decode/gzip.h"

const char *refusal_of_binary(struct span line)
{
    static const char *const kinds[][2] = {
        {GZIP_SIGNATURE, "a binary file, compressed with gzip twice; pipe it through zcat"},
        {"ustar", "a binary file, a tar archive; unpack it"},
        {"\x28\xB5\x2F\xFD", "a binary file, compressed with zstd; pipe it through zstdcat"},
        {"PK\x03\x04",
         "a binary file, a ZIP archive or a workbook; unpack it, or save the sheet as CSV"},
    };
    size_t controls = 0;

    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (span_starts_with(line, kinds[i][0]))
            return kinds[i][1];
    for (size_t i = 0; i < line.length; i++) {
        const unsigned char c = (unsigned char)line.text[i];
        controls += (c < ' ' && c != '\t' && c != '\f' && c != '\x1B') || c == 0x7F;
    }
    return controls > 0 ? REFUSAL_BINARY : NULL;
}

void refusal_explain(const struct refusal *refusal, const struct column_choice *choice,
                     struct error *error)
{
    const bool advises = refusal->unit_advice != NULL && choice->unit == COLUMN_UNSTATED;

    error_set(error, "%s%s", refusal->message, advises ? refusal->unit_advice : "");
}

/* Add the columns to a refusal, with the options that would read one. */
static void list_columns(const struct seen_columns *seen, const struct column_choice *choice,
                         struct error *error)
{
    if (seen->count == 0 || (seen->count == 1 && !seen->has_rows))
        return;
    text_append(error->message, sizeof error->message, ". Its column%s %s",
                seen->count > 1 ? "s are" : " is", seen->names);
    if (choice->name == NULL)
        column_choice_advise(choice, "; if one has a row for each frame, ", true, error);
}

void refusal_without_header(const struct header_search *search, const struct reader *reader,
                            struct input_signs signs, struct error *error)
{
    const char *column = reader->choice.name;
    const bool is_by_place = column_choice_place(&reader->choice) != NO_COLUMN ||
                             (column != NULL && strcmp(column, "0") == 0);
    char name[NAME_SIZE];

    text_clean(name, sizeof name, span_of(column != NULL ? column : ""));
    if (is_by_place && signs.has_text)
        error_set(error,
                  "no such column: no row of numbers has a column %s; they are counted from 1",
                  name);
    else if (column != NULL && signs.has_text)
        error_set(error, "no such column: no header has the \"%s\" that --column names", name);
    else if (search->suspicion != NULL)
        refusal_explain(search->suspicion, &reader->choice, error);
    else if (search->had_wide_line)
        error_set(error,
                  "too many columns: a line has over 1,024; remove those that are not needed");
    else if (signs.is_too_long)
        error_set(error, "too much text: there is no header with a frame-time column in the first "
                         "1 MiB; remove what stands above the header");
    else if (!signs.has_text)
        error_set(error, "%s",
                  signs.had_hole || signs.ends_in_nuls ? REFUSAL_BINARY
                                                       : "empty: there is nothing in it");
    else if (signs.had_hole)
        error_set(error,
                  "unrecognised: it is binary, or another program truncated it and the header "
                  "is lost; log each run to a file of its own");
    else if (reader->clues.titles == 0)
        error_set(error, "no frames: it ends before its header");
    else
        error_set(error,
                  "unrecognised format: no line is a header with a frame-time column, such as "
                  "MsBetweenPresents; frametail-formats(5) lists what can be read");
    if (search->suspicion == NULL || !search->suspicion->is_summary)
        list_columns(&search->seen, &reader->choice, error);
    if (search->suspicion == NULL && column == NULL && search->seen.count == 0 &&
        search->seen.has_rows)
        column_choice_advise(&reader->choice,
                             ". If it has no header, count its columns from 1 and ", true, error);
}
