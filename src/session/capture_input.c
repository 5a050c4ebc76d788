#include "session/capture_input.h"

#include <stdlib.h>

#include "os/trace.h"
#include "session/console.h"

struct capture_input {
    struct capture_plan plan;
    struct input folder;
    const struct input_wiring *wiring;
    struct capture *capture;
    int64_t front_pid;
    bool is_copying, has_stopped, has_failed, is_doubtful;
    struct error failure, doubt;
};

static bool open_input(void *self, const struct input_wiring *wiring, struct error *error)
{
    struct capture_input *input = self;

    input->wiring = wiring;
    if (!input->folder.hooks->open(input->folder.self, wiring, error))
        return false;
    input->capture = capture_start(input->plan.install, input->plan.folder, error);
    return input->capture != NULL;
}

static void tick(void *self, int64_t now_ns)
{
    struct capture_input *input = self;

    if (!input->is_copying) {
        if (input->plan.notes != NULL)
            metadata_send(input->plan.notes, &input->wiring->sink);
        capture_copy(input->capture, input->plan.game);
        input->is_copying = true;
    }
    input->has_failed = !capture_is_well(input->capture, &input->failure);

    const int64_t front_pid = trace_front_process();
    if (front_pid != input->front_pid)
        sink_event(&input->wiring->sink,
                   (struct log_event){.kind = EVENT_FRONT, .count = (uint64_t)front_pid});
    input->front_pid = front_pid;
    input->folder.hooks->tick(input->folder.self, now_ns);
}

static void look_everywhere(void *self)
{
    const struct capture_input *input = self;

    input->folder.hooks->look_everywhere(input->folder.self);
}

static void act(void *self, enum action action, struct display_options display)
{
    const struct capture_input *input = self;

    input->folder.hooks->act(input->folder.self, action, display);
}

static struct input_state state(const void *self)
{
    const struct capture_input *input = self;
    struct input_state now = input->folder.hooks->state(input->folder.self);

    now.waiting = "PresentMon is running. Start a game, and its frames are shown here.";
    if (input->has_failed)
        now.failure = &input->failure;
    now.doubt = input->is_doubtful ? input->doubt.message : NULL;
    return now;
}

static void stop(struct capture_input *input)
{
    input->is_doubtful = !capture_stop(input->capture, &input->doubt) && !input->has_failed;
    input->has_stopped = true;
}

static void finish(void *self)
{
    struct capture_input *input = self;

    stop(input);
    input->folder.hooks->finish(input->folder.self);
}

static void close_input(void *self, bool can_print)
{
    struct capture_input *input = self;

    if (input->capture != NULL) {
        if (!input->has_stopped)
            stop(input);
        capture_free(input->capture);
    }
    if (input->is_doubtful && can_print)
        complain("%s", input->doubt.message);
    input->folder.hooks->close(input->folder.self, can_print);
    free(input);
}

struct input input_of_capture(struct capture_plan plan)
{
    static const struct input_hooks hooks = {.open = open_input,
                                             .tick = tick,
                                             .look_everywhere = look_everywhere,
                                             .act = act,
                                             .state = state,
                                             .finish = finish,
                                             .close = close_input};
    struct capture_input *input = memory_new(1, sizeof *input);

    input->plan = plan;
    input->folder = input_of_launch_folder(plan.folder);
    return (struct input){&hooks, input, plan.folder};
}
