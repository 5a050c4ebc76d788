/* The terminal on Windows: escape sequences where the console obeys them, and cells elsewhere. */
#include "tui/terminal.h"

#include <stdlib.h>

#include "os/conhost.h"
#include "os/events.h"
#include "os/file.h"
#include "os/system.h"
#include "tui/escapes.h"

#define POLL_EVERY_NS (30 * NS_PER_MS) /* the event loop cannot wait on a console */

struct terminal {
    struct terminal_hooks hooks;
    struct event *timer;
    struct conhost_size size;
    struct canvas next, shown;
    struct write_queue queue;
    bool uses_escapes, ignores_mouse, has_hung_up;
};

static bool is_asked_for(const char *way)
{
    return span_equals_ignoring_case(span_of(system_variable("FRAMETAIL_CONSOLE")), way);
}

static bool takes_escapes(void)
{
    return !is_asked_for("cells") && (conhost_turn_escapes_on() || is_asked_for("escapes"));
}

bool terminal_can_draw(void)
{
    return file_is_terminal(STANDARD_OUTPUT) || is_asked_for("escapes");
}

/* A terminal program finds a font that has braille. The classic console does not. */
enum glyphs terminal_text_glyphs(void)
{
    return conhost_is_in_terminal() ? GLYPHS_BRAILLE : GLYPHS_BLOCKS;
}

bool terminal_text_may_be_bold(void)
{
    return terminal_can_draw() && styles_may_have_colour() && takes_escapes();
}

static void pass_on_character(const struct terminal_hooks *hooks, uint32_t character)
{
    char bytes[4];
    const size_t length = text_encode(bytes, character);

    for (size_t i = 0; i < length; i++)
        hooks->key(hooks->context, key_of_byte((unsigned char)bytes[i]));
}

static void pass_on(const struct terminal_hooks *hooks, struct conhost_input input)
{
    static const struct {
        enum key key;
        enum mouse_kind mouse;
    } meanings[CONHOST_RESIZED] = {
        [CONHOST_UP] = {.key = INPUT_UP},
        [CONHOST_DOWN] = {.key = INPUT_DOWN},
        [CONHOST_LEFT] = {.key = INPUT_LEFT},
        [CONHOST_RIGHT] = {.key = INPUT_RIGHT},
        [CONHOST_PAGE_UP] = {.key = INPUT_PAGE_UP},
        [CONHOST_PAGE_DOWN] = {.key = INPUT_PAGE_DOWN},
        [CONHOST_HOME] = {.key = INPUT_HOME},
        [CONHOST_END] = {.key = INPUT_END},
        [CONHOST_PRESS] = {.mouse = MOUSE_PRESS},
        [CONHOST_DRAG] = {.mouse = MOUSE_DRAG},
        [CONHOST_RELEASE] = {.mouse = MOUSE_RELEASE},
        [CONHOST_WHEEL_UP] = {.mouse = MOUSE_WHEEL_UP},
        [CONHOST_WHEEL_DOWN] = {.mouse = MOUSE_WHEEL_DOWN},
    };

    if (input.kind == CONHOST_CHARACTER)
        pass_on_character(hooks, input.character);
    else if (meanings[input.kind].key != INPUT_NONE)
        hooks->key(hooks->context, (int)meanings[input.kind].key);
    else
        hooks->mouse(hooks->context, (struct mouse){meanings[input.kind].mouse, input.x, input.y});
}

static void send_queue(struct terminal *terminal)
{
    terminal->has_hung_up |= !write_queue_flush(&terminal->queue, STANDARD_OUTPUT);
}

/* A classic console's window can change its size without any event. */
static void on_timer(evutil_socket_t unused, short what, void *context)
{
    struct terminal *terminal = context;
    const struct terminal_hooks *hooks = &terminal->hooks;
    const struct conhost_size size = conhost_measure();
    bool is_lost = size.columns != terminal->size.columns || size.rows != terminal->size.rows;

    (void)unused, (void)what;
    terminal->size = size;
    send_queue(terminal);
    for (struct conhost_input input; conhost_next_input(&input);) {
        if (input.kind == CONHOST_RESIZED)
            is_lost = true;
        else
            pass_on(hooks, input);
    }
    if (terminal->has_hung_up) {
        hooks->hung_up(hooks->context);
    } else if (is_lost) {
        terminal_forget(terminal);
        hooks->picture_lost(hooks->context);
    }
    hooks->input_read(hooks->context);
    events_set_timer(terminal->timer, POLL_EVERY_NS);
}

struct terminal *terminal_open(struct event_base *base, enum glyphs glyphs,
                               struct terminal_hooks hooks, struct error *error)
{
    const bool uses_escapes = takes_escapes();

    if (!conhost_open(uses_escapes ? ESCAPES_LEAVE : NULL, error))
        return NULL;

    struct terminal *terminal = memory_new(1, sizeof *terminal);
    *terminal = (struct terminal){
        .hooks = hooks,
        .timer = evtimer_new(base, on_timer, terminal),
        .size = conhost_measure(),
        .next = {.glyphs = glyphs == GLYPHS_AUTOMATIC ? terminal_text_glyphs() : glyphs,
                 .has_unicode = true},
        .uses_escapes = uses_escapes};
    if (uses_escapes)
        write_queue_add(&terminal->queue, span_of(ESCAPES_ENTER));
    send_queue(terminal);
    events_set_timer(terminal->timer, POLL_EVERY_NS);
    return terminal;
}

bool terminal_close(struct terminal *terminal)
{
    if (terminal->uses_escapes)
        write_queue_add(&terminal->queue, span_of(ESCAPES_LEAVE));

    const bool is_usable = write_queue_drain(&terminal->queue, STANDARD_OUTPUT) &&
                           write_queue_bytes(&terminal->queue) == 0;
    conhost_close();
    write_queue_discard(&terminal->queue);
    event_free(terminal->timer);
    canvas_free(&terminal->next);
    canvas_free(&terminal->shown);
    free(terminal);
    return is_usable;
}

struct canvas *terminal_begin(struct terminal *terminal)
{
    send_queue(terminal);
    if (write_queue_bytes(&terminal->queue) > 0)
        return NULL;
    canvas_reset(&terminal->next, terminal->size.columns, terminal->size.rows);
    return &terminal->next;
}

static void show_cells(const struct canvas *canvas)
{
    const size_t count = (size_t)canvas->columns * (size_t)canvas->rows;
    struct conhost_cell *cells = memory_new(count, sizeof *cells);
    const bool has_colour = styles_may_have_colour();

    for (size_t i = 0; i < count; i++) {
        const struct style_info *info = &style_info[canvas->cells[i].style];

        cells[i] = (struct conhost_cell){.character = canvas->cells[i].character,
                                         .colour = has_colour ? info->of_8 : OWN_COLOUR,
                                         .is_bright = info->is_bold,
                                         .is_dim = info->is_dim,
                                         .is_reversed = info->is_reversed};
    }
    conhost_put_cells(cells, (struct conhost_size){canvas->columns, canvas->rows});
    free(cells);
}

void terminal_show(struct terminal *terminal)
{
    if (terminal->uses_escapes)
        escapes_add_changes(&terminal->queue, &terminal->shown, &terminal->next,
                            styles_may_have_colour());
    else
        show_cells(&terminal->next);
    send_queue(terminal);
}

void terminal_ring(struct terminal *terminal)
{
    if (write_queue_bytes(&terminal->queue) > 0)
        return;
    write_queue_add(&terminal->queue, span_of("\a"));
    send_queue(terminal);
}

void terminal_toggle_mouse(struct terminal *terminal)
{
    terminal->ignores_mouse = !terminal->ignores_mouse;
    conhost_take_mouse(!terminal->ignores_mouse);
}

void terminal_forget(struct terminal *terminal)
{
    terminal->shown.columns = 0;
}
