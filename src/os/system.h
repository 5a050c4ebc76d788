/* The program's own process, its environment and the machine. */
#ifndef FRAMETAIL_OS_SYSTEM_H
#define FRAMETAIL_OS_SYSTEM_H

#include <stdlib.h>

#include "base/lists.h"
#include "base/text.h"

/* Call it first. A failed write then gives an error and no signal. */
void system_prepare(void);
/* Wait for a key if the window would close with this program, as after a double click. */
void system_keep_window_open(void);
/* Change a path as the user typed it to have "/" between its names, as all paths here do. */
void system_take_path(char *path);
/* Add the paths that an operand's wildcards stand for, where the shell has not done that. */
void system_expand_wildcards(const char *operand, struct strings *paths);

/* An environment variable; empty when it is not set. */
static inline const char *system_variable(const char *name)
{
    const char *value = getenv(name);

    return value != NULL ? value : "";
}

/* NULL removes it. */
void system_set_variable(const char *name, const char *value);

/* The user's home, where programs keep what they have logged, and where the settings are. */
enum user_folder { USER_HOME, USER_STATE, USER_SETTINGS };

/* The name of the environment variable that chooses it. */
const char *system_user_folder_variable(enum user_folder folder);
/* False if the environment does not say where it is. */
bool system_user_folder(enum user_folder folder, char path[PATH_SIZE]);

/* How many cores this program may run on; at least 1. */
size_t system_cores(void);

/* These give clean text, which is empty if the system does not say. */
void system_kernel(char *out, size_t size);
void system_cpu(char *out, size_t size);
void system_host_name(char *out, size_t size);
/* Add all that this user is called. A name may be empty, or come twice. */
void system_user_names(struct strings *names);

#define GPUS_MAX 8

struct gpus {
    struct gpu {
        char name[128], driver[64]; /* the driver may be empty */
    } items[GPUS_MAX];
    size_t count;
};

/* The graphics cards that are present, on a system that has no /sys to list them in. */
struct gpus system_gpus(void);

#define UTF16_MAX_BYTES 16384
#define UTF8_MAX_BYTES (UTF16_MAX_BYTES / 2 * 3) /* that so many can become */

/* Convert whole units of UTF-16LE, and return the length; -1 if the system cannot. A surrogate
 * without its partner becomes U+FFFD. */
int64_t system_utf16_to_utf8(struct span utf16, char out[UTF8_MAX_BYTES]);
/* The columns that a character takes in a terminal; negative if that is not known. */
int system_character_width(uint32_t character);

#endif
