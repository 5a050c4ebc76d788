#include "os/process_table.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/text.h"
#include "os/directory.h"

/* The fields of /proc/PID/stat, counted from 1 as proc(5) does. */
enum { FIELD_PARENT = 4, FIELD_FIRST_TIME = 14, FIELD_LAST_TIME = 17 };

/* Add each piece of a file, as a separator divides them. */
static void read_pieces(const char *path, char separator, struct strings *pieces)
{
    FILE *file = fopen(path, "re");
    char *piece = NULL;
    size_t size = 0;

    if (file == NULL)
        return;
    for (ssize_t length; (length = getdelim(&piece, &size, separator, file)) > 0;) {
        if (piece[length - 1] == separator)
            piece[length - 1] = '\0';
        strings_add(pieces, piece);
    }
    free(piece);
    fclose(file);
}

static void read_entry(int64_t pid, const char *name, struct strings *pieces)
{
    char path[64];

    text_format(path, sizeof path, "/proc/%" PRId64 "/%s", pid, name);
    read_pieces(path, '\0', pieces);
}

static void read_link(const char *link, char target[PATH_SIZE])
{
    const ssize_t length = readlink(link, target, PATH_SIZE - 1);

    target[MAX(length, 0)] = '\0';
}

/* The name stands in brackets, and may itself hold any character. */
static bool parse_status(const char *status, struct process_row *row)
{
    const char *opening = strchr(status, '('), *closing = strrchr(status, ')');

    if (opening == NULL || closing == NULL || strlen(closing) < sizeof ") S")
        return false;
    text_format(row->name, sizeof row->name, "%.*s", (int)(closing - opening - 1), opening + 1);

    const char *rest = closing + strlen(") S");
    for (int field = FIELD_PARENT; field <= FIELD_LAST_TIME; field++) {
        char *end = NULL;
        const int64_t value = strtoll(rest, &end, 10);

        if (field == FIELD_PARENT)
            row->parent = value;
        if (field >= FIELD_FIRST_TIME)
            row->cpu_ns += value * (NS_PER_S / sysconf(_SC_CLK_TCK));
        rest = end;
    }
    return true;
}

static void add_row(void *context, const char *name, uint64_t number)
{
    struct process_table *table = context;
    struct process_row row = {.pid = strtoll(name, NULL, 10)};
    struct strings status = {0};

    (void)number;
    if (row.pid > 0)
        read_entry(row.pid, "stat", &status);
    if (status.count > 0 && parse_status(status.items[0], &row)) {
        table->rows = memory_grow(table->rows, table->count, &table->capacity, sizeof row);
        table->rows[table->count++] = row;
    }
    strings_free(&status);
}

struct process_table process_table_of_all(void)
{
    struct process_table table = {0};

    directory_visit("/proc", add_row, &table);
    return table;
}

void process_table_free(struct process_table *table)
{
    free(table->rows);
    *table = (struct process_table){0};
}

void process_executable(int64_t pid, char path[PATH_SIZE])
{
    char link[64];

    text_format(link, sizeof link, "/proc/%" PRId64 "/exe", pid);
    read_link(link, path);
}

void process_arguments(int64_t pid, struct strings *arguments)
{
    read_entry(pid, "cmdline", arguments);
}

void process_environment(int64_t pid, struct strings *variables)
{
    read_entry(pid, "environ", variables);
}

void process_open_files(int64_t pid, struct strings *files)
{
    struct strings links = {0};
    char path[PATH_SIZE];

    text_format(path, sizeof path, "/proc/%" PRId64 "/fd", pid);
    directory_list(path, &links);
    for (size_t i = 0; i < links.count; i++) {
        read_link(links.items[i], path);
        if (path[0] == '/')
            strings_add(files, path);
    }
    strings_free(&links);
}

/* A listener has the flags 00010000, and a name that has no file is shown after an "@". */
void process_listening_names(struct strings *names)
{
    struct strings lines = {0};

    read_pieces("/proc/net/unix", '\n', &lines);
    for (size_t i = 0; i < lines.count; i++) {
        const char *name = strstr(lines.items[i], " @");

        if (name != NULL && strstr(lines.items[i], " 00010000 ") != NULL)
            strings_add(names, name + 2);
    }
    strings_free(&lines);
}

int64_t process_at_other_end(int connection)
{
    struct ucred peer = {0};
    socklen_t size = sizeof peer;

    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 ? peer.pid : 0;
}
