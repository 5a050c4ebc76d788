#include "events.h"

#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#include "compiler.h"

#define ALLOCATION_BYTES (64 << 20)
/* A compile beside a stall starts with it, or up to this long before it. */
#define LONGEST_LEAD_MS 100
#define SHARE_WITHOUT_LEAD 0.25
#define LONGEST_COMPILE_IN_STALLS 3

enum kind { OWN, WAITED, SPIN, SLEEP, SPIN_BESIDE, SLEEP_BESIDE, BACKGROUND, ALLOCATE, KIND_COUNT };

static const char *const kind_names[KIND_COUNT] = {
    "own", "waited", "spin", "sleep", "spin-beside", "sleep-beside", "background", "allocate"};

static struct {
    const struct device *device;
    FILE *truth;
    unsigned short random[3];
    enum kind kinds[KIND_COUNT];
    unsigned kind_count;
    /* The next event. Its worker is started `lead_ms` before it. */
    enum kind kind;
    double length_ms, lead_ms, compile_ms, due_ms;
    bool is_planned, has_started_worker;
} script;

static struct {
    pthread_t thread;
    sem_t asked, done;
    double until_ms; /* 0 ends it */
    struct compiled compiled;
    bool is_busy;
} worker;

static double random_between(double low, double high)
{
    return low + (high - low) * erand48(script.random);
}

static void *work(void *unused)
{
    prctl(PR_SET_NAME, "Compiler");
    while (sem_wait(&worker.asked) == 0 && worker.until_ms > 0) {
        worker.compiled = compile_until(script.device->handle, worker.until_ms);
        sem_post(&worker.done);
    }
    return unused;
}

static void start_worker(double until_ms)
{
    worker.until_ms = until_ms;
    worker.is_busy = true;
    sem_post(&worker.asked);
}

static void wait_for_worker(void)
{
    while (worker.is_busy)
        worker.is_busy = sem_wait(&worker.done) != 0;
}

static void choose_kinds(const char *list)
{
    while (*list != '\0' && strcmp(list, "none") != 0) {
        const size_t length = strcspn(list, ",");
        enum kind kind = 0;

        while (kind < KIND_COUNT &&
               (strlen(kind_names[kind]) != length || strncmp(kind_names[kind], list, length) != 0))
            kind++;
        if (kind == KIND_COUNT || script.kind_count == KIND_COUNT)
            fail("kinds");
        script.kinds[script.kind_count++] = kind;
        list += length + (list[length] == ',');
    }
}

void events_start(const struct device *device, FILE *truth)
{
    const unsigned seed = (unsigned)option_number("seed", 1) * 2654435761U;

    script.device = device;
    script.truth = truth;
    script.random[1] = (unsigned short)seed;
    script.random[2] = (unsigned short)(seed >> 16);
    choose_kinds(option_text("kinds", "none"));
    if (script.kind_count == 0)
        return;
    sem_init(&worker.asked, 0, 0);
    sem_init(&worker.done, 0, 0);
    if (pthread_create(&worker.thread, NULL, work, NULL) != 0)
        fail("pthread_create");
}

void events_stop(void)
{
    if (script.kind_count == 0)
        return;
    wait_for_worker();
    start_worker(0);
    pthread_join(worker.thread, NULL);
}

static bool is_beside_a_compile(enum kind kind)
{
    return kind == SPIN_BESIDE || kind == SLEEP_BESIDE;
}

static void plan(double after_ms)
{
    script.kind = script.kinds[(unsigned)random_between(0, script.kind_count)];
    script.length_ms = random_between(option_number("least", 30), option_number("most", 150));
    script.lead_ms = 0;
    if (is_beside_a_compile(script.kind) && random_between(0, 1) > SHARE_WITHOUT_LEAD)
        script.lead_ms = random_between(0, LONGEST_LEAD_MS);
    script.compile_ms = script.length_ms * random_between(1, LONGEST_COMPILE_IN_STALLS);
    script.due_ms = after_ms + script.lead_ms;
    script.is_planned = true;
    script.has_started_worker = false;
}

/* A page of each block is touched, so that freeing it is work too. */
static void allocate_until(double until_ms)
{
    VkDevice device = script.device->handle;

    do {
        VkDeviceMemory memory = device_allocate(script.device, ALLOCATION_BYTES);
        void *bytes;

        CHECK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &bytes));
        *(char *)bytes = 1;
        vkFreeMemory(device, memory, NULL);
    } while (now_ms() < until_ms);
}

static struct compiled perform(double until_ms)
{
    switch (script.kind) {
    case OWN:
        return compile_until(script.device->handle, until_ms);
    case WAITED:
        start_worker(until_ms);
        wait_for_worker();
        return worker.compiled;
    case SPIN:
    case SPIN_BESIDE:
        while (now_ms() < until_ms)
            continue;
        break;
    case SLEEP:
    case SLEEP_BESIDE:
        sleep_until(until_ms);
        break;
    case BACKGROUND:
        start_worker(until_ms);
        break;
    default:
        allocate_until(until_ms);
    }
    return (struct compiled){0};
}

void events_run(unsigned frame, double first_present_ms)
{
    if (script.kind_count == 0 || frame == 0)
        return;

    const double start_ms = now_ms();
    if (frame == 1)
        plan(first_present_ms + option_number("first", 2000));
    if (!script.is_planned) {
        worker.is_busy = worker.is_busy && sem_trywait(&worker.done) != 0;
        if (!worker.is_busy)
            plan(start_ms + option_number("gap", 400) * random_between(0.75, 1.25));
        return;
    }
    if (is_beside_a_compile(script.kind) && !script.has_started_worker &&
        start_ms >= script.due_ms - script.lead_ms) {
        start_worker(start_ms + script.compile_ms);
        script.has_started_worker = true;
    }
    if (start_ms < script.due_ms)
        return;

    const struct compiled compiled = perform(start_ms + script.length_ms);
    fprintf(script.truth, "%u %.4f %.3f %s %u %.3f\n", frame, (start_ms - first_present_ms) / 1e3,
            script.kind == BACKGROUND ? script.length_ms : now_ms() - start_ms,
            kind_names[script.kind], compiled.pipelines, compiled.creating_ms);
    script.is_planned = false;
}
