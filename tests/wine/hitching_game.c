/*
 * A game for the stand-in PresentMon, whose hitches have known causes. It runs until "hitching.end"
 * exists in FAKE_FOLDER, and adds a line to "truth.txt" there for each hitch: its start in s, its
 * length in ms, its kind, its cause and the name. The options are NAME=VALUE:
 *   seed=1 least=100 most=300 gap=900   milliseconds of a hitch, and between two
 *   kinds=main,worker,sleep,hog,gpu     or none
 *   decoy=1 spinner=0 idle=8            threads that have no part in a frame
 *   asleep=0                            1 only has the stand-in make up its frames
 * The hog is a copy of this program, named Hog.exe.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include "base/base.h"

#define PERIOD_MS 10.0
#define FIRST_HITCH_MS 8000
#define HOG_THREADS_A_CORE 6

enum kind { NONE, MAIN, WORKER, SLEEP, HOG, GPU, KIND_COUNT };

static const struct {
    const char *key, *cause, *name;
} kinds[KIND_COUNT] = {
    [MAIN] = {.key = "main", .cause = "game", .name = "main thread"},
    [WORKER] = {.key = "worker", .cause = "game", .name = "thread #2"},
    [SLEEP] = {.key = "sleep", .cause = "waiting", .name = "-"},
    [HOG] = {.key = "hog", .cause = "starved", .name = "Hog.exe"},
    [GPU] = {.key = "gpu", .cause = "gpu", .name = "-"},
};

static char **options;
static HANDLE asked, done;
static volatile double *until_ms; /* shared with the hog */

static const char *option(const char *prefix, const char *otherwise)
{
    for (char **each = options; *each != NULL; each++)
        if (strncmp(*each, prefix, strlen(prefix)) == 0)
            return *each + strlen(prefix);
    return otherwise;
}

static double number(const char *prefix, const char *otherwise)
{
    return strtod(option(prefix, otherwise), NULL);
}

static double between(struct random *random, double least, double most)
{
    return least + (most - least) * random_uniform(random);
}

static double now_ms(void)
{
    LARGE_INTEGER ticks, rate;

    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return 1e3 * (double)ticks.QuadPart / (double)rate.QuadPart;
}

static void spin_until(double end_ms)
{
    while (now_ms() < end_ms)
        continue;
}

static void sleep_until(double end_ms)
{
    const double left_ms = end_ms - now_ms();

    Sleep((DWORD)MAX(left_ms + 0.5, 0));
}

static DWORD WINAPI work_when_asked(void *unused)
{
    (void)unused;
    while (WaitForSingleObject(asked, INFINITE) == WAIT_OBJECT_0) {
        spin_until(*until_ms);
        SetEvent(done);
    }
    return 0;
}

static DWORD WINAPI work_unawaited(void *unused)
{
    (void)unused;
    for (struct random random = {(uint64_t)number("seed=", "1") + 1000};;) {
        sleep_until(now_ms() + between(&random, 200, 900));
        spin_until(now_ms() + between(&random, 30, 150));
    }
    return 0;
}

static DWORD WINAPI spin(void *unused)
{
    (void)unused;
    spin_until(1e300);
    return 0;
}

static DWORD WINAPI idle(void *unused)
{
    (void)unused;
    Sleep(INFINITE);
    return 0;
}

static void start_threads(LPTHREAD_START_ROUTINE work, double count)
{
    for (int i = 0; i < (int)count; i++)
        CloseHandle(CreateThread(NULL, 0, work, NULL, 0, NULL));
}

static LONG hog_threads(void)
{
    return HOG_THREADS_A_CORE * (LONG)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

static HANDLE hog_semaphore(void)
{
    return CreateSemaphoreA(NULL, 0, hog_threads(), "hitching-hog");
}

static int be_hog(DWORD game_pid)
{
    asked = hog_semaphore();
    start_threads(work_when_asked, hog_threads());
    return (int)WaitForSingleObject(OpenProcess(SYNCHRONIZE, FALSE, game_pid), INFINITE);
}

static bool start_hog(void)
{
    char own[MAX_PATH], command[64];
    PROCESS_INFORMATION hog;

    GetModuleFileNameA(NULL, own, sizeof own);
    snprintf(command, sizeof command, "Hog.exe hog=%lu", GetCurrentProcessId());
    return CopyFileA(own, "Hog.exe", FALSE) &&
           CreateProcessA("Hog.exe", command, NULL, NULL, FALSE, 0, NULL, NULL,
                          &(STARTUPINFOA){.cb = sizeof(STARTUPINFOA)}, &hog);
}

static void have_worker_work(double end_ms)
{
    *until_ms = end_ms;
    ReleaseSemaphore(asked, 1, NULL);
    WaitForSingleObject(done, INFINITE);
}

/* Without rights a hog cannot outrank the game, so the game gives way. */
static void starve(HANDLE hog, double end_ms)
{
    *until_ms = end_ms;
    ReleaseSemaphore(hog, hog_threads(), NULL);
    while (now_ms() < end_ms)
        SwitchToThread();
}

static void draw(enum kind kind, double hitch_ms, HANDLE hog)
{
    have_worker_work(now_ms() + 0.15 * PERIOD_MS + (kind == WORKER ? hitch_ms : 0));
    spin_until(now_ms() + 0.15 * PERIOD_MS + (kind == MAIN ? hitch_ms : 0));
    if (kind == SLEEP || kind == GPU)
        sleep_until(now_ms() + hitch_ms);
    else if (kind == HOG)
        starve(hog, now_ms() + hitch_ms);
}

/* The kinds take turns. */
static enum kind kind_after(enum kind kind)
{
    for (int i = 1; i < KIND_COUNT; i++) {
        kind = kind % (KIND_COUNT - 1) + 1;
        if (strstr(option("kinds=", kinds[kind].key), kinds[kind].key) != NULL)
            return kind;
    }
    return NONE;
}

static void play(FILE *frames, FILE *truth)
{
    struct random random = {(uint64_t)number("seed=", "1")};
    HANDLE hog = hog_semaphore();
    const double start_ms = now_ms();
    double last_ms = start_ms, due_ms = start_ms + FIRST_HITCH_MS;
    enum kind last_kind = NONE;

    for (int count = 0; count % 50 != 0 || !DeleteFileA("hitching.end"); count++) {
        const enum kind kind = last_ms >= due_ms ? kind_after(last_kind) : NONE;
        const double hitch_ms = between(&random, number("least=", "100"), number("most=", "300"));

        draw(kind, hitch_ms, hog);
        sleep_until(last_ms + PERIOD_MS);

        const double ms = now_ms() - last_ms;
        fprintf(frames, "%.4f %.4f %.4f\n", last_ms + ms, ms,
                0.4 * PERIOD_MS + (kind == GPU ? hitch_ms : 0));
        fflush(frames);
        if (kind != NONE) {
            fprintf(truth, "%.3f %.1f %s %s %s\n", (last_ms - start_ms) / 1e3, ms, kinds[kind].key,
                    kinds[kind].cause, kinds[kind].name);
            fflush(truth);
            due_ms = last_ms + ms + number("gap=", "900") * between(&random, 0.7, 1.3);
            last_kind = kind;
        }
        last_ms += ms;
    }
}

static int stay_asleep(void)
{
    char path[MAX_PATH];

    snprintf(path, sizeof path, "%lu.presents", GetCurrentProcessId());

    FILE *presents = fopen(path, "w");
    if (presents == NULL || fputs("100 hitching_game.exe", presents) < 0 || fclose(presents) != 0)
        return 2;
    return (int)idle(NULL);
}

int main(int argc, char **argv)
{
    char path[MAX_PATH];

    options = argv + (argc > 0);
    until_ms = MapViewOfFile(CreateFileMappingA(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0,
                                                sizeof *until_ms, "hitching-until"),
                             FILE_MAP_WRITE, 0, 0, 0);
    if (number("hog=", "0") != 0)
        return be_hog((DWORD)number("hog=", "0"));
    if (!SetCurrentDirectoryA(getenv("FAKE_FOLDER")) || !start_hog())
        return 2;
    asked = CreateSemaphoreA(NULL, 0, 1, NULL);
    done = CreateEventA(NULL, FALSE, FALSE, NULL);
    start_threads(work_when_asked, 1);
    start_threads(work_unawaited, number("decoy=", "1"));
    start_threads(spin, number("spinner=", "0"));
    start_threads(idle, number("idle=", "8"));
    if (number("asleep=", "0") != 0)
        return stay_asleep();
    snprintf(path, sizeof path, "%lu.frames", GetCurrentProcessId());

    FILE *frames = fopen(path, "w"), *truth = fopen("truth.txt", "w");
    if (frames == NULL || truth == NULL)
        return 2;
    play(frames, truth);
    return fclose(frames) != 0 || fclose(truth) != 0;
}
