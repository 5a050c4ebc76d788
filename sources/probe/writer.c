#include "sources/probe/writer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "os/proc.h"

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

/* As the Vulkan layer and MangoHud name a program: by its file, or under Wine by its first word. */
static void name_program(int32_t pid, const char *first_word, char name[NAME_SIZE])
{
    char path[PATH_SIZE], file[PATH_SIZE];

    text_format(path, sizeof path, "/proc/%" PRId32 "/exe", pid);
    proc_read_link(path, file);

    const char *found = text_base_name(file), *backslash = strrchr(first_word, '\\');
    if (span_starts_with(span_of(found), "wine"))
        found = text_base_name(backslash != NULL ? backslash + 1 : first_word);
    if (found[0] != '\0')
        text_clean(name, NAME_SIZE, span_of(found));
}

/* Mesa is reached through one of these libraries. */
static bool can_draw(int32_t pid)
{
    static const char *const libraries[] = {"/libGL", "/libEGL", "/libvulkan"};
    char line[PATH_SIZE];
    FILE *maps = file_stream(proc_open("/proc/%" PRId32 "/maps", pid), "r");
    bool has_library = false;

    if (maps == NULL)
        return false;
    while (!has_library && fgets(line, sizeof line, maps) != NULL)
        for (size_t i = 0; i < COUNT_OF(libraries); i++)
            has_library |= strstr(line, libraries[i]) != NULL;
    fclose(maps);
    return has_library;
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

void writer_find_name(const char *log_path, char name[NAME_SIZE])
{
    char words[PATH_SIZE + 2] = "";
    struct file_status status;
    struct proc_text text;

    if (!proc_exists() || !file_status_of(log_path, &status))
        return;

    const struct writers writers = writers_find(status.id);
    const int32_t pid = find_only_opener(&writers);
    if (pid == 0 || !can_draw(pid))
        return;

    const struct span line = proc_read_path(&text, "/proc/%" PRId32 "/cmdline", pid);
    memcpy(words, line.text, MIN(line.length, PATH_SIZE));
    /* A script is its interpreter's second word. */
    if (strcmp(text_base_name(words), name) != 0 &&
        strcmp(text_base_name(words + strlen(words) + 1), name) != 0)
        name_program(pid, words, name);
}
