/*
 * A stand-in for PresentMon's console program, written from its documented behaviour.
 *
 * It works in the folder that FAKE_FOLDER names. Each file "PID.presents" there holds "FPS NAME" of
 * a program that presents. "PID.frames" is of hitching_game.exe, and has a line for each frame: its
 * end on the counter, its length and its GPU time, in ms. "SESSION.trace" exists while a trace
 * runs, and outlasts a kill as a real one does. At a clean end, "SESSION.sent" gets the count of
 * each program's rows. FAKE_VERSION=1 is for the options of 1.6, and FAKE_FAULT may be rights,
 * names, loss, crash or deaf.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#define PROGRAMS_MAX 16
#define BURST_MS 1000
#define STEP_MS 20
#define LATE_MS 400 /* the youngest frame of a burst is this old */

static struct program {
    long pid, rows;
    double first_ms;
    long read_bytes; /* of its file of frames */
} programs[PROGRAMS_MAX];
static HANDLE output;
static char **options;
static double started_ms; /* before its first frame */

static bool variable_is(const char *name, const char *value)
{
    const char *found = getenv(name);

    return found != NULL && strcmp(found, value) == 0;
}

/* What follows an option, or "" at the end; NULL if it was not given. */
static const char *option(const char *name)
{
    for (char **word = options; *word != NULL; word++)
        if (**word == '-' && strcmp(*word + strspn(*word, "-"), name) == 0)
            return word[1] != NULL ? word[1] : "";
    return NULL;
}

static void put(const char *text)
{
    DWORD wrote = 0;

    WriteFile(output, text, (DWORD)strlen(text), &wrote, NULL);
}

static double ticks_in_ms(void)
{
    LARGE_INTEGER rate;

    QueryPerformanceFrequency(&rate);
    return (double)rate.QuadPart / 1000;
}

static double now_ms(void)
{
    LARGE_INTEGER ticks;

    QueryPerformanceCounter(&ticks);
    return (double)ticks.QuadPart / ticks_in_ms();
}

static struct program *program_of(long pid)
{
    struct program *program = programs;

    if (programs[0].pid == 0) {
        put("Application,ProcessID,SwapChainAddress,PresentRuntime,SyncInterval,PresentFlags,"
            "AllowsTearing,PresentMode,");
        put(option("track_frame_type") != NULL ? "FrameType," : "");
        put(option("qpc_time") != NULL ? "TimeInQPC," : "TimeInMs,");
        put("MsBetweenPresents,MsCPUBusy,MsCPUWait,MsGPUBusy\r\n");
    }
    while (program->pid != pid && program->pid != 0 && program < programs + PROGRAMS_MAX - 1)
        program++;
    if (program->pid != pid)
        *program = (struct program){.pid = pid, .first_ms = now_ms() - BURST_MS - LATE_MS};
    return program;
}

static void put_row(struct program *program, const char *name, double end_ms, double ms,
                    double gpu_ms)
{
    const bool has_counter = option("qpc_time") != NULL;
    char row[512];

    program->rows++;
    snprintf(row, sizeof row,
             "%s,%ld,0x1F0A3C40,DXGI,0,512,1,Hardware: Independent "
             "Flip,%s%.*f,%.14f,%.14f,%.14f,%.14f\r\n",
             variable_is("FAKE_FAULT", "names") ? "<unknown>" : name, program->pid,
             option("track_frame_type") != NULL ? "Application," : "", has_counter ? 0 : 14,
             has_counter ? end_ms * ticks_in_ms() : end_ms - started_ms, ms, ms / 2, ms / 2,
             gpu_ms);
    put(row);
}

static void put_rows(long pid, long fps, const char *name)
{
    struct program *program = program_of(pid);
    const double ms = 1000.0 / (double)fps;

    for (long i = 0; i < fps; i++)
        put_row(program, name, program->first_ms + (double)(program->rows + 1) * ms, ms, ms * 0.98);
}

static void put_logged_frames(void)
{
    WIN32_FIND_DATAA entry;
    HANDLE search = FindFirstFileA("*.frames", &entry);
    char line[128], *rest = NULL;

    if (search == INVALID_HANDLE_VALUE)
        return;
    FindClose(search);

    struct program *program = program_of(strtol(entry.cFileName, NULL, 10));
    FILE *frames = fopen(entry.cFileName, "rb");
    if (frames == NULL)
        return;
    fseek(frames, program->read_bytes, SEEK_SET);
    for (; fgets(line, sizeof line, frames) != NULL && strchr(line, '\n') != NULL;
         program->read_bytes += (long)strlen(line)) {
        const double end_ms = strtod(line, &rest), ms = strtod(rest, &rest);

        if (end_ms > now_ms() - LATE_MS)
            break;
        put_row(program, "hitching_game.exe", end_ms, ms, strtod(rest, NULL));
    }
    fclose(frames);
}

static void put_burst(void)
{
    WIN32_FIND_DATAA entry;
    HANDLE search = FindFirstFileA("*.presents", &entry);

    for (bool is_found = search != INVALID_HANDLE_VALUE; is_found;
         is_found = FindNextFileA(search, &entry)) {
        HANDLE file = CreateFileA(entry.cFileName, GENERIC_READ,
                                  FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                                  OPEN_EXISTING, 0, NULL);
        char line[128] = "", *name = NULL;
        DWORD got = 0;

        ReadFile(file, line, sizeof line - 1, &got, NULL);
        CloseHandle(file);
        if (got > 0) {
            const long fps = strtol(line, &name, 10);
            put_rows(strtol(entry.cFileName, NULL, 10), fps, name + 1);
        }
    }
    FindClose(search);
    put_logged_frames();
}

static bool exists(const char *path)
{
    return GetFileAttributesA(path) != INVALID_FILE_ATTRIBUTES;
}

static int trace(const char *session, const char *marker)
{
    char path[MAX_PATH];

    started_ms = now_ms() - 2 * BURST_MS;
    CloseHandle(
        CreateFileA(marker, GENERIC_WRITE, FILE_SHARE_DELETE, NULL, CREATE_ALWAYS, 0, NULL));
    for (ULONGLONG due_ms = GetTickCount64(); exists(marker) || variable_is("FAKE_FAULT", "deaf");
         Sleep(STEP_MS)) {
        if (GetTickCount64() < due_ms)
            continue;
        due_ms += BURST_MS;
        put_burst();
        if (programs[0].rows > 0 && variable_is("FAKE_FAULT", "crash"))
            return (int)STATUS_ACCESS_VIOLATION;
    }
    put_burst();
    if (variable_is("FAKE_FAULT", "loss"))
        fputs("warning: 12 ETW events were lost.\n", stderr);
    snprintf(path, sizeof path, "%s.sent", session);

    FILE *sent = fopen(path, "w");
    for (const struct program *program = programs; sent != NULL && program->pid != 0; program++)
        fprintf(sent, "%ld %ld\n", program->pid, program->rows);
    return sent == NULL || fclose(sent) != 0;
}

int main(int argc, char **argv)
{
    const bool is_old = variable_is("FAKE_VERSION", "1");
    const char *stop_option = is_old ? "terminate_existing" : "terminate_existing_session";
    char marker[MAX_PATH];

    options = argv + (argc > 0);
    if (option("help") != NULL || (is_old && option("track_frame_type") != NULL)) {
        fprintf(stderr, "PresentMon %s\n  -output_stdout\n  -stop_existing_session\n  -%s\n%s",
                is_old ? "1.6.0" : "2.5.1", stop_option,
                is_old ? "  -dont_restart_as_admin\n" : "  -track_frame_type\n  -qpc_time\n");
        return 1;
    }

    /* Version 1.6 would go on as another process, without the pipes. Later ones lack the option. */
    if (is_old != (option("dont_restart_as_admin") != NULL))
        return is_old ? 0 : 1;

    const char *session = option("session_name") != NULL ? option("session_name") : "PresentMon";
    output = option("output_file") == NULL ? GetStdHandle(STD_OUTPUT_HANDLE)
                                           : CreateFileA(option("output_file"), GENERIC_WRITE, 0,
                                                         NULL, CREATE_ALWAYS, 0, NULL);
    SetCurrentDirectoryA(getenv("FAKE_FOLDER"));
    snprintf(marker, sizeof marker, "%s.trace", session);
    if (option(stop_option) != NULL)
        return DeleteFileA(marker) ? 0 : 7;
    fputs("warning: PresentMon requires elevated privilege in order to query processes.\n", stderr);
    if (variable_is("FAKE_FAULT", "rights")) {
        fputs("error: failed to start trace session: access denied.\n", stderr);
        return 6;
    }
    if (exists(marker) && option("stop_existing_session") == NULL) {
        fprintf(stderr, "error: a trace session named \"%s\" is already running.\n", session);
        return 6;
    }
    return trace(session, marker);
}
