#include "launch/sandbox.h"

#include "core/run/command_note.h"
#include "os/file.h"
#include "os/proc.h"
#include "os/process.h"
#include "os/system.h"

#define PROGRAM_NAME "frametail"

/* The header of a 64-bit ELF file, and the entries of its table of segments. */
#define ELF_SIGNATURE "\177ELF\2\1"
#define ELF_HEADER_BYTES 64
#define ELF_TABLE_PLACE_AT 32
#define ELF_ENTRY_BYTES_AT 54
#define ELF_ENTRY_COUNT_AT 56
#define ELF_SEGMENT_INTERPRETER 3

enum steam_kind sandbox_around_us(void)
{
    for (enum steam_kind kind = 0; kind < STEAM_KIND_COUNT; kind++)
        if (steam_info[kind].variable != NULL &&
            strcmp(system_variable(steam_info[kind].variable), steam_info[kind].value) == 0)
            return kind;
    return STEAM_NATIVE;
}

enum steam_kind sandbox_of_environment(const struct strings *variables)
{
    char sign[100];

    for (enum steam_kind kind = 0; kind < STEAM_KIND_COUNT; kind++) {
        if (steam_info[kind].variable == NULL)
            continue;
        text_format(sign, sizeof sign, "%s=%s", steam_info[kind].variable, steam_info[kind].value);
        if (strings_find(variables, sign) < variables->count)
            return kind;
    }
    return STEAM_NATIVE;
}

bool sandbox_steam_is_installed(enum steam_kind kind)
{
    char folder[PATH_SIZE];

    if (sandbox_around_us() != STEAM_NATIVE)
        return kind == sandbox_around_us();
    return usual_steam_folder(kind, folder);
}

/* A little-endian number of up to four bytes; -1 if the file ends before it. */
static int64_t read_number(int fd, int64_t offset, size_t size)
{
    unsigned char bytes[4];
    int64_t number = 0;

    ASSERT(size <= sizeof bytes);
    if (file_read_at(fd, (char *)bytes, size, offset) != (int64_t)size)
        return -1;
    while (size-- > 0)
        number = number * 256 + bytes[size];
    return number;
}

/* A program that needs libraries names the loader that finds them. */
static bool is_static_program(const char *path)
{
    const int fd = file_is(path, FILE_REGULAR) ? file_open(path) : -1;
    char header[ELF_HEADER_BYTES];

    if (fd < 0)
        return false;

    const int64_t table = read_number(fd, ELF_TABLE_PLACE_AT, 4);
    const int64_t entry_bytes = read_number(fd, ELF_ENTRY_BYTES_AT, 2);
    const int64_t count = read_number(fd, ELF_ENTRY_COUNT_AT, 2);
    bool is_static = file_read_at(fd, header, sizeof header, 0) == ELF_HEADER_BYTES &&
                     memcmp(header, ELF_SIGNATURE, strlen(ELF_SIGNATURE)) == 0;

    for (int64_t i = 0; is_static && i < count; i++) {
        const int64_t type = read_number(fd, table + i * entry_bytes, 4);

        is_static = type >= 0 && type != ELF_SEGMENT_INTERPRETER;
    }
    file_close(fd);
    return is_static;
}

static void append_path(char *out, size_t size, const char *path)
{
    const char *home = system_variable("HOME");
    const size_t length = strlen(home);

    if (length > 0 && strncmp(path, home, length) == 0 && path[length] == '/') {
        text_append(out, size, "~/");
        path += length + 1;
    }
    command_append_quoted(out, size, path);
}

/* Steam's PATH is the desktop's, which may lack folders that a terminal's has. */
static bool is_on_every_path(const char *program)
{
    return strcmp(program, "/usr/bin/" PROGRAM_NAME) == 0 ||
           strcmp(program, "/usr/local/bin/" PROGRAM_NAME) == 0;
}

static void plan_copy(struct steam_setup *setup, const char *own)
{
    char home[PATH_SIZE], copy[PATH_SIZE], target[PATH_SIZE];
    struct file_status status;
    struct error error;

    usual_steam_folder(setup->kind, home);
    text_join_path(copy, sizeof copy, home, PROGRAM_NAME);
    /* A link leads out of the sandbox. */
    if (file_status_of_entry(copy, &status) && status.kind == FILE_REGULAR &&
        is_static_program(copy) && process_resolve_command(copy, target, &error))
        return;
    append_path(setup->copy, sizeof setup->copy, copy);
    if (!is_static_program(own))
        return;
    text_append(setup->copy_command, sizeof setup->copy_command, "install ");
    append_path(setup->copy_command, sizeof setup->copy_command, own);
    text_append(setup->copy_command, sizeof setup->copy_command, " %s", setup->copy);
}

void sandbox_steam_setup(enum steam_kind kind, struct steam_setup *setup)
{
    char *const option = setup->launch_option;
    char own[PATH_SIZE];

    *setup = (struct steam_setup){.kind = kind};
    proc_read_link("/proc/self/exe", own);
    if (kind != STEAM_NATIVE && kind != sandbox_around_us()) {
        plan_copy(setup, own);
        text_append(option, STEAM_COMMAND_SIZE, "~/" PROGRAM_NAME);
    } else if (own[0] == '\0' || is_on_every_path(own)) {
        text_append(option, STEAM_COMMAND_SIZE, PROGRAM_NAME);
    } else {
        append_path(option, STEAM_COMMAND_SIZE, own);
    }
    text_append(option, STEAM_COMMAND_SIZE, " run -- %%command%%");
}

void sandbox_append_steps(char *out, size_t size, const struct steam_setup *setup)
{
    if (setup->copy[0] != '\0')
        text_append(out, size, "Copy the static frametail to %s. ", setup->copy);
    text_append(out, size, "In %s, set the launch option \"%s\"", steam_info[setup->kind].title,
                setup->launch_option);
}
