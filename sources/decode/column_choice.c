#include "sources/decode/column_choice.h"

#include <stdlib.h>
#include <string.h>

#define WORDS_SIZE 96
#define UNIT_SPELLINGS_MAX 7

static const struct {
    double ms;
    const char *spellings[UNIT_SPELLINGS_MAX]; /* the first is that of --unit */
} units[COLUMN_UNIT_COUNT] = {
    [COLUMN_UNSTATED] = {.ms = 1},
    [COLUMN_S] = {.ms = 1e3, .spellings = {"s", "sec", "secs", "second", "seconds"}},
    [COLUMN_MS] = {.ms = 1,
                   .spellings = {"ms", "msec", "msecs", "millis", "millisecond", "milliseconds"}},
    [COLUMN_US] = {.ms = 1e-3,
                   .spellings = {"us", "usec", "usecs", "micros", "microsecond", "microseconds"}},
    [COLUMN_NS] = {.ms = 1e-6,
                   .spellings = {"ns", "nsec", "nsecs", "nanos", "nanosecond", "nanoseconds"}},
    [COLUMN_FPS] = {.spellings = {"fps", "framerate"}},
};

/* What stands beside the unit in a frame time's name. The earliest wins among several columns. */
static const char *const stems[] = {
    "frametime",  "frame",          "frametimes", "frameduration", "frameinterval",
    "framedelta", "framedeltatime", "perframe",   "deltatime",     "delta",
    "dt",
};
#define NO_STEM COUNT_OF(stems)

/* A name in lower case, with one blank between its words: "frameTime [µs]" is "frame time us". */
struct words {
    char text[WORDS_SIZE];
};

/* Micro is "u", and any other character outside ASCII a blank. */
static char next_as_ascii(struct span *name)
{
    const uint32_t c = text_next_or_byte(name);

    if (c == 0xB5 || c == 0x3BC)
        return 'u';
    return (char)(c < 0x80 ? c : ' ');
}

static struct words words_of(struct span name)
{
    struct words words = {0};
    size_t length = 0;
    bool follows_break = false, follows_lower = false;

    while (name.length > 0 && length + 6 < WORDS_SIZE) {
        const char c = next_as_ascii(&name);
        const char lower = to_lower(c);

        if (c == '/' && length > 0) {
            memcpy(words.text + length, " per", sizeof " per");
            length += strlen(" per");
        }
        if (!is_digit(c) && (lower < 'a' || lower > 'z')) {
            follows_break = true;
            continue;
        }
        if (length > 0 && (follows_break || (follows_lower && c != lower)))
            words.text[length++] = ' ';
        words.text[length++] = lower;
        follows_break = false;
        follows_lower = c == lower;
    }
    return words;
}

static enum column_unit unit_spelled(struct span word)
{
    for (enum column_unit unit = COLUMN_S; unit < COLUMN_UNIT_COUNT; unit++)
        for (const char *const *spelling = units[unit].spellings; *spelling != NULL; spelling++)
            if (span_equals_ignoring_case(word, *spelling))
                return unit;
    return COLUMN_UNSTATED;
}

/* The unit in a name, and the key of the rest of it. */
struct name_parts {
    enum column_unit unit;
    uint64_t stem;
};

static struct name_parts take_apart(struct span name)
{
    static const char *const rates[] = {"hz", "rate", "frame rate", "frames per second"};
    const struct words words = words_of(name);
    const struct span whole = span_of(words.text);
    const char *last_blank = strrchr(words.text, ' ');
    const struct span first = {words.text, strcspn(words.text, " ")};
    const struct span last = last_blank != NULL ? span_of(last_blank + 1) : whole;
    struct span front = {words.text, whole.length - last.length};
    enum column_unit unit = unit_spelled(last);

    for (size_t i = 0; i < COUNT_OF(rates); i++)
        if (span_equals_ignoring_case(whole, rates[i]))
            return (struct name_parts){.unit = COLUMN_FPS};
    if (span_ends_with(front, " per "))
        unit = unit == COLUMN_S && span_starts_with(front, "frame") ? COLUMN_FPS : COLUMN_UNSTATED;
    if (span_ends_with(front, " in "))
        front.length -= strlen("in ");
    if (unit != COLUMN_UNSTATED)
        return (struct name_parts){unit, header_key(front)};
    unit = unit_spelled(first);
    if (unit != COLUMN_UNSTATED && unit != COLUMN_S)
        return (struct name_parts){unit, header_key(span_of(words.text + first.length))};
    /* No word ends in "timems" or "framems" by chance, as "frames" ends in "s". */
    if (span_ends_with(whole, "timems") || span_ends_with(whole, "framems"))
        return (struct name_parts){COLUMN_MS,
                                   header_key((struct span){whole.text, whole.length - 2})};
    return (struct name_parts){COLUMN_UNSTATED, header_key(whole)};
}

int column_choice_place(const struct column_choice *choice)
{
    if (choice->name == NULL || choice->name[strspn(choice->name, "0123456789")] != '\0')
        return NO_COLUMN;
    return (int)MIN(strtoul(choice->name, NULL, 10), ROW_MAX_CELLS + 1) - 1;
}

void column_choice_advise(const struct column_choice *choice, const char *lead, bool needs_column,
                          struct error *error)
{
    const bool needs_unit = choice->unit == COLUMN_UNSTATED;
    const bool may_be_clock = !choice->is_cumulative && choice->unit != COLUMN_FPS;
    char *text = error->message;

    if (needs_column || needs_unit)
        text_append(text, sizeof error->message, "%sgive %s%s%s%s", lead,
                    needs_column ? "--column" : "", needs_column && needs_unit ? " and " : "",
                    needs_unit ? "--unit" : "",
                    may_be_clock ? ", with --cumulative for a running clock" : "");
    else if (may_be_clock)
        text_append(text, sizeof error->message, "%sgive --cumulative for a running clock", lead);
}

const char *column_unit_name(unsigned unit)
{
    return units[unit].spellings[0];
}

double column_unit_to_ms(enum column_unit unit, double number)
{
    if (unit == COLUMN_FPS)
        return number > 0 ? 1000 / number : 0;
    return number * units[unit].ms;
}

enum column_unit column_unit_of(struct span name)
{
    return take_apart(name).unit;
}

bool column_names_clock(struct span name)
{
    static const char *const clocks[] = {
        "t",        "ts",       "time",      "elapsed",   "elapsedtime",    "timeelapsed",
        "clock",    "uptime",   "unixtime",  "unix",      "epoch",          "epochtime",
        "realtime", "walltime", "wallclock", "totaltime", "timesincestart", "cpustarttime",
        "date",     "datetime"};
    const struct name_parts parts = take_apart(name);

    for (size_t i = 0; i < COUNT_OF(clocks); i++)
        if (parts.unit != COLUMN_FPS && header_key(span_of(clocks[i])) == parts.stem)
            return true;
    return (parts.unit != COLUMN_FPS && span_contains(name, "stamp")) ||
           (parts.unit == COLUMN_S && parts.stem == 0);
}

bool column_names_are_numbers(const struct row *row)
{
    const int first = row_cell(row, 0).length == 0, count = MIN(row_filled(row), ROW_MAX_CELLS);

    for (int column = first; column < count; column++) {
        char number[16];

        text_format(number, sizeof number, "%d", column - first);
        if (!row_cell_is(row, column, number))
            return false;
    }
    return count > first;
}

static int find_named(const struct header *header, const char *name)
{
    for (int column = 0; column < header->count; column++)
        if (row_cell_is(header->row, column, name))
            return column;
    return header_key(span_of(name)) != 0 ? header_find(header, name) : NO_COLUMN;
}

/* A column that is named only "ms" is a frame time where the rows are frames. */
static bool has_rows_of_frames(const struct header *header)
{
    static const char *const counters[] = {"frame",        "frames",      "frame #",  "frame id",
                                           "frame number", "frame index", "frame no", "index"};

    for (size_t i = 0; i < COUNT_OF(counters); i++)
        if (header_has(header, counters[i]))
            return true;
    return header->count == 1;
}

/* Lower is likelier to be the frame time. SIZE_MAX for a column that does not say it is one. */
static size_t rank_of(const struct column_choice *choice, const struct header *header, int column)
{
    const struct name_parts parts = take_apart(row_cell(header->row, column));
    size_t stem = 0;

    while (stem < NO_STEM && header_key(span_of(stems[stem])) != parts.stem)
        stem++;
    if (parts.unit == COLUMN_FPS || choice->unit == COLUMN_FPS)
        return parts.unit == choice->unit && parts.stem == 0 ? 0 : SIZE_MAX;
    if (parts.unit == COLUMN_UNSTATED)
        return choice->unit != COLUMN_UNSTATED && stem == 0 ? NO_STEM + 1 : SIZE_MAX;
    if (stem < NO_STEM)
        return stem;
    /* "seconds" alone is as likely to be the time since the start. */
    return parts.stem == 0 && parts.unit != COLUMN_S && has_rows_of_frames(header) ? NO_STEM
                                                                                   : SIZE_MAX;
}

int column_choice_find(const struct column_choice *choice, const struct header *header)
{
    size_t best_rank = SIZE_MAX;
    int best = NO_COLUMN;

    if (column_choice_place(choice) != NO_COLUMN && !column_names_are_numbers(header->row))
        return NO_COLUMN;
    if (choice->name != NULL)
        return find_named(header, choice->name);
    for (int column = 0; column < header->count; column++) {
        /* "16.7 ms" is a cell, and no name. */
        const struct span name = span_trim(row_cell(header->row, column));
        const size_t rank =
            name.length == 0 || is_digit(name.text[0]) ? SIZE_MAX : rank_of(choice, header, column);
        if (rank < best_rank) {
            best_rank = rank;
            best = column;
        }
    }
    return best;
}

int column_find_clocked_rate(const struct header *header)
{
    for (int column = 0; column < header->count; column++)
        if (column_names_clock(row_cell(header->row, column)))
            return column_choice_find(&(struct column_choice){.unit = COLUMN_FPS}, header);
    return NO_COLUMN;
}
