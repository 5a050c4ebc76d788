/* A Vulkan game whose hitches have known causes, and that can do what is hard for a layer. */
#include <fcntl.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "compiler.h"
#include "events.h"

#define TRICK_FRAME 20
#define CHILD_FRAMES 7
#define MOST_CHURN 2000
#define CHURN_MS 0.2
#define CLOSED_DESCRIPTORS 64

static const char usage[] =
    "usage: game TRUTH [NAME=VALUE...]\n"
    "  seconds=20       or frames=N, or until=FILE to draw until that exists\n"
    "  fps=100          a sleeping cap; 0 for none\n"
    "  kinds=none       or some of own,waited,spin,sleep,spin-beside,sleep-beside,\n"
    "                   background,allocate\n"
    "  seed=1 least=30 most=150    milliseconds of an event\n"
    "  first=2000 gap=400          milliseconds before the first, and between two\n"
    "  end=clean        or slow (destroy the swap chains, then wait), hang (wait first),\n"
    "                   crash, exit (destroy nothing), _exit (destroy all first), thread "
    "(pthread_exit)\n"
    "  wait=5           seconds, for slow and hang\n"
    "  instances=1 devices=1 queues=1 windows=1    up to 4 in each of the one before\n"
    "  threads=1        each window has a thread that presents; the default is 0\n"
    "  together=1       one present for all of a device's windows; the default is 0\n"
    "  recreate=N old=1 new swap chains every N frames, with oldSwapchain or not\n"
    "  submits=1 submit2=0 heavy=0    a frame's submits, their call, its fills of 16 MiB\n"
    "  headless=0 fifo=0 minor=3      the surface, the present mode, Vulkan 1.minor\n"
    "  choose=N         each present chooses its mode: FIFO for N presents, then mailbox, in turn\n"
    "  measure=S        print the number of frames after S seconds, and two CPU times in\n"
    "                   microseconds: of RenderThread's Vulkan calls, and of other threads\n"
    "  pin=1            keep to one core, in real time, from the first instance on\n"
    "  unaligned=1      in 32 bits, allocate memory with a stack that is not aligned\n"
    "  cancel=N         at frame N, a thread is cancelled while it compiles\n"
    "  twin=FILE        append a line to that file before each present, as a logger does\n"
    "At frame 20:\n"
    "  fork=exit        a child that exits; or draw, one that first draws 7 frames\n"
    "  churn=N          N threads in turn, which each compile and end\n"
    "  rename=NAME      a new name for RenderThread\n"
    "  open=FILE        make that file, and use it as twin= does\n"
    "  reopen=FILE      put that file in the place of descriptors 3 to 63\n"
    "TRUTH gets a line for each event: its frame (from 0), its start in s from the first\n"
    "present, its length in ms, its kind, and for own and waited the pipelines and the ms\n"
    "spent creating them. It ends with \"presents N\", which counts each swap chain's.\n";

static struct graphics graphics;
static FILE *truth;
static atomic_uint presents;
static atomic_int twin = -1;

/* The windows that one thread draws. The first of these also runs the script. */
struct painter {
    pthread_t thread;
    struct window *windows;
    unsigned window_count, windows_a_present;
    bool runs_script;
};

static void draw_frame(const struct painter *painter)
{
    for (unsigned i = 0; i < painter->window_count; i += painter->windows_a_present) {
        for (unsigned j = 0; j < painter->windows_a_present; j++)
            window_draw(&painter->windows[i + j]);
        if (twin >= 0 && write(twin, "vulkan\n", strlen("vulkan\n")) < 0)
            fail("the twin");
        windows_present(&painter->windows[i], painter->windows_a_present);
        presents += painter->windows_a_present;
    }
}

static void draw_in_child(void)
{
    static struct graphics own;

    graphics_open(&own);
    for (int i = 0; i < CHILD_FRAMES; i++)
        draw_frame(
            &(struct painter){.windows = own.windows, .window_count = 1, .windows_a_present = 1});
    graphics_destroy_swap_chains(&own);
    graphics_close(&own);
}

static void fork_child(bool draws)
{
    const pid_t child = fork();
    int status;

    if (child == 0) {
        if (draws)
            draw_in_child();
        exit(0);
    }
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0)
        fail("the child");
}

static void *compile_briefly(void *unused)
{
    prctl(PR_SET_NAME, "Brief");
    compile_until(graphics.devices[0].handle, now_ms() + CHURN_MS);
    return unused;
}

/* It ends at the first cancellation point, which is in the null driver's pipeline creation. */
static void *compile_cancelled(void *unused)
{
    pthread_cancel(pthread_self());
    return compile_briefly(unused);
}

static void *run_thread(void *(*work)(void *))
{
    pthread_t thread;
    void *result = NULL;

    if (pthread_create(&thread, NULL, work, NULL) != 0)
        fail("pthread_create");
    pthread_join(thread, &result);
    return result;
}

static int open_own_file(const char *path)
{
    const int fd = open(path, O_WRONLY | O_CREAT | O_APPEND, 0666);

    if (fd < 0)
        fail(path);
    return fd;
}

static void play_tricks(void)
{
    const char *text;

    if ((text = option_text("fork", NULL)) != NULL)
        fork_child(strcmp(text, "draw") == 0);
    for (unsigned i = 0; i < option_count("churn", 0, MOST_CHURN); i++)
        run_thread(compile_briefly);
    if ((text = option_text("rename", NULL)) != NULL)
        prctl(PR_SET_NAME, text);
    if ((text = option_text("open", NULL)) != NULL)
        twin = open_own_file(text);
    if ((text = option_text("reopen", NULL)) != NULL) {
        const int own = open_own_file(text);

        for (int fd = STDERR_FILENO + 1; fd < CLOSED_DESCRIPTORS; fd++) {
            if (fd != fileno(truth))
                dup2(own, fd);
        }
    }
}

struct cost {
    unsigned frames;
    double drawing_us, others_before_us;
};

static double cpu_us(clockid_t clock)
{
    struct timespec spent;

    clock_gettime(clock, &spent);
    return (double)spent.tv_sec * 1e6 + (double)spent.tv_nsec / 1e3;
}

static double other_threads_us(void)
{
    return cpu_us(CLOCK_PROCESS_CPUTIME_ID) - cpu_us(CLOCK_THREAD_CPUTIME_ID);
}

static void draw_measured_frame(const struct painter *painter, struct cost *cost)
{
    if (cost->frames++ == 0)
        cost->others_before_us = other_threads_us();

    const double before_us = cpu_us(CLOCK_THREAD_CPUTIME_ID);
    draw_frame(painter);
    cost->drawing_us += cpu_us(CLOCK_THREAD_CPUTIME_ID) - before_us;
}

static void *paint(void *argument)
{
    const struct painter *painter = argument;
    const char *last_file = option_text("until", NULL);
    const double frames = option_number("frames", 0), fps = option_number("fps", 100);
    const double end_ms = now_ms() + 1e3 * option_number("seconds", 20);
    const unsigned recreate = (unsigned)option_number("recreate", 0);
    const int cancel_frame = (int)option_number("cancel", -1);
    const double measure_ms = now_ms() + 1e3 * option_number("measure", INFINITY);
    double first_present_ms = 0, due_ms = now_ms();
    struct cost cost = {0};

    prctl(PR_SET_NAME, painter->runs_script ? "RenderThread" : "WindowThread");
    for (unsigned frame = 0;; frame++) {
        if (frames > 0 && frame >= frames)
            break;
        if (frames <= 0 && (last_file != NULL ? access(last_file, F_OK) == 0 : now_ms() >= end_ms))
            break;
        if (painter->runs_script && frame == TRICK_FRAME)
            play_tricks();
        if ((int)frame == cancel_frame && run_thread(compile_cancelled) != PTHREAD_CANCELED)
            fail("the cancelled thread");
        if (painter->runs_script)
            events_run(frame, first_present_ms);
        for (unsigned i = 0;
             recreate > 0 && frame > 0 && frame % recreate == 0 && i < painter->window_count; i++)
            window_recreate(&painter->windows[i], option_number("old", 1) != 0);
        if (frame == 0)
            first_present_ms = now_ms();
        if (painter->runs_script && now_ms() >= measure_ms)
            draw_measured_frame(painter, &cost);
        else
            draw_frame(painter);
        if (fps <= 0)
            continue;
        /* A late frame is followed by one of the usual length, and not by a hurried one. */
        due_ms += 1e3 / fps;
        if (due_ms < now_ms())
            due_ms = now_ms() + 1e3 / fps;
        sleep_until(due_ms);
    }
    if (cost.frames > 0)
        printf("cost %u %.0f %.0f\n", cost.frames, cost.drawing_us,
               other_threads_us() - cost.others_before_us);
    return NULL;
}

static void paint_all(void)
{
    static struct painter painters[MOST_WINDOWS];
    const unsigned together =
        option_count("together", 0, 1) ? option_count("windows", 1, MOST_OF_EACH) : 1;
    const unsigned each = option_count("threads", 0, 1) ? together : graphics.window_count;
    const unsigned count = graphics.window_count / each;

    for (unsigned i = 0; i < count; i++) {
        painters[i] = (struct painter){.windows = &graphics.windows[i * each],
                                       .window_count = each,
                                       .windows_a_present = together,
                                       .runs_script = i == 0};
        if (pthread_create(&painters[i].thread, NULL, paint, &painters[i]) != 0)
            fail("pthread_create");
    }
    for (unsigned i = 0; i < count; i++)
        pthread_join(painters[i].thread, NULL);
}

static void end_game(const char *how)
{
    const double wait_ms = 1e3 * option_number("wait", 5);

    if (strcmp(how, "crash") == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        abort();
    }
    if (strcmp(how, "exit") == 0)
        exit(0);
    if (strcmp(how, "hang") == 0)
        sleep_until(now_ms() + wait_ms);
    graphics_destroy_swap_chains(&graphics);
    if (strcmp(how, "slow") == 0)
        sleep_until(now_ms() + wait_ms);
    graphics_close(&graphics);
    if (strcmp(how, "_exit") == 0)
        _exit(0);
    if (strcmp(how, "thread") == 0)
        pthread_exit(NULL);
}

int main(int argc, char **argv)
{
    if (argc < 2 || !options_set(argv + 2, usage)) {
        fputs(usage, stderr);
        return 2;
    }
    truth = fopen(argv[1], "we");
    if (truth == NULL)
        fail(argv[1]);
    setvbuf(truth, NULL, _IOLBF, 0);
    if (option_text("twin", NULL) != NULL)
        twin = open_own_file(option_text("twin", NULL));
    graphics_open(&graphics);
    events_start(&graphics.devices[0], truth);
    paint_all();
    events_stop();
    fprintf(truth, "presents %u\n", (unsigned)presents);
    fclose(truth);
    end_game(option_text("end", "clean"));
    return 0;
}
