#include "os/conhost.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/file.h"
#include "os/system.h"
#include "os/windows/win32.h"

#define TEXT_COLOURS (FOREGROUND_RED | FOREGROUND_GREEN | FOREGROUND_BLUE | FOREGROUND_INTENSITY)
#define BACKGROUND_SHIFT 4

/* A process has one console. */
static struct console {
    HANDLE keys, screen;
    DWORD mode_before;
    const char *rescue;
    wchar_t high_surrogate; /* of the last key, if its character is not whole yet */
    bool is_pressed;        /* the left button */
    /* Where cells are drawn: */
    CONSOLE_SCREEN_BUFFER_INFO before;
    CONSOLE_CURSOR_INFO cursor_before;
    CHAR_INFO *cells_before;
} console;

static DWORD output_mode_before;

static void restore_output_mode(void)
{
    fflush(stdout);
    SetConsoleMode(GetStdHandle(STD_OUTPUT_HANDLE), output_mode_before);
}

/* Wine's console accepts the mode, and then shows the sequences as text. */
bool conhost_turn_escapes_on(void)
{
    static bool is_on;
    HANDLE output = win32_handle_of(STANDARD_OUTPUT);

    if (!is_on && GetProcAddress(GetModuleHandleA("ntdll"), "wine_get_version") == NULL &&
        GetConsoleMode(output, &output_mode_before) &&
        SetConsoleMode(output, output_mode_before | ENABLE_PROCESSED_OUTPUT |
                                   ENABLE_VIRTUAL_TERMINAL_PROCESSING))
        is_on = atexit(restore_output_mode) == 0;
    return is_on;
}

/* Such a console has a hidden stand-in for a window. As the default terminal, Windows Terminal is
 * handed a program that has already started, and so cannot set WT_SESSION for it. */
bool conhost_is_in_terminal(void)
{
    char kind[32] = "";

    GetClassNameA(GetConsoleWindow(), kind, sizeof kind);
    return strcmp(kind, "PseudoConsoleWindow") == 0 ||
           (strcmp(kind, "ConsoleWindowClass") != 0 && system_variable("WT_SESSION")[0] != '\0');
}

static CONSOLE_SCREEN_BUFFER_INFO screen_now(void)
{
    CONSOLE_SCREEN_BUFFER_INFO now = {0};

    GetConsoleScreenBufferInfo(console.screen, &now);
    return now;
}

static COORD size_of(SMALL_RECT window)
{
    return (COORD){(SHORT)(window.Right - window.Left + 1),
                   (SHORT)(window.Bottom - window.Top + 1)};
}

static void keep_window(void)
{
    console.before = screen_now();

    SMALL_RECT window = console.before.srWindow;
    const COORD size = size_of(window);
    console.cells_before = memory_new((size_t)size.X * (size_t)size.Y, sizeof(CHAR_INFO));
    ReadConsoleOutputW(console.screen, console.cells_before, size, (COORD){0, 0}, &window);
    GetConsoleCursorInfo(console.screen, &console.cursor_before);
    SetConsoleCursorInfo(console.screen,
                         &(CONSOLE_CURSOR_INFO){console.cursor_before.dwSize, FALSE});
}

static void put_window_back(void)
{
    const CONSOLE_SCREEN_BUFFER_INFO now = screen_now();
    const COORD corner = {0, now.srWindow.Top};
    const DWORD count = (DWORD)now.dwSize.X * (DWORD)size_of(now.srWindow).Y;
    SMALL_RECT window = console.before.srWindow;
    DWORD done = 0;

    FillConsoleOutputCharacterW(console.screen, L' ', count, corner, &done);
    FillConsoleOutputAttribute(console.screen, console.before.wAttributes, count, corner, &done);
    WriteConsoleOutputW(console.screen, console.cells_before, size_of(window), (COORD){0, 0},
                        &window);
    SetConsoleCursorPosition(console.screen, console.before.dwCursorPosition);
    SetConsoleCursorInfo(console.screen, &console.cursor_before);
}

static void rescue_console(void)
{
    if (console.keys == NULL)
        return;
    if (console.rescue != NULL)
        file_write(STANDARD_OUTPUT, console.rescue, strlen(console.rescue));
    conhost_close();
}

static LONG WINAPI on_crash(EXCEPTION_POINTERS *exception)
{
    (void)exception;
    rescue_console();
    return EXCEPTION_CONTINUE_SEARCH;
}

/* Standard input may be a pipe of frames, so the console is opened by name. */
static HANDLE open_device(const char *name)
{
    return CreateFileA(name, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL,
                       OPEN_EXISTING, 0, NULL);
}

bool conhost_open(const char *rescue, struct error *error)
{
    static bool has_rescue;

    console = (struct console){
        .keys = open_device("CONIN$"), .screen = open_device("CONOUT$"), .rescue = rescue};
    if (!GetConsoleMode(console.keys, &console.mode_before)) {
        conhost_close();
        return error_set(error, "there is no console to take keys from; use --json");
    }
    /* Once any program has set a mode without the extended flags, the console hides those. They are
     * then taken to have their defaults. */
    if ((console.mode_before & ENABLE_EXTENDED_FLAGS) == 0)
        console.mode_before |= ENABLE_EXTENDED_FLAGS | ENABLE_QUICK_EDIT_MODE | ENABLE_INSERT_MODE;
    if (rescue == NULL)
        keep_window();
    if (!has_rescue)
        has_rescue = atexit(rescue_console) == 0;
    SetUnhandledExceptionFilter(on_crash);
    conhost_take_mouse(true);
    return true;
}

void conhost_close(void)
{
    if (console.cells_before != NULL)
        put_window_back();
    free(console.cells_before);
    SetConsoleMode(console.keys, console.mode_before);
    CloseHandle(console.keys);
    CloseHandle(console.screen);
    console = (struct console){0};
}

void conhost_take_mouse(bool is_taken)
{
    SetConsoleMode(console.keys, ENABLE_PROCESSED_INPUT | ENABLE_WINDOW_INPUT |
                                     ENABLE_EXTENDED_FLAGS |
                                     (is_taken ? ENABLE_MOUSE_INPUT : ENABLE_QUICK_EDIT_MODE));
}

struct conhost_size conhost_measure(void)
{
    const COORD size = size_of(screen_now().srWindow);

    return (struct conhost_size){size.X, size.Y};
}

static bool read_key(const KEY_EVENT_RECORD *key, struct conhost_input *input)
{
    static const WORD named[] = {
        [CONHOST_UP] = VK_UP,       [CONHOST_DOWN] = VK_DOWN,     [CONHOST_LEFT] = VK_LEFT,
        [CONHOST_RIGHT] = VK_RIGHT, [CONHOST_PAGE_UP] = VK_PRIOR, [CONHOST_PAGE_DOWN] = VK_NEXT,
        [CONHOST_HOME] = VK_HOME,   [CONHOST_END] = VK_END};
    const wchar_t unit = key->wVirtualKeyCode == VK_ESCAPE ? L'\033' : key->uChar.UnicodeChar;
    const wchar_t high = console.high_surrogate;

    if (!key->bKeyDown)
        return false;
    for (input->kind = CONHOST_UP; unit == 0 && input->kind <= CONHOST_END; input->kind++)
        if (named[input->kind] == key->wVirtualKeyCode)
            return true;
    console.high_surrogate = IS_HIGH_SURROGATE(unit) ? unit : 0;
    input->kind = CONHOST_CHARACTER;
    input->character =
        IS_SURROGATE_PAIR(high, unit) ? 0x10000U + ((high & 0x3FFU) << 10) + (unit & 0x3FFU) : unit;
    return unit != 0 && (input->character > 0xFFFF || (unit & 0xF800) != HIGH_SURROGATE_START);
}

static bool read_mouse(const MOUSE_EVENT_RECORD *mouse, struct conhost_input *input)
{
    const SMALL_RECT window = screen_now().srWindow;
    const bool was_pressed = console.is_pressed;

    input->x = mouse->dwMousePosition.X - window.Left;
    input->y = mouse->dwMousePosition.Y - window.Top;
    if ((mouse->dwEventFlags & (MOUSE_WHEELED | MOUSE_HWHEELED)) != 0) {
        input->kind =
            (SHORT)HIWORD(mouse->dwButtonState) > 0 ? CONHOST_WHEEL_UP : CONHOST_WHEEL_DOWN;
        return (mouse->dwEventFlags & MOUSE_WHEELED) != 0;
    }
    console.is_pressed = (mouse->dwButtonState & FROM_LEFT_1ST_BUTTON_PRESSED) != 0;
    if (!was_pressed)
        input->kind = CONHOST_PRESS;
    else
        input->kind = console.is_pressed ? CONHOST_DRAG : CONHOST_RELEASE;
    return was_pressed || console.is_pressed;
}

/* False for a record of no use. */
static bool input_of(const INPUT_RECORD *record, struct conhost_input *input)
{
    *input = (struct conhost_input){.kind = CONHOST_RESIZED};
    if (record->EventType == KEY_EVENT)
        return read_key(&record->Event.KeyEvent, input);
    if (record->EventType == MOUSE_EVENT)
        return read_mouse(&record->Event.MouseEvent, input);
    return record->EventType == WINDOW_BUFFER_SIZE_EVENT;
}

/* Under Wine, only peeking makes a key arrive. */
bool conhost_next_input(struct conhost_input *input)
{
    INPUT_RECORD record;
    DWORD count = 0;

    while (PeekConsoleInputW(console.keys, &record, 1, &count) && count > 0 &&
           ReadConsoleInputW(console.keys, &record, 1, &count)) {
        if (input_of(&record, input))
            return true;
    }
    return false;
}

static WORD attributes_of(const struct conhost_cell *cell)
{
    WORD text = console.before.wAttributes & TEXT_COLOURS;
    const WORD behind = console.before.wAttributes >> BACKGROUND_SHIFT & TEXT_COLOURS;

    if (cell->colour >= 0)
        text = (cell->colour & 1 ? FOREGROUND_RED : 0) | (cell->colour & 2 ? FOREGROUND_GREEN : 0) |
               (cell->colour & 4 ? FOREGROUND_BLUE : 0);
    if (cell->is_dim)
        text = FOREGROUND_INTENSITY;
    else if (cell->is_bright && (behind & FOREGROUND_INTENSITY) == 0)
        text |= FOREGROUND_INTENSITY;
    return (WORD)(cell->is_reversed ? behind | text << BACKGROUND_SHIFT
                                    : text | behind << BACKGROUND_SHIFT);
}

void conhost_put_cells(const struct conhost_cell *cells, struct conhost_size size)
{
    const size_t count = (size_t)size.columns * (size_t)size.rows;
    CHAR_INFO *native = memory_new(count, sizeof *native);
    SMALL_RECT window = screen_now().srWindow;

    for (size_t i = 0; i < count; i++) {
        native[i].Char.UnicodeChar = cells[i].character > 0xFFFF ? L'?' : (WCHAR)cells[i].character;
        native[i].Attributes = attributes_of(&cells[i]);
        if (cells[i].character == 0 && i > 0) {
            native[i] = native[i - 1];
            native[i - 1].Attributes |= COMMON_LVB_LEADING_BYTE;
            native[i].Attributes |= COMMON_LVB_TRAILING_BYTE;
        }
    }
    WriteConsoleOutputW(console.screen, native, (COORD){(SHORT)size.columns, (SHORT)size.rows},
                        (COORD){0, 0}, &window);
    free(native);
}
