/*
 * A game for the stand-in PresentMon. Usage: game NAME FPS [STATUS [raise]]
 * It presents until NAME.end exists, and takes the keyboard once NAME.front does.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

#define STEP_MS 20

static bool take_sign(const char *name, const char *ending)
{
    char path[MAX_PATH];

    snprintf(path, sizeof path, "%s.%s", name, ending);
    return DeleteFileA(path);
}

int main(int argc, char **argv)
{
    char path[MAX_PATH];
    MSG message;

    if (argc < 3 || !SetCurrentDirectoryA(getenv("FAKE_FOLDER")))
        return 2;
    snprintf(path, sizeof path, "%lu.presents", GetCurrentProcessId());

    HANDLE presents = CreateFileA(argv[1], GENERIC_WRITE, 0, NULL, CREATE_ALWAYS, 0, NULL);
    char line[128];
    DWORD wrote = 0;
    WriteFile(presents, line, (DWORD)snprintf(line, sizeof line, "%s %s.exe", argv[2], argv[1]),
              &wrote, NULL);
    CloseHandle(presents);
    MoveFileA(argv[1], path);
    /* The file goes with the process, however that ends. */
    CreateFileA(path, DELETE, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE, NULL);
    while (!take_sign(argv[1], "end")) {
        if (take_sign(argv[1], "front"))
            SetForegroundWindow(CreateWindowA("STATIC", argv[1], WS_POPUP | WS_VISIBLE, 0, 0, 99,
                                              99, NULL, NULL, NULL, NULL));
        while (PeekMessageA(&message, NULL, 0, 0, PM_REMOVE))
            DispatchMessageA(&message);
        Sleep(STEP_MS);
    }

    const DWORD status = argc > 3 ? strtoul(argv[3], NULL, 0) : 0;
    if (argc > 4)
        RaiseException(status, EXCEPTION_NONCONTINUABLE, 0, NULL);
    return (int)status;
}
