#include "sources/dates.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "os/clock.h"
#include "sources/decode/clock_check.h"

#define EPOCH "1970-01-01 00:00:00"
#define DAY_LENGTH (sizeof "1970-01-01" - 1)

int64_t date_wall_s(const char *text)
{
    char date[] = "0000-00-00 00:00:00";

    for (char *at = date; *at != '\0'; at++) {
        if (is_digit(*at) && is_digit(*text))
            *at = *text++;
        else if (!is_digit(*at) && !is_digit(*text) && *text != '\0')
            text++;
        else if (*at != ':')
            return 0;
    }

    const double date_ms = clock_read_date(span_of(date)) - clock_read_date(span_of(EPOCH));
    return date_ms > 0 ? (int64_t)(date_ms / 1000) : 0;
}

int64_t date_wall_in_name_s(const char *name)
{
    int64_t date_s = 0;

    for (size_t at = strlen(name); date_s == 0 && at-- > 0;)
        date_s = date_wall_s(name + at);
    return date_s;
}

int64_t date_of_note_s(const char *text)
{
    const char *zone = strlen(text) > DAY_LENGTH ? strpbrk(text + DAY_LENGTH, "Z+-") : NULL;
    const size_t length = MIN(zone != NULL ? (size_t)(zone - text) : strlen(text), strlen(EPOCH));
    char date[sizeof EPOCH];

    if (length < DAY_LENGTH)
        return 0;
    text_format(date, sizeof date, "%.*s%s", (int)length, text, &EPOCH[length]);

    const int64_t wall_s = date_wall_s(date);
    if (wall_s == 0 || zone == NULL)
        return wall_s > 0 ? clock_date_of_wall(wall_s) : 0;

    int64_t hhmm = 0;
    int digits = 0;
    for (const char *at = zone + 1; digits < 4 && (is_digit(*at) || *at == ':'); at++) {
        hhmm = is_digit(*at) ? 10 * hhmm + (*at - '0') : hhmm;
        digits += is_digit(*at);
    }

    const int64_t offset_s = digits <= 2 ? hhmm * 3600 : hhmm / 100 * 3600 + hhmm % 100 * 60;
    return *zone == '-' ? wall_s + offset_s : wall_s - offset_s;
}

int64_t date_of_name_s(const char *path)
{
    const char *name = text_base_name(path);
    int64_t wall_s = date_wall_in_name_s(name);
    char day[] = EPOCH;

    for (size_t end = strlen(name); wall_s == 0 && end >= DAY_LENGTH; end--) {
        memcpy(day, name + end - DAY_LENGTH, DAY_LENGTH);
        if (day[4] == '-' && day[7] == '-' && !is_digit(name[end]))
            wall_s = date_wall_s(day);
    }
    return wall_s > 0 ? clock_date_of_wall(wall_s) : 0;
}

/* CapFrameX notes only the day in a CSV file, whose name has the time too. */
int64_t date_of_run_s(const struct snapshot *snapshot, const char *path)
{
    const char *note = snapshot_note(snapshot, DATE_NOTE);
    const int64_t noted_s = note != NULL ? date_of_note_s(note) : 0, named_s = date_of_name_s(path);

    return noted_s > 0 && (named_s == 0 || date_wall_s(note) > 0) ? noted_s : named_s;
}
