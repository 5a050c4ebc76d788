#include "sources/probe/writer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "os/proc.h"
#include "os/process_table.h"

int64_t writer_count_writes(int32_t pid)
{
    struct proc_text text;

    return proc_parse_field(proc_read_path(&text, "/proc/%" PRId32 "/io", pid), "syscw:");
}

bool writer_has_open(struct writer writer, struct file_id log)
{
    char path[PATH_SIZE];
    struct file_status status;

    text_format(path, sizeof path, "/proc/%" PRId32 "/fd/%" PRId32, writer.pid, writer.fd);
    return proc_descriptor_writes(path) && file_status_of(path, &status) &&
           file_id_equals(status.id, log);
}

/* It holds every file that a Windows program has open, and writes much else. */
static bool is_wineserver(int32_t pid)
{
    struct proc_text text;

    return span_starts_with(proc_read_path(&text, "/proc/%" PRId32 "/comm", pid), "wineserver");
}

static void add_if_writer(struct writers *found, int32_t pid, struct file_id log)
{
    const struct proc_ids fds = proc_list("/proc/%" PRId32 "/fd", pid);

    for (size_t i = 0; i < fds.count; i++) {
        if (writer_has_open((struct writer){.pid = pid, .fd = fds.items[i]}, log)) {
            if (!is_wineserver(pid))
                found->items[found->count++] =
                    (struct writer){pid, fds.items[i], writer_count_writes(pid)};
            break;
        }
    }
    free(fds.items);
}

struct writers writers_find(struct file_id log)
{
    const struct proc_ids pids = proc_list("/proc");
    struct writers found = {0};

    for (size_t i = 0; i < pids.count && found.count < WRITERS_MAX; i++)
        add_if_writer(&found, pids.items[i], log);
    free(pids.items);
    return found;
}

const struct writer *writers_busiest(const struct writers *writers)
{
    const struct writer *busiest = NULL;
    int64_t most_writes = 0;

    for (size_t i = 0; i < writers->count; i++) {
        const int64_t writes =
            writer_count_writes(writers->items[i].pid) - writers->items[i].writes;

        if (writes > most_writes) {
            most_writes = writes;
            busiest = &writers->items[i];
        }
    }
    return busiest;
}

bool writer_is_go_between(const char *name)
{
    static const char *const names[] = {"mangoapp", "frametail", "cat",   "tee",  "tail",
                                        "ssh",      "nc",        "socat", "rsync"};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

void writer_name_program(int32_t pid, char name[NAME_SIZE])
{
    struct strings words = {0};
    char file[PATH_SIZE];

    process_executable(pid, file);
    process_arguments(pid, &words);

    const char *found = text_base_name(file);
    if (span_starts_with(span_of(found), "wine") && words.count > 0) {
        const char *backslash = strrchr(words.items[0], '\\');

        found = text_base_name(backslash != NULL ? backslash + 1 : words.items[0]);
    }
    if (found[0] != '\0')
        text_clean(name, NAME_SIZE, span_of(found));
    strings_free(&words);
}

bool writer_can_draw(int32_t pid)
{
    static const char *const libraries[] = {"/libGL", "/libEGL", "/libvulkan", NULL};

    return proc_maps_any(pid, libraries);
}

bool writer_has_layer(const char *log_path)
{
    static const char *const libraries[] = {"/libframetail-layer", NULL};
    struct file_status status;
    bool has_layer = false;

    if (!proc_exists() || !file_status_of(log_path, &status))
        return false;

    const struct writers writers = writers_find(status.id);
    for (size_t i = 0; i < writers.count; i++)
        has_layer |= proc_maps_any(writers.items[i].pid, libraries);
    return has_layer;
}

/* The game's children inherit the log, and are no rivals for having written it. */
static int32_t find_only_opener(const struct writers *writers)
{
    int32_t opener = 0;

    for (size_t i = 0; i < writers->count; i++) {
        struct task_stat stat;
        bool has_inherited = !proc_read_process(writers->items[i].pid, &stat);

        for (size_t other = 0; other < writers->count && !has_inherited; other++)
            has_inherited = stat.parent == writers->items[other].pid;
        if (!has_inherited && opener != 0)
            return 0;
        if (!has_inherited)
            opener = writers->items[i].pid;
    }
    return opener;
}

bool writer_find_name(const char *log_path, char name[NAME_SIZE])
{
    struct file_status status;

    if (!proc_exists() || !file_status_of(log_path, &status))
        return false;

    const struct writers writers = writers_find(status.id);
    const int32_t pid = find_only_opener(&writers);
    if (pid == 0 || !writer_can_draw(pid))
        return false;
    writer_name_program(pid, name);
    return true;
}
