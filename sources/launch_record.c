#include "sources/launch_record.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/run/command_note.h"
#include "core/run/log_name.h"
#include "layer/log_format.h"
#include "os/clock.h"
#include "os/directory.h"
#include "os/file.h"
#include "sources/dates.h"
#include "sources/decode/row.h"
#include "sources/unpacker.h"

/*
 * The lines after the signature:
 *   name,FOLDER      a launch under another name has been renamed by the user
 *   place,N          its start, or one more than the latest launch's if the clock went back
 *   started,SECONDS  since 1970
 *   file,NAME        added at the end, for each file of its own
 *   doubtful,NAME    likewise, for one that is read and never removed
 *   closed           the list is whole, so any other file is the user's
 *   removed          it was pruned, and a file of the user's remains
 */
#define SIGNATURE "#frametail-launch,1\n"
#define RECORD_MAX_BYTES (16 << 20)
#define JOURNAL_HEAD_BYTES 2048 /* Date and Command are its first notes */
#define ENTRY_NAME_SIZE 1024
#define LATEST_DATE_S INT64_C(9000000000)
/* Release 1.1.0 stored a long launch's figures under this name, some time after the launch. */
#define OLD_FIGURES_NAME ".figures"

/* The dates in the names of a launch's logs, from its own date. */
#define LOG_EARLIEST_S 60
#define LOG_LATEST_S (12 * 3600)
/* The most by which two time zones differ. A game may keep another zone than its launch. */
#define ZONES_APART_S (26 * 3600)
#define FILE_TIME_SLACK_S 2 /* FAT keeps even seconds */

/* The start of a regular file, or NULL. The caller frees it. */
static char *read_head(const char *folder, const char *name, int64_t most_bytes)
{
    char path[PATH_SIZE];

    text_join_path(path, sizeof path, folder, name);
    return file_read_start(path, most_bytes);
}

/* The rest of the first whole line that follows a line end and starts so. Empty if there is none.
 */
static struct span line_after(const char *text, const char *start)
{
    const char *found = strstr(text, start);
    const char *rest = found != NULL ? found + strlen(start) : "";
    const char *end = strchr(rest, '\n');

    return (struct span){rest, end != NULL ? (size_t)(end - rest) : 0};
}

static int64_t date_after(const char *text, const char *start)
{
    const double date_s = number_parse(line_after(text, start), '.');

    return date_s > 0 ? (int64_t)fmin(date_s, (double)LATEST_DATE_S) : 0;
}

/* A folder's own name, though its path may end in slashes. */
static void name_of_folder(const char *folder, char name[ENTRY_NAME_SIZE])
{
    size_t end = strlen(folder);

    while (end > 0 && folder[end - 1] == '/')
        end--;

    size_t start = end;
    while (start > 0 && folder[start - 1] != '/')
        start--;
    text_clean(name, ENTRY_NAME_SIZE, (struct span){folder + start, end - start});
}

/* A note of the launch, as the journal has it; empty if there is none. */
static void read_note(const char *journal, const char *key, char text[NOTE_TEXT_SIZE])
{
    char start[NOTE_KEY_SIZE + 16];
    struct row row = {0};

    text_format(start, sizeof start, "\n0,0,#note,%s,", key);
    row_split(&row, line_after(journal, start), ',');
    text_clean(text, NOTE_TEXT_SIZE, csv_unguard(row_cell(&row, 0)));
    row_free(&row);
}

/* The journal has the start as "2026-12-31T07:07:53+0100", and the command that named the folder.
 */
static void infer_from_journal(struct launch_record *record)
{
    char *journal = read_head(record->folder, LAUNCH_JOURNAL_NAME, JOURNAL_HEAD_BYTES);
    char date[NOTE_TEXT_SIZE], command[NOTE_TEXT_SIZE], program[NAME_SIZE];

    if (journal == NULL)
        return;
    read_note(journal, "Date", date);
    read_note(journal, COMMAND_NOTE, command);
    free(journal);

    if (date_wall_s(date) > 0) {
        record->place_s = record->started_s = date_of_note_s(date);
        if (record->local_start_s == 0)
            record->local_start_s = date_wall_s(date);
    }
    record->is_renamed =
        log_name_launched(record->folder, program) && !command_note_may_name(command, program);
}

struct launch_record launch_record_read(const char *folder)
{
    struct launch_record record = {.folder = folder,
                                   .text = read_head(folder, LAUNCH_RECORD_NAME, RECORD_MAX_BYTES)};
    char name[ENTRY_NAME_SIZE];

    name_of_folder(folder, name);
    if (record.text == NULL || !span_starts_with(span_of(record.text), SIGNATURE)) {
        launch_record_free(&record);
        record.local_start_s = date_wall_in_name_s(name);
        infer_from_journal(&record);
        return record;
    }

    const struct span given = line_after(record.text, "\nname,");
    record.is_renamed = !span_equals(given, span_of(name));
    text_clean(name, sizeof name, given);
    record.local_start_s = date_wall_in_name_s(name);
    record.place_s = date_after(record.text, "\nplace,");
    record.started_s = date_after(record.text, "\nstarted,");
    record.is_removed = strstr(record.text, "\nremoved\n") != NULL;
    record.is_closed = record.is_removed || strstr(record.text, "\nclosed\n") != NULL;
    return record;
}

void launch_record_free(struct launch_record *record)
{
    free(record->text);
    record->text = NULL;
}

bool launch_file_is_recording(const char *file)
{
    char head[sizeof LAYER_SIGNATURE];
    const struct span start = {head, unpacked_start(file, head, sizeof head)};

    return span_starts_with(start, "#frametail") && !span_starts_with(start, LAYER_SIGNATURE);
}

/* Whether a side file may have been written long after its launch. */
static bool is_written_later(const char *name)
{
    return strcmp(name, OLD_FIGURES_NAME) == 0 || strcmp(name, LAUNCH_CHOICES_NAME) == 0;
}

bool launch_record_is_side_file(const char *name)
{
    return strcmp(name, LAUNCH_RECORD_NAME) == 0 || strcmp(name, LAUNCH_JOURNAL_NAME) == 0 ||
           strcmp(name, LAUNCH_LOGS_NAME) == 0 || is_written_later(name) ||
           span_starts_with(span_of(name), LAUNCH_KEPT_PREFIX) ||
           span_starts_with(span_of(name), LAYER_TWIN_PREFIX);
}

/* Whether a name has no date, or one from the launch's start until so long after it. */
static bool has_fitting_name(const struct launch_record *record, const char *name, int64_t length_s)
{
    const int64_t date_s = date_wall_in_name_s(name);

    return date_s == 0 || record->local_start_s == 0 ||
           (date_s >= record->local_start_s - LOG_EARLIEST_S &&
            date_s <= record->local_start_s + length_s);
}

/* What the other files of a launch show. */
struct neighbours {
    bool has_fitting_log;
    int64_t written_ns; /* the last time for any of those with fitting names */
};

static struct neighbours neighbours_of(const struct launch_record *record, const char *name,
                                       int64_t length_s)
{
    struct neighbours neighbours = {0};
    struct strings paths = {0};
    struct file_status status;

    directory_list(record->folder, &paths);
    for (size_t i = 0; i < paths.count; i++) {
        const char *other = text_base_name(paths.items[i]);

        if (span_equals(log_name_unpacked(other), span_of(name)) || is_written_later(other) ||
            span_ends_with(span_of(other), "_summary.csv") ||
            !has_fitting_name(record, other, length_s) ||
            !file_status_of(paths.items[i], &status) || status.kind != FILE_REGULAR)
            continue;
        neighbours.written_ns = MAX(neighbours.written_ns, status.written_ns);
        neighbours.has_fitting_log =
            neighbours.has_fitting_log || (status.size_bytes > 0 && log_name_is_plausible(other) &&
                                           !launch_file_is_recording(paths.items[i]));
    }
    strings_free(&paths);
    return neighbours;
}

/* False too if the file or the launch's start is not known. */
static bool was_written_between(const struct launch_record *record, const char *name,
                                int64_t end_ns)
{
    char path[PATH_SIZE];
    struct file_status status;

    text_join_path(path, sizeof path, record->folder, name);
    return record->started_s > 0 && file_status_of(path, &status) &&
           status.written_ns / NS_PER_S >= record->started_s - FILE_TIME_SLACK_S &&
           status.written_ns <= end_ns;
}

/* A log whose date is not the launch's may still be its own: if the launch has no other, or if it
 * was written meanwhile and another time zone explains its date. */
static enum file_claim claim_misdated(const struct launch_record *record, const char *name,
                                      int64_t length_s, bool is_ending)
{
    const struct neighbours neighbours = neighbours_of(record, name, length_s);
    const int64_t after_s = date_wall_in_name_s(name) - record->local_start_s;
    const bool was_meanwhile =
        was_written_between(record, name, is_ending ? INT64_MAX : neighbours.written_ns);

    if (!neighbours.has_fitting_log)
        return is_ending && was_meanwhile ? CLAIM_OWN : CLAIM_IN_DOUBT;
    if (was_meanwhile && after_s >= -ZONES_APART_S && after_s <= length_s + ZONES_APART_S)
        return CLAIM_IN_DOUBT;
    return CLAIM_USERS;
}

/* Whether a log is dated after the launch's other logs and files were last written. */
static bool is_dated_after_the_end(const struct launch_record *record, const char *name)
{
    const int64_t after_s = date_wall_in_name_s(name) - record->local_start_s;

    if (record->started_s == 0 || record->local_start_s == 0 || after_s <= LOG_EARLIEST_S)
        return false;

    const struct neighbours neighbours = neighbours_of(record, name, after_s - 1);
    const int64_t lasted_s = neighbours.written_ns / NS_PER_S - record->started_s;
    return neighbours.has_fitting_log && lasted_s >= -FILE_TIME_SLACK_S &&
           after_s > lasted_s + LOG_EARLIEST_S;
}

static const char *const claim_words[] = {[CLAIM_IN_DOUBT] = "doubtful", [CLAIM_OWN] = "file"};

/* A file's line in the record, with a line end in front of it too. */
static void write_entry(char line[2 * ENTRY_NAME_SIZE], enum file_claim claim, const char *name)
{
    char clean[ENTRY_NAME_SIZE];

    text_clean(clean, sizeof clean, span_of(name));
    text_format(line, (size_t)2 * ENTRY_NAME_SIZE, "\n%s,%s\n", claim_words[claim], clean);
}

static bool is_listed(const struct launch_record *record, enum file_claim claim, const char *name)
{
    char line[2 * ENTRY_NAME_SIZE];

    write_entry(line, claim, name);
    return strstr(record->text, line) != NULL;
}

enum file_claim launch_record_claim(const struct launch_record *record, const char *name)
{
    if (launch_record_is_side_file(name))
        return CLAIM_OWN;
    if (record->is_closed && is_listed(record, CLAIM_OWN, name))
        return CLAIM_OWN;
    if (record->is_closed)
        return is_listed(record, CLAIM_IN_DOUBT, name) ? CLAIM_IN_DOUBT : CLAIM_USERS;
    if (!has_fitting_name(record, name, LOG_LATEST_S))
        return claim_misdated(record, name, LOG_LATEST_S, false);
    return is_dated_after_the_end(record, name) ? CLAIM_IN_DOUBT : CLAIM_OWN;
}

bool launch_record_owns(const char *folder, const char *name)
{
    struct launch_record record = launch_record_read(folder);
    char plain[ENTRY_NAME_SIZE];

    log_name_write_unpacked(plain, sizeof plain, name);
    /* Pruning leaves a compressed log to the user, and removes the notes that went with it. */
    const bool was_left = record.is_removed && log_name_is_packed(name);
    /* The first test spares an open launch's usual logs a look at their neighbours. */
    const bool owns =
        !was_left && ((!record.is_closed && has_fitting_name(&record, plain, LOG_LATEST_S)) ||
                      launch_record_claim(&record, plain) != CLAIM_USERS);

    launch_record_free(&record);
    return owns;
}

static bool write_record(const char *folder, const char *text)
{
    char path[PATH_SIZE];

    text_join_path(path, sizeof path, folder, LAUNCH_RECORD_NAME);
    return file_replace(path, text, strlen(text));
}

bool launch_record_begin(const char *folder, int64_t started_s, int64_t place_s)
{
    char name[ENTRY_NAME_SIZE], text[2 * ENTRY_NAME_SIZE];

    name_of_folder(folder, name);
    text_format(text, sizeof text, SIGNATURE "name,%s\nplace,%" PRId64 "\nstarted,%" PRId64 "\n",
                name, place_s, started_s);
    return write_record(folder, text);
}

void launch_record_disown(const char *folder)
{
    write_record(folder, SIGNATURE "removed\n");
}

static bool add_entries(const struct launch_record *record, int fd)
{
    const int64_t length_s = MAX(clock_date_before(0) - record->started_s, 0) + LOG_EARLIEST_S;
    char line[2 * ENTRY_NAME_SIZE];
    struct strings paths = {0};
    bool is_written = directory_list(record->folder, &paths);

    for (size_t i = 0; is_written && i < paths.count; i++) {
        const char *name = text_base_name(paths.items[i]);
        const enum file_claim claim = has_fitting_name(record, name, length_s)
                                          ? CLAIM_OWN
                                          : claim_misdated(record, name, length_s, true);

        if (name[0] == '.' || claim == CLAIM_USERS)
            continue;
        write_entry(line, claim, name);
        is_written = file_write(fd, line + 1, strlen(line + 1));
    }
    strings_free(&paths);
    return is_written;
}

/* Adding to the file mostly works even on a full disk. A list without its last line is not used. */
void launch_record_close(const char *folder)
{
    static const char last_line[] = "closed\n";
    struct launch_record record = launch_record_read(folder);
    char path[PATH_SIZE];

    text_join_path(path, sizeof path, folder, LAUNCH_RECORD_NAME);

    const int fd = record.text != NULL && !record.is_closed ? file_open_to_append(path) : -1;
    if (fd >= 0 && add_entries(&record, fd))
        file_write(fd, last_line, strlen(last_line));
    file_close(fd);
    launch_record_free(&record);
}
