/*
 * The terminal with curses. Pictures are sent no faster than it shows them, and without ever
 * blocking, so a terminal that stops reading makes it skip redraws; frames are still counted.
 */
#define NCURSES_WIDECHAR 1
#include "tui/terminal.h"

#include <curses.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "os/clock.h"
#include "os/file.h"
#include "os/giving_way.h"
#include "os/system.h"
#include "os/tty.h"

#define KEY_ANSWER (KEY_MAX + 500)
#define KEY_MOUSE_REPORT (KEY_MAX + 501)
#define ESCAPE_WAIT_MS 25
#define QUESTION "\033[5n"
#define ANSWER "\033[0n"
#define UNANSWERED_MAX 2
#define QUESTIONS_TO_A_MUTE_MAX 30
#define ANSWER_LOST_NS (10 * NS_PER_S)
#define QUICK_ANSWER_NS (10 * NS_PER_MS)
#define PICTURES_AFTER_QUICK_ANSWER 4
#define RELEASE_WAIT_NS NS_PER_S
#define FIRST_ANSWER_WAIT_NS (150 * NS_PER_MS)

struct terminal {
    struct terminal_hooks hooks;
    struct tty *tty;
    char rescue[TTY_RESCUE_SIZE]; /* what puts the screen right when there is no time for curses */
    FILE *in, *out;
    SCREEN *screen;
    WINDOW *key_pad; /* reading keys from stdscr would refresh it */
    attr_t attributes[STYLE_COUNT];
    short pairs[STYLE_COUNT];
    struct canvas next, shown;
    struct mouse_reader mouse_reader;
    bool has_mouse, ignores_mouse;
    /* Pictures ask for a status report. The answers show how far behind the terminal is. */
    int unanswered;
    int free_pictures; /* that need not ask, after a quick answer */
    bool has_answered;
    int64_t heard_ns;
};

bool terminal_can_draw(void)
{
    const char *name = system_variable("TERM");

    return file_is_terminal(STANDARD_OUTPUT) && name[0] != '\0' && strcmp(name, "dumb") != 0;
}

enum glyphs terminal_text_glyphs(void)
{
    return tty_locale_is_utf8() ? GLYPHS_BRAILLE : GLYPHS_ASCII;
}

bool terminal_text_may_be_bold(void)
{
    return terminal_can_draw() && styles_may_have_colour();
}

static enum glyphs choose_glyphs(enum glyphs asked)
{
    /* Whoever asks for more than ASCII knows the terminal better than the locale does. */
    if (asked < GLYPHS_ASCII && !tty_locale_is_utf8())
        setlocale(LC_CTYPE, "C.UTF-8");
    if (!tty_locale_is_utf8())
        return GLYPHS_ASCII;
    if (asked != GLYPHS_AUTOMATIC)
        return asked;
    return span_starts_with(span_of(system_variable("TERM")), "linux") ? GLYPHS_BLOCKS
                                                                       : GLYPHS_BRAILLE;
}

static void set_up_output(const struct terminal *terminal)
{
    char *palette_reset = tigetstr("oc");

    /* Curses sends this on each return to the screen, and the user's own colours would be gone. */
    if (palette_reset != NULL)
        palette_reset[0] = '\0';
    /* Until it has left the screen once, it makes a system call for each move of the cursor. */
    endwin();
    tty_drop_spool(terminal->tty);
    doupdate();
}

static void set_up_styles(struct terminal *terminal)
{
    const bool has_colour = styles_may_have_colour() && has_colors() && start_color() == OK &&
                            use_default_colors() == OK;
    /* On a direct-colour terminal the numbers past 7 are shades of blue. */
    const bool has_256 = has_colour && COLORS == 256;

    for (int style = 0; style < STYLE_COUNT; style++) {
        const struct style_info *info = &style_info[style];
        const short colour = (short)(has_256 ? info->of_256 : (int)info->of_8);

        terminal->attributes[style] = (info->is_bold ? A_BOLD : 0) |
                                      (info->is_reversed ? A_REVERSE : 0) |
                                      (info->is_dim && !has_256 ? A_DIM : 0);
        if (has_colour && colour != OWN_COLOUR &&
            init_pair((short)(style + 1), colour, OWN_COLOUR) == OK)
            terminal->pairs[style] = (short)(style + 1);
    }
}

static void set_up_keys(struct terminal *terminal)
{
    /* Multiplexers and SSH clients often send other forms than the terminal's description has. */
    static const struct {
        const char *sequence;
        int key;
    } forms[] = {
        {ANSWER, KEY_ANSWER},  {MOUSE_REPORT_START, KEY_MOUSE_REPORT},
        {"\033[A", KEY_UP},    {"\033[B", KEY_DOWN},
        {"\033[C", KEY_RIGHT}, {"\033[D", KEY_LEFT},
        {"\033[H", KEY_HOME},  {"\033[F", KEY_END},
        {"\033OH", KEY_HOME},  {"\033OF", KEY_END},
        {"\033[1~", KEY_HOME}, {"\033[4~", KEY_END},
    };

    terminal->key_pad = newpad(1, 1);
    cbreak();
    noecho();
    typeahead(-1);
    meta(terminal->key_pad, TRUE); /* or typed text loses the eighth bit of each byte */
    keypad(terminal->key_pad, TRUE);
    nodelay(terminal->key_pad, TRUE);
    set_escdelay(ESCAPE_WAIT_MS);
    /* Curses reports a drag only with some descriptions of terminals, so it is not asked to. */
    define_key(MOUSE_REPORT_START, 0);
    terminal->has_mouse = tigetstr("kmous") != NULL;
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        define_key(forms[i].sequence, forms[i].key);
}

static void set_up_rescue(struct terminal *terminal)
{
    static const char *const capabilities[] = {"sgr0", "cnorm", "rmkx", "rmcup"};

    /* CAN ends any sequence that was cut short. */
    text_format(terminal->rescue, sizeof terminal->rescue, "\030%s",
                terminal->has_mouse ? MOUSE_OFF : "");
    for (size_t i = 0; i < COUNT_OF(capabilities); i++) {
        const char *sequence = tigetstr(capabilities[i]);

        if (sequence != NULL)
            text_append(terminal->rescue, sizeof terminal->rescue, "%.*s",
                        (int)strcspn(sequence, "$"), sequence);
    }
}

static void free_terminal(struct terminal *terminal)
{
    if (terminal->in != NULL)
        fclose(terminal->in);
    if (terminal->out != NULL)
        fclose(terminal->out);
    tty_close(terminal->tty);
    canvas_free(&terminal->next);
    canvas_free(&terminal->shown);
    free(terminal);
}

static void ask_for_mouse(const struct terminal *terminal, bool is_on)
{
    if (terminal->has_mouse) {
        fputs(is_on ? MOUSE_ON : MOUSE_OFF, terminal->out);
        fflush(terminal->out);
    }
}

/* Set the terminal to give keys at once. It is set back even if the program crashes. */
static void enter(struct terminal *terminal)
{
    tty_make_raw(terminal->tty, terminal->rescue);
    terminal->unanswered = 0;
}

/* An answer that came after the program had gone would be typed into the shell. */
static void swallow_answers(struct terminal *terminal)
{
    const int64_t deadline_ns =
        clock_now_ns() + (terminal->has_answered ? 2 * RELEASE_WAIT_NS : FIRST_ANSWER_WAIT_NS);
    char byte = 0;

    while (terminal->unanswered > 0 && tty_read_byte(terminal->tty, deadline_ns, &byte))
        terminal->unanswered -= byte == 'n';
}

/* Send what is spooled, waiting only briefly, and set the terminal back. False if it is stalled. */
static bool leave(struct terminal *terminal)
{
    ask_for_mouse(terminal, false);
    endwin();
    fflush(terminal->out);
    tty_queue_spool(terminal->tty);
    bool is_flowing = tty_drain(terminal->tty, clock_now_ns() + RELEASE_WAIT_NS);

    if (is_flowing) {
        swallow_answers(terminal);
    } else {
        /* Make room by dropping the pictures that the system still holds. */
        tty_discard(terminal->tty);
        tty_queue(terminal->tty, terminal->rescue);
        is_flowing = tty_drain(terminal->tty, 0);
    }
    tty_restore(terminal->tty);
    return is_flowing && !tty_has_hung_up(terminal->tty);
}

/* Whether another picture would arrive soon enough to be worth drawing. */
static bool is_ready(struct terminal *terminal)
{
    if (terminal->has_answered && terminal->unanswered >= UNANSWERED_MAX &&
        clock_now_ns() - terminal->heard_ns > ANSWER_LOST_NS)
        terminal->unanswered--;
    return tty_is_idle(terminal->tty) &&
           (!terminal->has_answered || terminal->unanswered < UNANSWERED_MAX);
}

/* Send what curses has spooled. */
static void send_picture(struct terminal *terminal)
{
    tty_queue_spool(terminal->tty);
    if (terminal->free_pictures > 0) {
        terminal->free_pictures--;
    } else if (terminal->unanswered < QUESTIONS_TO_A_MUTE_MAX) {
        tty_queue(terminal->tty, QUESTION);
        terminal->unanswered++;
    }
    terminal->heard_ns = clock_now_ns();
    tty_send(terminal->tty);
}

static void note_answer(struct terminal *terminal)
{
    terminal->has_answered = true;
    terminal->unanswered = MAX(terminal->unanswered - 1, 0);
    /* Each answer costs a wake-up, and a terminal that keeps up need not be asked so often. */
    if (terminal->unanswered == 0 && clock_now_ns() - terminal->heard_ns < QUICK_ANSWER_NS)
        terminal->free_pictures = PICTURES_AFTER_QUICK_ANSWER;
    terminal->heard_ns = clock_now_ns();
}

static int named_key(int key)
{
    static const int named[][2] = {
        {KEY_UP, INPUT_UP},         {KEY_DOWN, INPUT_DOWN},
        {KEY_LEFT, INPUT_LEFT},     {KEY_RIGHT, INPUT_RIGHT},
        {KEY_PPAGE, INPUT_PAGE_UP}, {KEY_NPAGE, INPUT_PAGE_DOWN},
        {KEY_HOME, INPUT_HOME},     {KEY_END, INPUT_END},
        {KEY_ENTER, INPUT_ENTER},   {KEY_BACKSPACE, INPUT_BACKSPACE},
    };

    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (named[i][0] == key)
            return named[i][1];
    return key <= UINT8_MAX ? key_of_byte(key) : INPUT_NONE;
}

static void read_input(struct terminal *terminal)
{
    const struct terminal_hooks *hooks = &terminal->hooks;

    for (int key; (key = wgetch(terminal->key_pad)) != ERR;) {
        if (key == KEY_ANSWER) {
            note_answer(terminal);
        } else if (key == KEY_MOUSE_REPORT) {
            terminal->mouse_reader = (struct mouse_reader){.is_reading = true};
        } else if (terminal->mouse_reader.is_reading) {
            const struct mouse mouse = mouse_read(&terminal->mouse_reader, key);

            if (mouse.kind != MOUSE_NONE)
                hooks->mouse(hooks->context, mouse);
        } else if (named_key(key) != INPUT_NONE) {
            hooks->key(hooks->context, named_key(key));
        }
    }
}

static void on_event(void *context, enum tty_event event)
{
    struct terminal *terminal = context;
    const struct terminal_hooks *hooks = &terminal->hooks;

    switch (event) {
    case TTY_INPUT:
        read_input(terminal);
        hooks->input_read(hooks->context);
        return;
    case TTY_HUNG_UP:
        hooks->hung_up(hooks->context);
        return;
    case TTY_SUSPEND_ASKED:
        leave(terminal);
        tty_suspend();
        enter(terminal);
        break;
    case TTY_CONTINUED:
        enter(terminal);
        break;
    case TTY_RESIZED:
        break;
    }
    terminal_forget(terminal);
    hooks->picture_lost(hooks->context);
}

struct terminal *terminal_open(struct event_base *base, enum glyphs glyphs,
                               struct terminal_hooks hooks, struct error *error)
{
    /* Over SSH, the far machine often has no description of a new terminal. */
    const char *const names[] = {system_variable("TERM"), "xterm-256color", "vt100"};
    struct terminal *terminal = memory_new(1, sizeof *terminal);

    terminal->hooks = hooks;
    /* This comes before newterm, which sets its own handlers for signals that have none. */
    terminal->tty = tty_open(base, on_event, terminal, error);
    if (terminal->tty == NULL) {
        free(terminal);
        return NULL;
    }
    terminal->next.glyphs = choose_glyphs(glyphs);
    terminal->next.has_unicode = tty_locale_is_utf8();
    terminal->in = tty_open_input(terminal->tty);
    terminal->out = tty_open_spool(terminal->tty);
    for (size_t i = 0; i < COUNT_OF(names) && terminal->screen == NULL && terminal->in != NULL &&
                       terminal->out != NULL;
         i++)
        terminal->screen = newterm(names[i], terminal->out, terminal->in);
    if (terminal->screen == NULL) {
        error_set(
            error,
            "this machine has no description of the terminal; install ncurses-base, or use --json");
        free_terminal(terminal);
        return NULL;
    }
    set_up_output(terminal);
    set_up_styles(terminal);
    set_up_keys(terminal);
    set_up_rescue(terminal);
    curs_set(0);
    leaveok(stdscr, TRUE);
    enter(terminal);
    return terminal;
}

bool terminal_close(struct terminal *terminal)
{
    const bool is_usable = leave(terminal);

    delwin(terminal->key_pad);
    delscreen(terminal->screen);
    free_terminal(terminal);
    return is_usable;
}

struct canvas *terminal_begin(struct terminal *terminal)
{
    if (!is_ready(terminal))
        return NULL;

    const struct tty_size size = tty_measure(terminal->tty);
    canvas_reset(&terminal->next, size.columns > 0 ? size.columns : COLS,
                 size.rows > 0 ? size.rows : LINES);
    return &terminal->next;
}

void terminal_ring(struct terminal *terminal)
{
    if (!is_ready(terminal))
        return;
    tty_queue(terminal->tty, "\a");
    tty_send(terminal->tty);
}

void terminal_toggle_mouse(struct terminal *terminal)
{
    terminal->ignores_mouse = !terminal->ignores_mouse;
    terminal_forget(terminal);
}

void terminal_forget(struct terminal *terminal)
{
    terminal->shown.columns = 0;
}

void terminal_show(struct terminal *terminal)
{
    const struct canvas *next = &terminal->next;
    bool has_changed = canvas_match_size(&terminal->shown, next);

    if (has_changed) {
        ask_for_mouse(terminal, !terminal->ignores_mouse);
        resize_term(next->rows, next->columns);
        erase();
        clearok(curscr, TRUE);
    }
    for (int i = 0; (i = canvas_next_change(&terminal->shown, next, i)) >= 0; i++) {
        const struct cell cell = next->cells[i];
        cchar_t wide;

        setcchar(&wide, (const wchar_t[]){(wchar_t)cell.character, 0},
                 terminal->attributes[cell.style], terminal->pairs[cell.style], NULL);
        mvadd_wch(i / next->columns, i % next->columns, &wide);
        has_changed = true;
    }
    if (has_changed) {
        give_way();
        refresh();
        give_way();
        send_picture(terminal);
    }
}
