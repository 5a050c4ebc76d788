#include "os/windows/search_path.h"

#include <errno.h>
#include <string.h>
#include <windows.h>

#include "base/text.h"
#include "os/process.h"
#include "os/system.h"

/* The whole path of a file with this name, or with a program's ending added to it. */
static bool complete(const char *start, char path[PATH_SIZE])
{
    static const char *const endings[] = {".exe", ".com", ".bat", ".cmd", ""};
    const size_t first = span_ends_with(span_of(start), ".exe") ? COUNT_OF(endings) - 1 : 0;
    char name[PATH_SIZE];

    for (size_t i = first; i < COUNT_OF(endings); i++) {
        text_format(name, sizeof name, "%s%s", start, endings[i]);

        /* A missing file has every attribute. */
        if ((GetFileAttributesA(name) & FILE_ATTRIBUTE_DIRECTORY) != 0)
            continue;

        const DWORD length = GetFullPathNameA(name, PATH_SIZE, path, NULL);
        if (length > 0 && length < PATH_SIZE)
            return true;
    }
    path[0] = '\0';
    return false;
}

void search_path_folders(struct strings *folders)
{
    char folder[PATH_SIZE];

    for (const char *rest = system_variable("PATH"); *rest != '\0'; rest += *rest == ';') {
        const bool is_quoted = *rest == '"';
        const size_t length = strcspn(rest + is_quoted, is_quoted ? "\"" : ";");

        text_format(folder, sizeof folder, "%.*s", (int)length, rest + is_quoted);
        if (length > 0)
            strings_add(folders, folder);
        rest += length + is_quoted;
        rest += strcspn(rest, ";");
    }
}

bool process_find_program(const char *name, char path[PATH_SIZE])
{
    struct strings folders = {0};
    char start[PATH_SIZE];

    path[0] = '\0';
    search_path_folders(&folders);
    for (size_t i = 0; i < folders.count && path[0] == '\0'; i++) {
        text_format(start, sizeof start, "%s\\%s", folders.items[i], name);
        complete(start, path);
    }
    strings_free(&folders);
    return path[0] != '\0';
}

/* As in cmd.exe, the current folder comes before the PATH. */
bool process_resolve_command(const char *command, char path[PATH_SIZE], struct error *error)
{
    if (complete(command, path) ||
        (strpbrk(command, "/\\:") == NULL && process_find_program(command, path)))
        return true;
    return error_set(
        error, "%s",
        strerror(GetFileAttributesA(command) == INVALID_FILE_ATTRIBUTES ? ENOENT : EISDIR));
}
