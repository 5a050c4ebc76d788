#include "os/system.h"

#include <fcntl.h>
#include <iconv.h>
#include <pwd.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <wchar.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

void system_prepare(void)
{
    /* A closed one would be taken by the next file that is opened, and then be written to. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) != fd)
            _exit(STATUS_UNUSABLE);
#ifdef M_MMAP_THRESHOLD
    /* What a growing window has outgrown goes back to the system, and does not stay resident. */
    mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK_BYTES);
#endif
    /* If this is inherited as ignored, no child can be waited for. */
    signal(SIGCHLD, SIG_DFL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void system_keep_window_open(void)
{
}

/* NOLINTNEXTLINE(readability-non-const-parameter): other systems change it. */
void system_take_path(char *path)
{
    (void)path;
}

void system_expand_wildcards(const char *operand, struct strings *paths)
{
    (void)operand, (void)paths;
}

void system_set_variable(const char *name, const char *value)
{
    if (value != NULL)
        setenv(name, value, 1);
    else
        unsetenv(name);
}

static const struct {
    const char *variable, *below_home;
} user_folders[] = {
    [USER_HOME] = {"HOME", ""},
    [USER_STATE] = {"XDG_STATE_HOME", "/.local/state"},
    [USER_SETTINGS] = {"XDG_CONFIG_HOME", "/.config"},
};

const char *system_user_folder_variable(enum user_folder folder)
{
    return user_folders[folder].variable;
}

bool system_user_folder(enum user_folder folder, char path[PATH_SIZE])
{
    const char *chosen = system_variable(user_folders[folder].variable);

    if (chosen[0] == '/')
        text_format(path, PATH_SIZE, "%s", chosen);
    else
        text_format(path, PATH_SIZE, "%s%s", system_variable("HOME"),
                    user_folders[folder].below_home);
    return chosen[0] == '/' || system_variable("HOME")[0] == '/';
}

size_t system_cores(void)
{
    cpu_set_t allowed;

    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}

void system_kernel(char *out, size_t size)
{
    struct utsname names;

    text_clean(out, size, span_of(uname(&names) == 0 ? names.release : ""));
}

void system_host_name(char *out, size_t size)
{
    struct utsname names;

    text_clean(out, size, span_of(uname(&names) == 0 ? names.nodename : ""));
}

void system_user_names(struct strings *names)
{
    const struct passwd *account = getpwuid(getuid());

    strings_add(names, system_variable("USER"));
    strings_add(names, system_variable("LOGNAME"));
    strings_add(names, system_variable("SUDO_USER"));
    strings_add(names, text_base_name(system_variable("HOME")));
    if (account == NULL)
        return;

    const char *details = account->pw_gecos != NULL ? account->pw_gecos : "";
    char full_name[256];
    text_format(full_name, sizeof full_name, "%.*s", (int)strcspn(details, ","), details);
    strings_add(names, account->pw_name);
    strings_add(names, full_name);
}

struct gpus system_gpus(void)
{
    return (struct gpus){0};
}

int64_t system_utf16_to_utf8(struct span utf16, char out[UTF8_MAX_BYTES])
{
    static _Thread_local iconv_t converter; /* gcc's analyser takes a local -1 for a leak */
    char *in = (char *)utf16.text, *end = out;
    size_t room = UTF8_MAX_BYTES;

    ASSERT(utf16.length % 2 == 0 && utf16.length <= UTF16_MAX_BYTES);
    converter = iconv_open("UTF-8", "UTF-16LE");
    if ((intptr_t)converter == -1)
        return -1;
    while (iconv(converter, &in, &utf16.length, &end, &room) == (size_t)-1) {
        const size_t length = text_encode(end, REPLACEMENT_CHARACTER);

        end += length;
        room -= length;
        in += 2;
        utf16.length -= 2;
    }
    iconv_close(converter);
    return end - out;
}

int system_character_width(uint32_t character)
{
    return wcwidth((wchar_t)character);
}
