/*
 * Runs a command, and works the console's mouse and size, which Wine does not take from a terminal.
 * Usage: hand COMMAND. It obeys and removes the file "hand": "m X Y BUTTONS FLAGS", "s COLUMNS
 * ROWS", or "c" for Ctrl-C. The input mode starts without its extended flags. At the end, the file
 * "console" gets that mode, and 1 if the code page is as it was.
 */
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

static HANDLE open_device(const char *name)
{
    return CreateFileA(name, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL,
                       OPEN_EXISTING, 0, NULL);
}

static void obey(char *order)
{
    char *rest = order + 1;
    const SHORT x = (SHORT)strtol(rest, &rest, 0);
    const SHORT y = (SHORT)strtol(rest, &rest, 0);
    const DWORD buttons = strtoul(rest, &rest, 0);
    const INPUT_RECORD record = {.EventType = MOUSE_EVENT,
                                 .Event.MouseEvent = {.dwMousePosition = {x, y},
                                                      .dwButtonState = buttons,
                                                      .dwEventFlags = strtoul(rest, NULL, 0)}};
    HANDLE device = open_device(order[0] == 'm' ? "CONIN$" : "CONOUT$");
    DWORD written = 0;

    if (order[0] == 'm')
        WriteConsoleInputW(device, &record, 1, &written);
    else if (order[0] == 'c')
        GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
    else
        SetConsoleWindowInfo(device, TRUE, &(SMALL_RECT){0, 0, (SHORT)(x - 1), (SHORT)(y - 1)});
    CloseHandle(device);
}

static BOOL WINAPI outlive_ctrl_c(DWORD event)
{
    (void)event;
    return TRUE;
}

static int describe_console(HANDLE keys, UINT code_page_before)
{
    FILE *file = fopen("console", "w");
    DWORD mode = 0;

    if (file == NULL)
        return 2;
    GetConsoleMode(keys, &mode);
    fprintf(file, "%lu %d\n", mode, GetConsoleOutputCP() == code_page_before);
    return fclose(file) != 0;
}

int main(int argc, char **argv)
{
    STARTUPINFOA startup = {.cb = sizeof startup};
    PROCESS_INFORMATION process = {0};
    char order[64];
    HANDLE keys = open_device("CONIN$");
    const UINT code_page = 850;

    SetConsoleCtrlHandler(outlive_ctrl_c, TRUE);
    SetConsoleMode(keys, ENABLE_PROCESSED_INPUT | ENABLE_LINE_INPUT | ENABLE_ECHO_INPUT);
    SetConsoleOutputCP(code_page);
    if (argc != 2 ||
        !CreateProcessA(NULL, argv[1], NULL, NULL, TRUE, 0, NULL, NULL, &startup, &process))
        return 2;
    while (WaitForSingleObject(process.hProcess, 10) == WAIT_TIMEOUT) {
        FILE *file = fopen("hand", "r");

        if (file == NULL)
            continue;
        if (fgets(order, sizeof order, file) != NULL)
            obey(order);
        fclose(file);
        remove("hand");
    }
    return describe_console(keys, code_page);
}
