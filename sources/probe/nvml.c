#include "sources/probe/nvml.h"

#include "os/clock.h"
#include "os/library.h"
#include "os/thread.h"

/* The calls take a lock that the game's drawing needs too. */
/* A power or heat limit that comes and goes between two readings is missed. */
#define READ_EVERY_NS NS_PER_S
#define FRESH_FOR_NS (3 * NS_PER_S)
#define FINISH_PATIENCE_NS (300 * NS_PER_MS)
#define CARDS_MAX 64
#define PROCESSES_MAX 512

/* NVML's own numbers and layouts. */
enum { NVML_SUCCESS = 0 };
enum { NVML_TEMPERATURE_GPU = 0 };
enum { NVML_CLOCK_GRAPHICS = 0, NVML_CLOCK_MEMORY = 2 };
/* Why the clocks are held down. The plain hardware slowdown, 0x8, is left out: it does not say
 * whether for power or heat, and may also be set while the clocks change. */
enum {
    NVML_SOFTWARE_POWER_CAP = 0x4,
    NVML_SOFTWARE_THERMAL_SLOWDOWN = 0x20,
    NVML_HARDWARE_THERMAL_SLOWDOWN = 0x40,
    NVML_HARDWARE_POWER_BRAKE = 0x80,
};

struct nvml_device;

struct nvml_utilization {
    unsigned gpu_pct, memory_pct;
};

struct nvml_memory {
    unsigned long long total_bytes, free_bytes, used_bytes;
};

struct nvml_process {
    unsigned pid;
    unsigned long long used_bytes;
    unsigned gpu_instance, compute_instance;
};

typedef int (*plain_call)(void);
typedef int (*count_call)(unsigned *count);
typedef int (*device_call)(unsigned index, struct nvml_device **device);
typedef int (*number_call)(struct nvml_device *device, unsigned *number);
typedef int (*sensor_call)(struct nvml_device *device, int sensor, unsigned *number);
typedef int (*utilization_call)(struct nvml_device *device, struct nvml_utilization *utilization);
typedef int (*memory_call)(struct nvml_device *device, struct nvml_memory *memory);
typedef int (*reasons_call)(struct nvml_device *device, unsigned long long *reasons);
typedef int (*processes_call)(struct nvml_device *device, unsigned *count,
                              struct nvml_process *processes);

/* The reading thread's own. */
struct connection {
    struct nvml_target target;
    struct library *library;    /* NULL unless NVML has been started */
    struct nvml_device *device; /* NULL unless the card was found */
};

static struct {
    struct thread *thread;
    bool is_given_up;
    struct mutex *mutex; /* for the rest */
    struct nvml_target target;
    int64_t asked_ns;
    bool is_asked, must_end, has_ended;
    struct frame readings; /* of that card */
    int64_t readings_ns;   /* when they were asked for */
} reader = {.target = {.card = NVML_NO_CARD}};

static bool is_same(struct nvml_target a, struct nvml_target b)
{
    return a.card == b.card && a.pid == b.pid;
}

static bool call_plain(struct library *library, const char *name)
{
    const plain_call call = (plain_call)library_find(library, name);

    return call != NULL && call() == NVML_SUCCESS;
}

static bool read_number(const struct connection *connection, const char *name, unsigned *number)
{
    const number_call call = (number_call)library_find(connection->library, name);

    return call != NULL && call(connection->device, number) == NVML_SUCCESS;
}

static bool read_sensor(const struct connection *connection, const char *name, int sensor,
                        unsigned *number)
{
    const sensor_call call = (sensor_call)library_find(connection->library, name);

    return call != NULL && call(connection->device, sensor, number) == NVML_SUCCESS;
}

/* It takes milliseconds, and is asked only once for a game. */
static bool is_drawn_on(const struct connection *connection)
{
    const processes_call list = (processes_call)library_find(
        connection->library, "nvmlDeviceGetGraphicsRunningProcesses_v2");
    struct nvml_process processes[PROCESSES_MAX];
    unsigned count = PROCESSES_MAX;

    if (list == NULL || list(connection->device, &count, processes) != NVML_SUCCESS)
        return false;
    for (unsigned i = 0; i < MIN(count, PROCESSES_MAX); i++)
        if (processes[i].pid == (unsigned)connection->target.pid)
            return true;
    return false;
}

static bool is_target(const struct connection *connection)
{
    unsigned minor = 0;

    if (connection->target.pid != 0)
        return is_drawn_on(connection);
    return read_number(connection, "nvmlDeviceGetMinorNumber", &minor) &&
           minor == (unsigned)connection->target.card;
}

static bool find_card(struct connection *connection)
{
    const count_call count_devices =
        (count_call)library_find(connection->library, "nvmlDeviceGetCount_v2");
    const device_call get_device =
        (device_call)library_find(connection->library, "nvmlDeviceGetHandleByIndex_v2");
    unsigned count = 0;

    if (count_devices == NULL || get_device == NULL || count_devices(&count) != NVML_SUCCESS)
        return false;
    for (unsigned i = 0; i < MIN(count, CARDS_MAX); i++)
        if (get_device(i, &connection->device) == NVML_SUCCESS && is_target(connection))
            return true;
    return false;
}

static void disconnect(struct connection *connection, struct nvml_target target)
{
    if (connection->library != NULL)
        call_plain(connection->library, "nvmlShutdown");
    *connection = (struct connection){.target = target};
}

/* A card that cannot be had is not tried again while it stays the one that is wanted. NVML is shut
 * down then, so that a laptop's unused card can sleep. */
static void change_card(struct connection *connection, struct nvml_target target)
{
    if (is_same(target, connection->target))
        return;
    disconnect(connection, target);
    if (is_same(target, NVML_NO_TARGET))
        return;

    struct library *library = library_open(target.pid != 0 ? "nvml.dll" : "libnvidia-ml.so.1");
    if (library == NULL || !call_plain(library, "nvmlInit_v2"))
        return;
    connection->library = library;
    if (!find_card(connection))
        disconnect(connection, target);
}

/* Of enum frame_flag. Older drivers have only the second name, which newer ones deprecate. */
static uint16_t read_limit_flags(const struct connection *connection)
{
    reasons_call get_reasons =
        (reasons_call)library_find(connection->library, "nvmlDeviceGetCurrentClocksEventReasons");
    unsigned long long reasons = 0;
    uint16_t flags = 0;

    if (get_reasons == NULL)
        get_reasons = (reasons_call)library_find(connection->library,
                                                 "nvmlDeviceGetCurrentClocksThrottleReasons");
    if (get_reasons == NULL || get_reasons(connection->device, &reasons) != NVML_SUCCESS)
        return 0;
    if (reasons & (NVML_SOFTWARE_POWER_CAP | NVML_HARDWARE_POWER_BRAKE))
        flags |= FRAME_POWER_LIMITED;
    if (reasons & (NVML_SOFTWARE_THERMAL_SLOWDOWN | NVML_HARDWARE_THERMAL_SLOWDOWN))
        flags |= FRAME_HEAT_LIMITED;
    return flags;
}

/* All are of the whole device. Asking by process takes milliseconds. */
static struct frame read_card(const struct connection *connection)
{
    const utilization_call get_utilization =
        (utilization_call)library_find(connection->library, "nvmlDeviceGetUtilizationRates");
    const memory_call get_memory =
        (memory_call)library_find(connection->library, "nvmlDeviceGetMemoryInfo");
    struct nvml_utilization utilization = {0};
    struct nvml_memory memory = {0};
    struct frame readings = {.flags = read_limit_flags(connection)};
    unsigned number = 0;

    if (get_utilization != NULL &&
        get_utilization(connection->device, &utilization) == NVML_SUCCESS)
        frame_set(&readings, VALUE_GPU_LOAD_PCT, utilization.gpu_pct);
    if (get_memory != NULL && get_memory(connection->device, &memory) == NVML_SUCCESS) {
        frame_set(&readings, VALUE_VRAM_USED_GIB, (double)memory.used_bytes / 0x1p30);
        frame_set(&readings, VALUE_VRAM_SIZE_GIB, (double)memory.total_bytes / 0x1p30);
    }
    if (read_sensor(connection, "nvmlDeviceGetTemperature", NVML_TEMPERATURE_GPU, &number))
        frame_set(&readings, VALUE_GPU_TEMP_C, number);
    if (read_sensor(connection, "nvmlDeviceGetClockInfo", NVML_CLOCK_GRAPHICS, &number))
        frame_set(&readings, VALUE_GPU_CLOCK_MHZ, number);
    if (read_sensor(connection, "nvmlDeviceGetClockInfo", NVML_CLOCK_MEMORY, &number))
        frame_set(&readings, VALUE_VRAM_CLOCK_MHZ, number);
    if (read_number(connection, "nvmlDeviceGetPowerUsage", &number))
        frame_set(&readings, VALUE_GPU_POWER_W, number / 1000.0);
    return readings;
}

/* The mutex is held, but never during a call. */
static void answer(struct connection *connection)
{
    const struct nvml_target target = reader.target;
    const int64_t asked_ns = reader.asked_ns;

    reader.is_asked = false;
    mutex_unlock(reader.mutex);
    change_card(connection, target);

    const struct frame readings =
        connection->device != NULL ? read_card(connection) : (struct frame){0};
    mutex_lock(reader.mutex);
    if (is_same(target, reader.target)) {
        reader.readings = readings;
        reader.readings_ns = asked_ns;
    }
}

static void keep_reading(void *unused)
{
    struct connection connection = {.target = NVML_NO_TARGET};

    (void)unused;
    mutex_lock(reader.mutex);
    while (reader.is_asked || !reader.must_end) {
        if (reader.is_asked)
            answer(&connection);
        else
            mutex_wait(reader.mutex);
    }
    reader.has_ended = true;
    mutex_unlock(reader.mutex);
}

static bool is_running(void)
{
    return reader.thread != NULL && !reader.is_given_up;
}

void nvml_follow(struct nvml_target target, int64_t now_ns)
{
    const bool has_target = !is_same(target, NVML_NO_TARGET);

    if (reader.thread == NULL && !reader.is_given_up && has_target) {
        reader.mutex = reader.mutex != NULL ? reader.mutex : mutex_new();
        reader.must_end = reader.has_ended = false;
        reader.thread = thread_start(keep_reading, NULL);
        reader.is_given_up = reader.thread == NULL;
    }
    if (!is_running())
        return;
    mutex_lock(reader.mutex);
    if (!is_same(target, reader.target))
        reader.readings = (struct frame){0};
    if (!is_same(target, reader.target) ||
        (has_target && now_ns - reader.asked_ns >= READ_EVERY_NS)) {
        reader.target = target;
        reader.asked_ns = now_ns;
        reader.is_asked = true;
        mutex_wake(reader.mutex);
    }
    mutex_unlock(reader.mutex);
}

void nvml_add_readings(int64_t now_ns, struct frame *readings)
{
    if (!is_running())
        return;
    mutex_lock(reader.mutex);
    if (now_ns - reader.readings_ns < FRESH_FOR_NS) {
        for (enum value_kind kind = VALUE_FIRST_SENSOR; kind < VALUE_COUNT; kind++)
            frame_set(readings, kind, frame_value(&reader.readings, kind));
        readings->flags |= reader.readings.flags;
    }
    mutex_unlock(reader.mutex);
}

/* False while the thread has yet to end. */
static bool ask_to_end(void)
{
    mutex_lock(reader.mutex);
    reader.must_end = true;
    mutex_wake(reader.mutex);

    const bool has_ended = reader.has_ended;
    mutex_unlock(reader.mutex);
    return has_ended;
}

void nvml_finish(void)
{
    const int64_t deadline_ns = clock_now_ns() + FINISH_PATIENCE_NS;

    if (!is_running())
        return;
    nvml_follow(NVML_NO_TARGET, 0);
    while (!ask_to_end()) {
        if (clock_now_ns() >= deadline_ns) {
            reader.is_given_up = true;
            library_skip_exit_code();
            return;
        }
        clock_sleep(5 * NS_PER_MS);
    }
    thread_join(reader.thread);
    reader.thread = NULL;
}
