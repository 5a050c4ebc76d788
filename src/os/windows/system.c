#include "os/system.h"

#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "os/directory.h"
#include "os/file.h"
#include "os/library.h"
#include "os/windows/win32.h"

/* It needs the types of the header above. */
#include <setupapi.h>

#define STREAM_BUFFER_BYTES (16 << 10)
#define WINDOW_KEPT_MS (120 * 1000)
#define KEY_POLL_MS 50

static UINT code_page_before;

static void restore_code_page(void)
{
    fflush(NULL);
    SetConsoleOutputCP(code_page_before);
}

/* It is the first handler, and so the last to be asked. The process is ended when it returns. */
static BOOL WINAPI on_unwatched_stop(DWORD event)
{
    (void)event;
    SetConsoleOutputCP(code_page_before);
    return FALSE;
}

/* abort() skips the exit handlers, which restore the console and then flush its message. */
static void on_abort(int number)
{
    (void)number;
    _cexit(); /* NOLINT(bugprone-signal-handler,cert-sig30-c) */
}

void system_prepare(void)
{
    WSADATA sockets;

    _fmode = _O_BINARY;
    for (int fd = STANDARD_INPUT; fd <= STANDARD_ERROR; fd++)
        _setmode(fd, _O_BINARY);
    /* Unbuffered, they would reach a console a byte at a time, and a character in pieces. */
    setvbuf(stdout, NULL, _IOFBF, STREAM_BUFFER_BYTES);
    setvbuf(stderr, NULL, _IOFBF, STREAM_BUFFER_BYTES);
    code_page_before = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8)) {
        atexit(restore_code_page);
        SetConsoleCtrlHandler(on_unwatched_stop, TRUE);
    }
    signal(SIGABRT, on_abort);
    WSAStartup(MAKEWORD(2, 2), &sockets);
}

static bool key_was_pressed(HANDLE keys)
{
    INPUT_RECORD record;
    DWORD count = 0;

    while (PeekConsoleInputW(keys, &record, 1, &count) && count > 0 &&
           ReadConsoleInputW(keys, &record, 1, &count))
        if (record.EventType == KEY_EVENT && record.Event.KeyEvent.bKeyDown &&
            record.Event.KeyEvent.uChar.UnicodeChar != 0)
            return true;
    return false;
}

void system_keep_window_open(void)
{
    HANDLE keys = win32_handle_of(STANDARD_INPUT);
    DWORD users[2];

    if (GetConsoleProcessList(users, COUNT_OF(users)) != 1 || !file_is_terminal(STANDARD_INPUT) ||
        !file_is_terminal(STANDARD_ERROR))
        return;
    FlushConsoleInputBuffer(keys);
    fputs("\nPress Enter to close this window. It closes by itself in two minutes.\n", stderr);
    fflush(stderr);
    for (int waited_ms = 0; waited_ms < WINDOW_KEPT_MS && !key_was_pressed(keys);
         waited_ms += KEY_POLL_MS)
        Sleep(KEY_POLL_MS);
}

void system_set_variable(const char *name, const char *value)
{
    _putenv_s(name, value != NULL ? value : "");
}

void system_take_path(char *path)
{
    /* With "\\?\" in front, Windows would take "/" as a part of a name. */
    if (span_starts_with(span_of(path), "\\\\?\\"))
        path[2] = '.';
    for (char *at = path; (at = strchr(at, '\\')) != NULL;)
        *at = '/';
}

void system_expand_wildcards(const char *operand, struct strings *paths)
{
    if (strpbrk(operand, "*?") != NULL)
        directory_match(operand, paths);
}

const char *system_user_folder_variable(enum user_folder folder)
{
    static const char *const names[] = {
        [USER_HOME] = "USERPROFILE", [USER_STATE] = "LOCALAPPDATA", [USER_SETTINGS] = "APPDATA"};

    return names[folder];
}

bool system_user_folder(enum user_folder folder, char path[PATH_SIZE])
{
    text_format(path, PATH_SIZE, "%s", system_variable(system_user_folder_variable(folder)));
    system_take_path(path);
    return path[0] != '\0';
}

size_t system_cores(void)
{
    return MAX(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS), 1);
}

static void read_registry(HKEY root, const char *key, const char *name, char *out, size_t size)
{
    char text[256] = "";
    DWORD length = sizeof text;

    if (RegGetValueA(root, key, name, RRF_RT_REG_SZ, NULL, text, &length) != 0)
        text[0] = '\0';
    text_clean(out, size, span_trim(span_of(text)));
}

/* The registry calls Windows 11 "Windows 10", so only the build is given. */
void system_kernel(char *out, size_t size)
{
    char build[32];

    read_registry(HKEY_LOCAL_MACHINE, "SOFTWARE\\Microsoft\\Windows NT\\CurrentVersion",
                  "CurrentBuildNumber", build, sizeof build);
    text_format(out, size, "%s%s", build[0] != '\0' ? "Windows build " : "", build);
}

void system_cpu(char *out, size_t size)
{
    read_registry(HKEY_LOCAL_MACHINE, "HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0",
                  "ProcessorNameString", out, size);
}

void system_host_name(char *out, size_t size)
{
    char name[256] = "";
    DWORD length = sizeof name;

    text_clean(out, size,
               span_of(GetComputerNameExA(ComputerNameDnsHostname, name, &length) ? name : ""));
}

void system_user_names(struct strings *names)
{
    char profile[PATH_SIZE];

    system_user_folder(USER_HOME, profile);
    strings_add(names, system_variable("USERNAME"));
    strings_add(names, text_base_name(profile));
}

#define FIND_IN(library, name) ((__typeof__(&(name)))library_find(library, #name))

/* The list of displays lacks a laptop's second card, and the registry keeps cards that were taken
 * out. Virtual displays are not on the PCI bus. */
struct gpus system_gpus(void)
{
    static const GUID display_class = {
        0x4d36e968, 0xe325, 0x11ce, {0xbf, 0xc1, 0x08, 0x00, 0x2b, 0xe1, 0x03, 0x18}};
    struct library *setup = library_open("setupapi.dll");
    SP_DEVINFO_DATA device = {.cbSize = sizeof device};
    struct gpus gpus = {0};

    if (setup == NULL)
        return gpus;

    HDEVINFO devices =
        FIND_IN(setup, SetupDiGetClassDevsA)(&display_class, "PCI", NULL, DIGCF_PRESENT);
    if (devices == INVALID_HANDLE_VALUE)
        return gpus;
    while (gpus.count < GPUS_MAX &&
           FIND_IN(setup, SetupDiEnumDeviceInfo)(devices, (DWORD)gpus.count, &device)) {
        struct gpu *gpu = &gpus.items[gpus.count++];
        HKEY key = FIND_IN(setup, SetupDiOpenDevRegKey)(devices, &device, DICS_FLAG_GLOBAL, 0,
                                                        DIREG_DRV, KEY_READ);

        if (key != INVALID_HANDLE_VALUE) {
            read_registry(key, NULL, "DriverDesc", gpu->name, sizeof gpu->name);
            read_registry(key, NULL, "DriverVersion", gpu->driver, sizeof gpu->driver);
            RegCloseKey(key);
        }
        if (gpu->name[0] == '\0')
            text_format(gpu->name, sizeof gpu->name, "unknown");
    }
    FIND_IN(setup, SetupDiDestroyDeviceInfoList)(devices);
    return gpus;
}

int64_t system_utf16_to_utf8(struct span utf16, char out[UTF8_MAX_BYTES])
{
    wchar_t units[UTF16_MAX_BYTES / 2];

    ASSERT(utf16.length % 2 == 0 && utf16.length <= sizeof units);
    memcpy(units, utf16.text, utf16.length);
    return WideCharToMultiByte(CP_UTF8, 0, units, (int)utf16.length / 2, out, UTF8_MAX_BYTES, NULL,
                               NULL);
}

/* Windows has no wcwidth. Its classes leave out Hangul, CJK punctuation, and emoji. */
int system_character_width(uint32_t character)
{
    const wchar_t unit = (wchar_t)character;
    WORD kind = 0;

    if (character > UINT16_MAX)
        return 2;
    GetStringTypeW(CT_CTYPE3, &unit, 1, &kind);
    if ((kind & C3_NONSPACING) != 0)
        return 0;
    if ((character >= 0x2E80 && character <= 0xA4CF) ||
        (character >= 0xAC00 && character <= 0xD7A3))
        return 2;
    return character > 0xF000 && (kind & (C3_FULLWIDTH | C3_IDEOGRAPH)) != 0 ? 2 : 1;
}
