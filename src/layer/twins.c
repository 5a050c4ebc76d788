#include "layer/twins.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "layer/files.h"
#include "layer/log_format.h"
#include "layer/settings.h"

#define GAME_OUTPUT_NAME "game.out"
#define MOST_FILES 4096
#define CANDIDATES_AT_ONCE 32
/* A file has its name a moment before its maker has the descriptor. */
#define SEARCHES_FOR_A_FILE 3
/* A second change within one tick of the file system's clock leaves the folder's time as it was. */
#define LISTINGS_AFTER_A_CHANGE 3
/* The kernel rounds both a file's time and a process's start. */
#define CLOCK_SLACK_NS (50 * NS_PER_MS)
#define START_TIME_FIELD 22

struct seen_file {
    uint64_t key; /* of its name and inode */
    int searches;
};

struct candidate {
    char name[NAME_MAX + 1];
    struct statx status;
};

static struct seen_file seen[MOST_FILES];
static size_t seen_count;
static int64_t folder_changed_ns;
static int listings_left;
static struct candidate candidates[CANDIDATES_AT_ONCE];
static char path[PATH_MAX + 2 * NAME_MAX];

static int64_t ns_of(struct statx_timestamp time)
{
    return time.tv_sec * NS_PER_S + time.tv_nsec;
}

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
           ns_of(status->stx_mtime) + CLOCK_SLACK_NS < process_started_ns();
}

static void make_marker(const char *name)
{
    snprintf(path, sizeof path, "%s/" LAYER_TWIN_PREFIX "%s", settings_get()->folder, name);

    const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd >= 0)
        close(fd);
}

static void mark_open_candidates(size_t count)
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
                make_marker(candidates[i].name);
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
    seen[seen_count] = (struct seen_file){.key = key};
    return &seen[seen_count++];
}

static void search_new_files(DIR *folder)
{
    const struct dirent *entry;
    size_t count = 0;

    while ((entry = readdir(folder)) != NULL) {
        struct seen_file *file = may_be_a_twin(entry->d_name) ? remember(entry) : NULL;
        struct candidate *candidate = &candidates[count];

        if (file == NULL || file->searches == SEARCHES_FOR_A_FILE)
            continue;
        file->searches++;
        snprintf(candidate->name, sizeof candidate->name, "%s", entry->d_name);
        snprintf(path, sizeof path, "%s/%s", settings_get()->folder, entry->d_name);
        if (status_of_path(path, &candidate->status) && S_ISREG(candidate->status.stx_mode))
            count++;
        if (count == CANDIDATES_AT_ONCE) {
            mark_open_candidates(count);
            count = 0;
        }
    }
    if (count > 0)
        mark_open_candidates(count);
}

void twins_mark(void)
{
    struct statx status;

    if (!status_of_path(settings_get()->folder, &status))
        return;
    if (ns_of(status.stx_mtime) != folder_changed_ns)
        listings_left = LISTINGS_AFTER_A_CHANGE;
    folder_changed_ns = ns_of(status.stx_mtime);
    if (listings_left == 0)
        return;
    listings_left--;

    DIR *folder = opendir(settings_get()->folder);
    if (folder == NULL)
        return;
    search_new_files(folder);
    closedir(folder);
}

void twins_forget(void)
{
    seen_count = 0;
    folder_changed_ns = 0;
}
