#include "layer/process_name.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "layer/files.h"

static const char *base_name(const char *path, const char *slashes)
{
    const char *name = path;

    for (; *path != '\0'; path++) {
        if (strchr(slashes, *path) != NULL)
            name = path + 1;
    }
    return name;
}

/* Where the ending starts, in any letter case; NULL if the text does not end so. */
static char *find_ending(char *text, const char *ending)
{
    const size_t length = strlen(text), ending_length = strlen(ending);

    if (length < ending_length || strcasecmp(text + length - ending_length, ending) != 0)
        return NULL;
    return text + length - ending_length;
}

/* A program may join its arguments to its first word, and the last of them may end in .exe too. */
static bool is_one_windows_program(char *word)
{
    return find_ending(word, ".exe") != NULL && strcasestr(word, ".exe ") == NULL;
}

void process_name(char name[NAME_MAX + 1])
{
    char text[PATH_MAX];
    const ssize_t length = readlink("/proc/self/exe", text, sizeof text - 1);

    text[length > 0 ? length : 0] = '\0';

    char *deleted = find_ending(text, " (deleted)");
    if (deleted != NULL)
        *deleted = '\0';
    snprintf(name, NAME_MAX + 1, "%.*s", NAME_MAX, base_name(text, "/"));
    if (name[0] != '\0' && strncmp(name, "wine", strlen("wine")) != 0)
        return;

    read_start_of_file("/proc/self/cmdline", text, sizeof text);
    if (is_one_windows_program(text)) {
        snprintf(name, NAME_MAX + 1, "%.*s", NAME_MAX, base_name(text, "/\\"));
        return;
    }
    read_start_of_file("/proc/self/comm", name, NAME_MAX + 1);
    name[strcspn(name, "\n")] = '\0';
}
