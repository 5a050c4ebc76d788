#include "sources/launch_logs.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/run/log_name.h"
#include "os/directory.h"
#include "os/file.h"
#include "os/proc.h"
#include "sources/launch_folder.h"
#include "sources/probe/writer.h"
#include "sources/twin.h"
#include "sources/unpacker.h"

#define SIGNATURE "#frametail-logs,1\n"
#define NOTES_MAX_BYTES (256 << 20)
#define LINE_SIZE (ORIGIN_SIZE + NAME_SIZE + 16)
/* A line is a word, an origin and a value, with tabs between them. */
#define TURN_WORD "turn\t"
#define END_WORD "end\t"
#define PROGRAM_WORD "program\t"

/* Whether a file is compressed, and no plain one of its name stands beside it. */
static bool is_only_packed(const char *path)
{
    char plain[PATH_SIZE];

    log_name_write_unpacked(plain, sizeof plain, path);
    return log_name_is_packed(path) && !file_is(plain, FILE_REGULAR);
}

static bool has_packed_notes(const struct strings *entries)
{
    for (size_t i = 0; i < entries->count; i++) {
        char name[PATH_SIZE];

        log_name_write_unpacked(name, sizeof name, text_base_name(entries->items[i]));
        if (launch_record_is_side_file(name) && launch_folder_log_name(name) == name &&
            is_only_packed(entries->items[i]))
            return true;
    }
    return false;
}

bool launch_notes_are_packed(const char *folder)
{
    struct strings entries = {0};

    directory_list(folder, &entries);

    const bool are_packed = has_packed_notes(&entries);
    strings_free(&entries);
    return are_packed;
}

int64_t launch_log_size_bytes(const char *path)
{
    struct file_status status;

    if (!file_status_of(path, &status) || status.kind != FILE_REGULAR)
        return 0;
    /* One that is damaged may state any size, and must be read for that to show. */
    return log_name_is_packed(path) ? MAX(unpacked_size_bytes(path), 1) : status.size_bytes;
}

/* Whether a file is one that the launch's frames are read from. */
static bool is_read(const char *folder, const char *path)
{
    const char *name = text_base_name(path);
    char last_copy[PATH_SIZE];

    if (twin_only_repeats(path))
        return false;
    if (launch_folder_log_name(path) != name)
        return !span_starts_with(span_of(name), LAUNCH_KEPT_PREFIX KEPT_UNFINISHED);
    text_format(last_copy, sizeof last_copy, "%s/" LAUNCH_KEPT_PREFIX KEPT_LAST "-%.*s", folder,
                (int)log_name_unpacked(name).length, name);
    return log_name_is_plausible(name) && !launch_folder_has_log(last_copy) &&
           launch_record_owns(folder, name);
}

struct dated_log {
    const char *path;
    int64_t written_ns;
};

static int oldest_first(const void *left, const void *right)
{
    const struct dated_log *a = left, *b = right;

    if (a->written_ns != b->written_ns)
        return a->written_ns > b->written_ns ? 1 : -1;
    return strcmp(a->path, b->path);
}

uint64_t launch_logs_list(const char *folder, struct strings *logs)
{
    struct strings entries = {0};
    struct file_status status;
    uint64_t bytes = 0;
    size_t count = 0;

    directory_list(folder, &entries);

    const bool reads_packed = !has_packed_notes(&entries);
    struct dated_log *found = memory_new(entries.count, sizeof *found);
    for (size_t i = 0; i < entries.count; i++) {
        const char *path = entries.items[i];

        if (log_name_is_packed(path) && !(reads_packed && is_only_packed(path)))
            continue;
        if (!is_read(folder, path) || !file_status_of(path, &status) ||
            status.kind != FILE_REGULAR || status.size_bytes == 0 || launch_file_is_recording(path))
            continue;
        found[count++] = (struct dated_log){path, status.written_ns};
        bytes += (uint64_t)launch_log_size_bytes(path);
    }
    qsort(found, count, sizeof *found, oldest_first);
    for (size_t i = 0; i < count; i++)
        strings_add(logs, found[i].path);
    free(found);
    strings_free(&entries);
    return bytes;
}

uint64_t launch_logs_bytes(const char *folder)
{
    struct strings logs = {0};
    const uint64_t bytes = launch_logs_list(folder, &logs);

    strings_free(&logs);
    return bytes;
}

static char *read_notes(const char *folder)
{
    char path[PATH_SIZE];

    text_join_path(path, sizeof path, folder, LAUNCH_LOGS_NAME);
    return file_read_start(path, NOTES_MAX_BYTES);
}

void launch_logs_origin(const char *path, unsigned number, char origin[ORIGIN_SIZE])
{
    text_clean(origin, LOG_NAME_ORIGIN_SIZE, span_of(launch_folder_log_name(path)));
    if (number > 1)
        text_append(origin, ORIGIN_SIZE, LOG_NAME_NUMBER_PREFIX "%u", number);
}

static void add_origin(struct launch_logs *logs, const char *path)
{
    char plain[PATH_SIZE], origin[ORIGIN_SIZE];

    log_name_write_unpacked(plain, sizeof plain, path);
    launch_logs_origin(plain, launch_folder_log_number(plain), origin);
    strings_add(&logs->origins, origin);
}

struct launch_logs launch_logs_of(const char *folder)
{
    struct launch_logs logs = {.notes = read_notes(folder)};

    logs.next_line = logs.notes;
    logs.size_bytes = launch_logs_list(folder, &logs.paths);
    for (size_t i = 0; i < logs.paths.count; i++)
        add_origin(&logs, logs.paths.items[i]);
    return logs;
}

struct launch_logs launch_logs_of_file(const char *path)
{
    struct launch_logs logs = {0};

    strings_add(&logs.paths, path);
    strings_add(&logs.origins, "");
    return logs;
}

/* The value in a whole line that has this word and origin; empty for any other. */
static struct span value_in(const char *line, const char *word, const char *origin)
{
    const size_t word_length = strlen(word), length = word_length + strlen(origin);

    if (strncmp(line, word, word_length) != 0 ||
        strncmp(line + word_length, origin, strlen(origin)) != 0 || line[length] != '\t')
        return span_of("");

    const struct span value = {line + length + 1, strcspn(line + length + 1, "\n")};
    return value.text[value.length] == '\n' ? value : span_of("");
}

static const char *line_after(const char *line)
{
    const char *end = strchr(line, '\n');

    return end != NULL ? end + 1 : NULL;
}

bool launch_logs_next_turn(struct launch_logs *logs, struct log_turn *turn)
{
    while (logs->next_line != NULL) {
        const char *line = logs->next_line;

        logs->next_line = line_after(line);
        for (size_t i = 0; i < logs->origins.count; i++) {
            const struct span bytes = value_in(line, TURN_WORD, logs->origins.items[i]);

            if (bytes.length > 0) {
                *turn = (struct log_turn){i, strtoll(bytes.text, NULL, 10)};
                return true;
            }
        }
    }
    if (logs->next_log == logs->paths.count)
        return false;
    *turn = (struct log_turn){logs->next_log++, TURN_TO_END};
    return true;
}

/* Of the first such line; empty if there is none. */
static struct span find_value(const struct launch_logs *logs, const char *word, const char *origin)
{
    struct span value = span_of("");

    for (const char *line = logs->notes; line != NULL && value.length == 0; line = line_after(line))
        value = value_in(line, word, origin);
    return value;
}

bool launch_logs_find_program(const struct launch_logs *logs, const char *origin,
                              char program[NAME_SIZE])
{
    const struct span name = find_value(logs, PROGRAM_WORD, origin);

    if (name.length > 0)
        text_clean(program, NAME_SIZE, name);
    return name.length > 0;
}

int64_t launch_logs_find_end(const struct launch_logs *logs, const char *origin)
{
    const int64_t end_bytes = strtoll(find_value(logs, END_WORD, origin).text, NULL, 10);

    return end_bytes > 0 ? end_bytes : TURN_TO_END;
}

void launch_logs_free(struct launch_logs *logs)
{
    strings_free(&logs->paths);
    strings_free(&logs->origins);
    free(logs->notes);
    *logs = (struct launch_logs){0};
}

static void add_note(const char *folder, const char *word, const char *origin, const char *value)
{
    char line[LINE_SIZE];

    text_format(line, sizeof line, "%s%s\t%s\n", word, origin, value);
    launch_folder_append(folder, LAUNCH_LOGS_NAME, SIGNATURE, line);
}

static void add_offset(const char *folder, const char *word, const char *origin, int64_t offset)
{
    char bytes[24];

    text_format(bytes, sizeof bytes, "%" PRId64, offset);
    add_note(folder, word, origin, bytes);
}

void launch_logs_note_turn(const char *folder, const char *origin, int64_t until_bytes)
{
    add_offset(folder, TURN_WORD, origin, until_bytes);
}

void launch_logs_note_end(const char *path, const char *origin, int64_t end_bytes)
{
    char folder[PATH_SIZE];
    struct file_status status;

    if (launch_folder_of(path, folder) && proc_exists() && file_status_of(path, &status) &&
        writers_find(status.id).count > 0)
        add_offset(folder, END_WORD, origin, end_bytes);
}

void launch_logs_name_writer(const char *path, const char *origin, bool keeps_it,
                             char program[NAME_SIZE])
{
    char folder[PATH_SIZE], first[ORIGIN_SIZE], first_program[NAME_SIZE];

    if (!launch_folder_of(path, folder))
        return;
    launch_logs_origin(path, 1, first);

    struct launch_logs logs = {.notes = read_notes(folder)};
    const bool has_named_first = launch_logs_find_program(&logs, first, first_program);
    /* A new name would part this log from an earlier one whose writer was not seen. */
    const bool may_be_named = has_named_first || strcmp(origin, first) == 0;

    if (may_be_named && !launch_logs_find_program(&logs, origin, program)) {
        const bool is_known = writer_find_name(path, program) || has_named_first;

        if (is_known && keeps_it)
            add_note(folder, PROGRAM_WORD, origin, program);
    }
    launch_logs_free(&logs);
}
