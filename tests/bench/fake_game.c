/* A game with no picture, whose hitches have known causes. It needs Linux. */
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/base.h"

#define ASSET_BYTES (16 << 20)
#define READ_BYTES (64 << 10)
#define HOG_THREADS 12
#define AUDIO_WRITES_A_SECOND 466

static const char usage[] =
    "usage: fake_game LOG TRUTH [NAME=VALUE...]\n"
    "  seconds=20 seed=1 fps=100\n"
    "  pace=sleep       or spin, or cpu for varying work on GameThread and no cap\n"
    "  kinds=present,simulate,shader,sleep,read,fault,stop,hog    or none\n"
    "  least=30 most=150 gap=400    milliseconds of a hitch, and between two\n"
    "  first=2000       milliseconds before the first\n"
    "  idle=8 decoy=1 spinner=1 audio=1    threads that have no part in a frame\n"
    "  split=1          0 simulates on the thread that presents\n"
    "  format=mangohud  or plain\n"
    "TRUTH gets a line for each hitch: start in s, length in ms, kind, cause, name.\n"
    "The kinds read and fault need the folder of TRUTH to be on a disk.\n";

enum kind { NONE, PRESENT, SIMULATE, SHADER, SLEEP, READ, FAULT, STOP, HOG, KIND_COUNT };

static const struct {
    const char *key, *cause, *name;
} kinds[KIND_COUNT] = {
    [PRESENT] = {.key = "present", .cause = "game", .name = "RenderThread"},
    [SIMULATE] = {.key = "simulate", .cause = "game", .name = "GameThread"},
    [SHADER] = {.key = "shader", .cause = "shader", .name = "dxvk-shader-h"},
    [SLEEP] = {.key = "sleep", .cause = "waiting", .name = "-"},
    [READ] = {.key = "read", .cause = "disk", .name = "RenderThread"},
    [FAULT] = {.key = "fault", .cause = "disk", .name = "RenderThread"},
    [STOP] = {.key = "stop", .cause = "stopped", .name = "-"},
    [HOG] = {.key = "hog", .cause = "starved", .name = "fake_hog"},
};

struct plan {
    enum kind kind;
    double ms;
};

/* Work for another thread or process. */
struct errand {
    sem_t asked, done;
    double until_ms;
    int cpu;
};

static struct {
    char **options;
    struct random random;
    struct errand *compiler, *stopper, *hog;
    sem_t simulated, taken;
    struct plan plan;
    enum kind last_kind;
    double next_hitch_ms, period_ms;
    int asset;
} game;

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    perror(what);
    _exit(1);
}

static const char *option(const char *prefix, const char *otherwise)
{
    for (char **each = game.options; *each != NULL; each++)
        if (strncmp(*each, prefix, strlen(prefix)) == 0)
            return *each + strlen(prefix);
    return otherwise;
}

static double number(const char *prefix, const char *otherwise)
{
    return strtod(option(prefix, otherwise), NULL);
}

static bool is_paced_by(const char *way)
{
    return strcmp(option("pace=", "sleep"), way) == 0;
}

static bool injects(enum kind kind)
{
    return strstr(option("kinds=", kinds[kind].key), kinds[kind].key) != NULL;
}

static double between(struct random *random, double least, double most)
{
    return least + (most - least) * random_uniform(random);
}

static double now_ms(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + (double)now.tv_nsec / 1e6;
}

static void spin_until(double end_ms)
{
    while (now_ms() < end_ms)
        continue;
}

static void sleep_until(double end_ms)
{
    const int64_t ns = (int64_t)(end_ms * 1e6);

    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME,
                    &(struct timespec){ns / NS_PER_S, ns % NS_PER_S}, NULL);
}

static void take(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue;
}

static struct errand *new_errand(void)
{
    struct errand *errand =
        mmap(NULL, sizeof *errand, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    require(errand != MAP_FAILED, "mmap");
    sem_init(&errand->asked, 1, 0);
    sem_init(&errand->done, 1, 0);
    return errand;
}

static void send_and_wait(struct errand *errand, double until_ms)
{
    errand->until_ms = until_ms;
    sem_post(&errand->asked);
    take(&errand->done);
}

static void start_threads(const char *name, void *(*work)(void *), double count)
{
    for (int i = 0; i < (int)count; i++) {
        pthread_t thread;

        require(pthread_create(&thread, NULL, work, NULL) == 0, "pthread_create");
        pthread_setname_np(thread, name);
    }
}

static void keep_to_cpu(int cpu)
{
    cpu_set_t one;

    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    sched_setaffinity(0, sizeof one, &one);
}

static void *idle(void *unused)
{
    for (;;)
        pause();
    return unused;
}

static void *spin(void *unused)
{
    spin_until(1e300);
    return unused;
}

/* It writes more often than any logger, as an audio thread of SDL or Wine does. */
static void *play_sound(void *unused)
{
    static const char silence[400];
    const int device = open("/dev/null", O_WRONLY | O_CLOEXEC);

    for (int64_t block = 0, start_ms = (int64_t)now_ms();; block++) {
        require(write(device, silence, sizeof silence) > 0, "the sound");
        sleep_until((double)start_ms + 1e3 * (double)block / AUDIO_WRITES_A_SECOND);
    }
    return unused;
}

static void *compile(void *unused)
{
    for (;; sem_post(&game.compiler->done)) {
        take(&game.compiler->asked);
        spin_until(game.compiler->until_ms);
    }
    return unused;
}

static void *compile_unawaited(void *unused)
{
    for (struct random random = {(uint64_t)number("seed=", "1") + 1000};;) {
        sleep_until(now_ms() + between(&random, 200, 900));
        spin_until(now_ms() + between(&random, 30, 150));
    }
    return unused;
}

static void *hog(void *unused)
{
    for (;;) {
        take(&game.hog->asked);
        keep_to_cpu(game.hog->cpu);
        spin_until(game.hog->until_ms);
    }
    return unused;
}

static void *stop_parent(void *unused)
{
    for (const pid_t parent = getppid();; sem_post(&game.stopper->done)) {
        take(&game.stopper->asked);
        kill(parent, SIGSTOP);
        sleep_until(game.stopper->until_ms);
        kill(parent, SIGCONT);
    }
    return unused;
}

/* The child ends with the game, however that ends. */
static pid_t start_child(const char *name, void *(*work)(void *), int threads)
{
    const pid_t parent = getpid(), child = fork();

    require(child >= 0, "fork");
    if (child > 0)
        return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, name);
    if (getppid() == parent) {
        start_threads(name, work, threads - 1);
        work(NULL);
    }
    _exit(0);
}

static void make_asset(const char *beside)
{
    static uint64_t block[READ_BYTES / sizeof(uint64_t)];
    struct random random = {1};
    char path[4096];

    snprintf(path, sizeof path, "%s.XXXXXX", beside);
    game.asset = mkstemp(path);
    require(game.asset >= 0 && unlink(path) == 0, path);
    for (size_t i = 0; i < COUNT_OF(block); i++)
        block[i] = random_next(&random);
    for (int i = 0; i < ASSET_BYTES / READ_BYTES; i++)
        require(write(game.asset, block, sizeof block) == sizeof block, path);
    fsync(game.asset);
    posix_fadvise(game.asset, 0, 0, POSIX_FADV_RANDOM);
}

static void load_asset(bool is_mapped, double until_ms)
{
    static char block[READ_BYTES];

    while (now_ms() < until_ms) {
        posix_fadvise(game.asset, 0, 0, POSIX_FADV_DONTNEED);

        char *map = mmap(NULL, ASSET_BYTES, PROT_READ, MAP_SHARED, game.asset, 0);
        require(map != MAP_FAILED && madvise(map, ASSET_BYTES, MADV_RANDOM) == 0, "mmap");
        for (off_t at = 0; at < ASSET_BYTES && now_ms() < until_ms; at += READ_BYTES) {
            if (is_mapped)
                block[0] = ((volatile char *)map)[at];
            else
                require(pread(game.asset, block, sizeof block, at) > 0, "read");
        }
        munmap(map, ASSET_BYTES);
    }
}

/* Without privileges a hog cannot outrank the game, so the game lowers its own priority on one
 * core. */
static void starve(double until_ms)
{
    cpu_set_t allowed;

    sched_getaffinity(0, sizeof allowed, &allowed);
    game.hog->cpu = sched_getcpu();
    game.hog->until_ms = until_ms;
    keep_to_cpu(game.hog->cpu);
    for (int i = 0; i < HOG_THREADS; i++)
        sem_post(&game.hog->asked);
    while (now_ms() < until_ms)
        sched_yield();
    sched_setaffinity(0, sizeof allowed, &allowed);
}

/* The kinds take turns. */
static struct plan simulate(void)
{
    struct plan plan = {NONE, 0};

    for (int i = 1; i < KIND_COUNT && plan.kind == NONE && now_ms() >= game.next_hitch_ms; i++) {
        game.last_kind = game.last_kind % (KIND_COUNT - 1) + 1;
        plan.kind = injects(game.last_kind) ? game.last_kind : NONE;
    }
    if (plan.kind != NONE) {
        plan.ms = between(&game.random, number("least=", "30"), number("most=", "150"));
        game.next_hitch_ms =
            now_ms() + plan.ms + number("gap=", "400") * between(&game.random, 0.7, 1.3);
    }
    spin_until(now_ms() + (plan.kind == SIMULATE ? plan.ms + game.period_ms : 0) +
               game.period_ms * (is_paced_by("cpu") ? between(&game.random, 0.7, 1.3) : 0.15));
    return plan;
}

/* It works one frame ahead. */
static void *keep_simulating(void *unused)
{
    for (;; take(&game.taken)) {
        game.plan = simulate();
        sem_post(&game.simulated);
    }
    return unused;
}

static void render(struct plan plan)
{
    const double until_ms = now_ms() + plan.ms;

    if (plan.kind == PRESENT)
        spin_until(until_ms);
    else if (plan.kind == SHADER || plan.kind == STOP)
        send_and_wait(plan.kind == STOP ? game.stopper : game.compiler, until_ms);
    else if (plan.kind == SLEEP)
        sleep_until(until_ms);
    else if (plan.kind == READ || plan.kind == FAULT)
        load_asset(plan.kind == FAULT, until_ms);
    else if (plan.kind == HOG)
        starve(until_ms);
    spin_until(now_ms() + 0.15 * game.period_ms);
}

static void play(FILE *log, FILE *truth)
{
    const bool is_plain = strcmp(option("format=", "mangohud"), "plain") == 0;
    const bool is_split = number("split=", "1") != 0;
    const double start_ms = now_ms(), end_ms = start_ms + 1e3 * number("seconds=", "20");

    game.next_hitch_ms = start_ms + number("first=", "2000");
    start_threads("GameThread", keep_simulating, is_split);
    if (!is_plain)
        fputs("os,cpu,gpu,ram,kernel,driver,cpuscheduler\nLinux,Fake CPU,Fake GPU,0,,,\n"
              "fps,frametime,elapsed\n",
              log);
    for (double last_ms = start_ms; last_ms < end_ms;) {
        if (is_split)
            take(&game.simulated);

        const struct plan plan = is_split ? game.plan : simulate();
        sem_post(&game.taken);
        render(plan);
        if (!is_paced_by("cpu"))
            (is_paced_by("spin") ? spin_until : sleep_until)(last_ms + game.period_ms);

        const double ms = now_ms() - last_ms;
        if (is_plain)
            fprintf(log, "%.2f\n", ms);
        else
            fprintf(log, "%g,%g,%.0f\n", 1e3 / ms, ms, 1e6 * (last_ms + ms - start_ms));
        require(fflush(log) == 0, "the log");
        if (plan.kind != NONE)
            fprintf(truth, "%.3f %.1f %s %s %s\n", (last_ms - start_ms) / 1e3, ms,
                    kinds[plan.kind].key, kinds[plan.kind].cause,
                    kinds[plan.kind == SIMULATE && !is_split ? PRESENT : plan.kind].name);
        last_ms += ms;
    }
}

static void present(const char *log_path, const char *truth_path)
{
    FILE *log = fopen(log_path, "we"), *truth = fopen(truth_path, "we");

    require(log != NULL && truth != NULL, log == NULL ? log_path : truth_path);
    setvbuf(truth, NULL, _IOLBF, 0);
    play(log, truth);
    require(fclose(truth) == 0 && fclose(log) == 0, "close");
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs(usage, stderr);
        return 2;
    }
    game.options = argv + 3;
    game.random.state = (uint64_t)number("seed=", "1");
    game.period_ms = 1e3 / number("fps=", "100");
    game.compiler = new_errand();
    game.stopper = new_errand();
    game.hog = new_errand();
    sem_init(&game.simulated, 0, 0);
    sem_init(&game.taken, 0, 0);

    const pid_t children[] = {start_child("fake_stopper", stop_parent, 1),
                              start_child(kinds[HOG].name, hog, HOG_THREADS)};
    if (injects(READ) || injects(FAULT))
        make_asset(argv[2]);
    start_threads("Idle", idle, number("idle=", "8"));
    start_threads(kinds[SHADER].name, compile, injects(SHADER));
    start_threads("dxvk-shader-l", compile_unawaited, number("decoy=", "1"));
    start_threads("Job.Worker 0", spin, number("spinner=", "1"));
    start_threads("SDLAudioP1", play_sound, number("audio=", "1"));
    prctl(PR_SET_NAME, kinds[PRESENT].name);
    present(argv[1], argv[2]);
    for (size_t i = 0; i < COUNT_OF(children); i++) {
        kill(children[i], SIGKILL);
        waitpid(children[i], NULL, 0);
    }
    return 0;
}
