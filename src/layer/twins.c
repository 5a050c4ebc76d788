#include "layer/twins.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "layer/files.h"
#include "layer/log_format.h"
#include "layer/settings.h"
#include "layer/twin_marker.h"

#define GAME_OUTPUT_NAME "game.out"
#define MOST_FILES 4096
#define MOST_TWINS 32
#define CANDIDATES_AT_ONCE 32
/*
 * A search is repeated until one has begun this long after the first. A file has its name a moment
 * before its maker has the descriptor, and a second change within one tick of the file system's
 * clock leaves the folder's time as it was.
 */
#define SEARCH_FOR_NS (100 * NS_PER_MS)
/* The kernel rounds both a file's time and a process's start. */
#define CLOCK_SLACK_NS (50 * NS_PER_MS)
#define START_TIME_FIELD 22

struct seen_file {
    uint64_t key; /* of its name and inode */
    int64_t found_ns;
    bool is_searched;
};

struct candidate {
    char name[NAME_MAX + 1];
    struct statx status;
};

static struct seen_file seen[MOST_FILES];
static size_t seen_count;
static int64_t folder_changed_ns;
static int64_t change_seen_ns, listed_ns;
static struct candidate candidates[CANDIDATES_AT_ONCE];
static char path[PATH_MAX + 2 * NAME_MAX];
static struct twin twins[MOST_TWINS];
static size_t twin_count;
static struct drawing before_last_search;

static int64_t clock_ns(clockid_t clock)
{
    struct timespec now = {0};

    clock_gettime(clock, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

/* Not strtol, which newer versions of glibc rename. */
static int64_t leading_number(const char *text)
{
    int64_t number = 0;

    for (; *text >= '0' && *text <= '9'; text++)
        number = 10 * number + (*text - '0');
    return number;
}

/* On the calendar; 0 if it is not known. */
static int64_t process_started_ns(void)
{
    const long ticks_per_s = sysconf(_SC_CLK_TCK);
    char text[1024];

    read_start_of_file("/proc/self/stat", text, sizeof text);

    const char *before_field = strrchr(text, ')');
    for (int field = 3; field <= START_TIME_FIELD && before_field != NULL; field++)
        before_field = strchr(before_field + 1, ' ');
    if (before_field == NULL || ticks_per_s <= 0)
        return 0;
    return clock_ns(CLOCK_REALTIME) - clock_ns(CLOCK_BOOTTIME) +
           leading_number(before_field + 1) * (NS_PER_S / ticks_per_s);
}

/* The parent has the same descriptor, or nobody has written to it since this process began. */
static bool is_inherited(int fd, const struct statx *status)
{
    struct statx in_parent;

    snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)getppid(), fd);
    return (status_of_path(path, &in_parent) && is_same_file(&in_parent, status)) ||
           modified_ns(status) + CLOCK_SLACK_NS < process_started_ns();
}

static void add_twin(const struct candidate *candidate, int fd)
{
    size_t i = 0;

    while (i < twin_count && strcmp(twins[i].name, candidate->name) != 0)
        i++;
    if (i == MOST_TWINS)
        return;
    if (i < twin_count && is_same_file(&twins[i].status, &candidate->status)) {
        twin_offer_descriptor(&twins[i], fd);
        return;
    }
    if (i == twin_count)
        twin_count++;
    twin_start(&twins[i], candidate->name, fd, &candidate->status, &before_last_search);
}

static void add_open_candidates(size_t count)
{
    DIR *descriptors = opendir("/proc/self/fd");
    const struct dirent *entry;

    if (descriptors == NULL)
        return;
    while ((entry = readdir(descriptors)) != NULL) {
        const int fd = (int)leading_number(entry->d_name);
        struct statx status;

        if (entry->d_name[0] == '.' || !status_of_descriptor(fd, &status))
            continue;
        for (size_t i = 0; i < count; i++) {
            if (is_same_file(&status, &candidates[i].status) && !is_inherited(fd, &status))
                add_twin(&candidates[i], fd);
        }
    }
    closedir(descriptors);
}

static bool may_be_a_twin(const char *name)
{
    if (name[0] == '.' || strcmp(name, GAME_OUTPUT_NAME) == 0)
        return false;
    if (strncmp(name, LAYER_LOG_PREFIX, strlen(LAYER_LOG_PREFIX)) != 0)
        return true;

    const char *number = name + strlen(LAYER_LOG_PREFIX);
    return strcmp(number + strspn(number, "0123456789"), LAYER_LOG_SUFFIX) != 0;
}

/* NULL if the folder has too many files. */
static struct seen_file *remember(const struct dirent *entry)
{
    uint64_t key = entry->d_ino;

    for (const char *letter = entry->d_name; *letter != '\0'; letter++)
        key = (key ^ (unsigned char)*letter) * UINT64_C(0x100000001B3);
    for (size_t i = 0; i < seen_count; i++) {
        if (seen[i].key == key)
            return &seen[i];
    }
    if (seen_count == MOST_FILES)
        return NULL;
    seen[seen_count] = (struct seen_file){.key = key, .found_ns = listed_ns};
    return &seen[seen_count++];
}

static void search_new_files(DIR *folder)
{
    const struct dirent *entry;
    size_t count = 0;

    while ((entry = readdir(folder)) != NULL) {
        struct seen_file *file = may_be_a_twin(entry->d_name) ? remember(entry) : NULL;
        struct candidate *candidate = &candidates[count];

        if (file == NULL || file->is_searched)
            continue;
        file->is_searched = listed_ns - file->found_ns >= SEARCH_FOR_NS;
        snprintf(candidate->name, sizeof candidate->name, "%s", entry->d_name);
        snprintf(path, sizeof path, "%s/%s", settings_get()->folder, entry->d_name);
        if (status_of_path(path, &candidate->status) && S_ISREG(candidate->status.stx_mode))
            count++;
        if (count == CANDIDATES_AT_ONCE) {
            add_open_candidates(count);
            count = 0;
        }
    }
    if (count > 0)
        add_open_candidates(count);
}

static void search_folder(void)
{
    struct statx status;

    if (!status_of_path(settings_get()->folder, &status))
        return;

    const int64_t at_ns = now_ns();
    if (modified_ns(&status) != folder_changed_ns)
        change_seen_ns = at_ns;
    folder_changed_ns = modified_ns(&status);
    if (listed_ns - change_seen_ns >= SEARCH_FOR_NS)
        return;
    listed_ns = at_ns;

    DIR *folder = opendir(settings_get()->folder);
    if (folder == NULL)
        return;
    search_new_files(folder);
    closedir(folder);
}

static void forget_searches(void)
{
    seen_count = 0;
    folder_changed_ns = 0;
}

void twins_mark(void)
{
    const struct drawing before = drawing_now();

    /* A logger may open a file that is already there as late as a swap chain's first present. */
    if (before.turns != before_last_search.turns || before.openings != before_last_search.openings)
        forget_searches();
    search_folder();
    before_last_search = before;
    for (size_t i = twin_count; i-- > 0;) {
        if (!twin_follow(&twins[i])) {
            twins[i] = twins[--twin_count];
            forget_searches();
        }
    }
}

bool twins_has_unmarked(void)
{
    for (size_t i = 0; i < twin_count; i++) {
        if (twins[i].quoted_bytes == 0)
            return true;
    }
    return false;
}

void twins_forget(void)
{
    twin_count = 0;
    before_last_search = (struct drawing){0};
    forget_searches();
}
