#include "os/directory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "os/file.h"
#include "os/names.h"
#include "os/system.h"
#include "os/windows/win32.h"

#include <shlwapi.h>

#define WILDCARDS "*?"

/* The narrow call has no room for a long name in UTF-8. The pattern is for names in one folder. */
static bool visit_matches(const char *pattern, directory_visitor *visit, void *context)
{
    const struct wide_path wide = win32_widen(pattern);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileExW(wide.text, FindExInfoBasic, &entry, FindExSearchNameMatch,
                                     NULL, FIND_FIRST_EX_LARGE_FETCH);
    char name[3 * MAX_PATH];

    if (search == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_FILE_NOT_FOUND || win32_fail();
    do {
        WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, name, sizeof name, NULL, NULL);
        /* The search also finds names whose short form matches, such as "a.csv~" for "*.csv". */
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 &&
            PathMatchSpecW(entry.cFileName, PathFindFileNameW(wide.text)))
            visit(context, name, 0);
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    return true;
}

bool directory_visit(const char *path, directory_visitor *visit, void *context)
{
    char pattern[PATH_SIZE];

    if (path[0] == '\0')
        return win32_fail_with(ERROR_PATH_NOT_FOUND);
    text_join_path(pattern, sizeof pattern, path, "*");
    return visit_matches(pattern, visit, context);
}

/* Paths that are being collected: each name with some text before and after it. */
struct listing {
    struct strings *paths;
    struct span before;
    const char *after;
    bool shows_dot_names;
};

static void add_path(void *context, const char *name, uint64_t number)
{
    const struct listing *listing = context;
    char path[PATH_SIZE];

    (void)number;
    text_format(path, sizeof path, "%.*s%s%s", (int)listing->before.length, listing->before.text,
                name, listing->after);
    if (name[0] != '.' || listing->shows_dot_names)
        strings_add(listing->paths, path);
}

static int as_explorer_sorts(const void *left, const void *right)
{
    const char *const *a = left, *const *b = right;

    return name_order(*a, *b);
}

static void sort_from(struct strings *paths, size_t first)
{
    if (paths->count > first)
        qsort(paths->items + first, paths->count - first, sizeof *paths->items, as_explorer_sorts);
}

bool directory_list(const char *path, struct strings *paths)
{
    const size_t first = paths->count;
    char folder[PATH_SIZE];

    text_join_path(folder, sizeof folder, path, "");
    if (!directory_visit(path, add_path, &(struct listing){paths, span_of(folder), "", true}))
        return false;
    sort_from(paths, first);
    return true;
}

/* Add what a pattern becomes when its first name that has a wildcard is filled in. */
static void fill_in_first_wildcard(const char *pattern, struct strings *paths)
{
    const char *wildcard = strpbrk(pattern, WILDCARDS);
    const char *after = wildcard + strcspn(wildcard, "/");
    char front[PATH_SIZE];

    text_format(front, sizeof front, "%.*s", (int)(after - pattern), pattern);

    const char *name = text_base_name(front);
    visit_matches(front, add_path,
                  &(struct listing){paths, {front, (size_t)(name - front)}, after, name[0] == '.'});
}

void directory_match(const char *pattern, struct strings *paths)
{
    const size_t first = paths->count;
    struct strings waiting = {0};
    struct file_status status;

    strings_add(&waiting, pattern);
    for (size_t i = 0; i < waiting.count; i++) {
        if (strpbrk(waiting.items[i], WILDCARDS) != NULL)
            fill_in_first_wildcard(waiting.items[i], &waiting);
        else if (file_status_of_entry(waiting.items[i], &status))
            strings_add(paths, waiting.items[i]);
    }
    strings_free(&waiting);
    sort_from(paths, first);
}

bool directory_is_readable(const char *path)
{
    HANDLE handle = CreateFileA(path, FILE_LIST_DIRECTORY,
                                FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                                OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);

    return handle != INVALID_HANDLE_VALUE ? CloseHandle(handle) : win32_fail();
}

/* "//server" and "//." only begin paths. "//./C:" is a folder only with a slash after it. */
static bool is_there(const char *path)
{
    char inside[PATH_SIZE];

    text_join_path(inside, sizeof inside, path, "");
    return (span_starts_with(span_of(path), "//") && strchr(path + 2, '/') == NULL) ||
           file_is(inside, FILE_FOLDER);
}

/* It takes the rights of the folder above it. Making a root is refused for other reasons. */
bool directory_make(const char *path)
{
    if (CreateDirectoryA(path, NULL))
        return true;

    const DWORD fault = GetLastError();
    return win32_fail_with(is_there(path) ? ERROR_ALREADY_EXISTS : fault);
}

bool directory_make_usual(const char *path)
{
    return directory_make(path);
}

/* A folder in use has an event that is named after it, which goes with the last handle to it. */
static bool name_event(const char *path, char name[MAX_PATH])
{
    struct file_status status;

    if (!file_status_of(path, &status))
        return false;
    text_format(name, MAX_PATH, "Global\\frametail-%" PRIx64 "-%" PRIx64, status.id.device,
                status.id.number);
    return true;
}

bool directory_keep_in_use(const char *path, struct directory_use *use)
{
    SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
    char name[MAX_PATH];

    if (!name_event(path, name))
        return false;
    use->handle = (intptr_t)CreateEventA(&inherited, TRUE, FALSE, name);
    return use->handle != 0 || win32_fail();
}

void directory_end_use(struct directory_use use)
{
    CloseHandle((HANDLE)use.handle); /* NOLINT(performance-no-int-to-ptr) */
}

bool directory_is_in_use(const char *path)
{
    char name[MAX_PATH];

    if (!name_event(path, name))
        return false;

    HANDLE event = OpenEventA(SYNCHRONIZE, FALSE, name);
    return event != NULL ? CloseHandle(event) : GetLastError() == ERROR_ACCESS_DENIED;
}

bool directory_remove(const char *path)
{
    return RemoveDirectoryA(path) || win32_fail();
}

/* Each user has a temporary folder of their own. */
void directory_list_private(bool may_make, struct strings *paths)
{
    char path[MAX_PATH + 1];
    const DWORD length = GetTempPathA(sizeof path, path);

    (void)may_make;
    if (length == 0 || length > MAX_PATH)
        return;
    system_take_path(path);
    strings_add(paths, path);
}

uint64_t directory_free_bytes(const char *path)
{
    ULARGE_INTEGER free_bytes;

    return GetDiskFreeSpaceExA(path, &free_bytes, NULL, NULL) ? free_bytes.QuadPart : UINT64_MAX;
}

void directory_disk_of(const char *path, char disk[PATH_SIZE])
{
    if (!GetVolumePathNameA(path, disk, PATH_SIZE))
        text_format(disk, PATH_SIZE, "%s", path);
}

/* No logger here erases its log. */
int directory_watch_closing(const char *path)
{
    (void)path;
    return -1;
}

bool directory_has_closed_files(int fd)
{
    (void)fd;
    return false;
}
