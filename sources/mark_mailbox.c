#include "sources/mark_mailbox.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "core/section/section.h"
#include "os/clock.h"
#include "os/directory.h"
#include "os/process.h"
#include "os/trace.h"
#include "sources/journal.h"
#include "sources/loader.h"
#include "sources/usual_folders.h"

#define MAILBOX_NAME "marks"
#define RENEWED_FROM_BYTES (32 << 10)
#define READ_MOST_BYTES (1 << 20)
#define LINE_SIZE (64 + NAME_SIZE + SECTION_NAME_SIZE)
#define PATIENCE_NS (3 * NS_PER_S)
#define LOOK_EVERY_NS (10 * NS_PER_MS)
/* A process that was suspended for longer than this would put the mark in the wrong place. */
#define REQUEST_HOLDS_NS (10 * NS_PER_S)
#define REQUESTS_MAX 64

/* Each line is one of these words, the request's time by clock_now_ns, and what the comment says.
 */
#define ASKED "asked"         /* the name */
#define MADE "made"           /* a key of the launch or 0, and the game */
#define WITHDRAWN "withdrawn" /* nothing */

struct request {
    int64_t asked_ns;
    char name[SECTION_NAME_SIZE];
    bool is_settled; /* it has been passed on, or never will be */
    bool may_repeat; /* it was made here, and a sender on this machine may relay it too */
};

/* A mailbox that is open for a request. */
struct outbox {
    char path[PATH_SIZE];
    int fd;
};

struct mark_inbox {
    char path[PATH_SIZE];
    int64_t read_bytes;
    struct journal_keeper *keeper;
    struct sink sink;
    struct request requests[REQUESTS_MAX]; /* oldest first */
    size_t count;
};

static bool add_line(int fd, const char *word, int64_t asked_ns, const char *rest)
{
    char line[LINE_SIZE];

    text_format(line, sizeof line, "%s,%" PRId64 ",%s\n", word, asked_ns, rest);
    return file_write(fd, line, strlen(line));
}

/* What follows the start of the first such line, or NULL. The text may be NULL. */
static const char *find_line(const char *text, const char *word, int64_t asked_ns, const char *rest)
{
    char start[LINE_SIZE];

    text_format(start, sizeof start, "\n%s,%" PRId64 ",%s", word, asked_ns, rest);

    const char *line = text != NULL ? strstr(text, start) : NULL;
    return line != NULL ? line + strlen(start) : NULL;
}

static bool is_made(const char *path, int64_t asked_ns, char game[NAME_SIZE])
{
    char *text = file_read_start(path, READ_MOST_BYTES);
    const char *launch = find_line(text, MADE, asked_ns, "");
    const char *comma = launch != NULL ? strchr(launch, ',') : NULL;

    if (comma != NULL)
        text_clean(game, NAME_SIZE, (struct span){comma + 1, strcspn(comma + 1, "\n")});
    free(text);
    return comma != NULL;
}

/* A process that was suspended with a lock is not waited for without end. */
static bool await_answer(const struct outbox *boxes, size_t count, int64_t asked_ns,
                         char game[NAME_SIZE])
{
    for (bool is_last = false; !is_last;) {
        clock_sleep(LOOK_EVERY_NS);

        const int64_t waited_ns = clock_now_ns() - asked_ns;
        is_last = waited_ns >= PATIENCE_NS;
        for (size_t i = 0; i < count && is_last; i++)
            is_last = file_try_lock(boxes[i].fd) || waited_ns >= REQUEST_HOLDS_NS;
        for (size_t i = 0; i < count; i++)
            if (is_made(boxes[i].path, asked_ns, game))
                return true;
    }
    for (size_t i = 0; i < count; i++)
        add_line(boxes[i].fd, WITHDRAWN, asked_ns, "");
    return false;
}

static bool cannot_write(const struct outbox *box, struct error *error)
{
    return error_set(error, "%s: cannot be written: %s", box->path, strerror(errno));
}

/* Any program in a sandbox can put a link in its mailbox's place, so none is followed. */
static bool open_outbox(struct outbox *box, const char *state_folder, struct error *error)
{
    struct file_status status;

    text_join_path(box->path, sizeof box->path, state_folder, MAILBOX_NAME);

    const bool exists = file_status_of_entry(box->path, &status);
    if (exists && status.kind != FILE_REGULAR)
        return error_set(error, "%s: not a plain file, so no mark can be passed through it",
                         box->path);
    if (exists && status.size_bytes >= RENEWED_FROM_BYTES)
        file_remove(box->path);
    box->fd = file_open_to_append(box->path);
    return box->fd >= 0 || cannot_write(box, error);
}

bool mark_mailbox_ask(const char *state_folder, const char *name, char game[NAME_SIZE],
                      struct error *error)
{
    const int64_t asked_ns = clock_now_ns();
    struct outbox boxes[STEAM_KIND_COUNT];
    struct strings folders = {0};
    size_t count = 0;
    bool is_asked = false;

    error_set(error, "nothing was marked: no game is being logged. Start one with \"frametail "
                     "run -- GAME\", or watch its log with \"frametail\"");
    strings_add(&folders, state_folder);
    usual_sandbox_folders(SANDBOX_STATE_FOLDER, &folders);
    ASSERT(folders.count <= COUNT_OF(boxes));
    /* All are made before any is asked, since a reader of the first may answer in another. */
    for (size_t i = 0; i < folders.count; i++)
        if (file_is(folders.items[i], FILE_FOLDER) &&
            open_outbox(&boxes[count], folders.items[i], error))
            count++;
    strings_free(&folders);
    /* The empty line ends one that a full disk has cut short. */
    for (size_t i = 0; i < count; i++)
        is_asked |=
            add_line(boxes[i].fd, "\n" ASKED, asked_ns, name) || cannot_write(&boxes[i], error);

    const bool is_answered = is_asked && await_answer(boxes, count, asked_ns, game);
    for (size_t i = 0; i < count; i++)
        file_close(boxes[i].fd);
    return is_answered;
}

static int64_t size_of(const char *path)
{
    struct file_status status;

    return file_status_of(path, &status) && status.kind == FILE_REGULAR
               ? MIN(status.size_bytes, READ_MOST_BYTES)
               : 0;
}

struct mark_inbox *mark_inbox_open(const char *state_folder, struct journal_keeper *keeper,
                                   struct sink sink)
{
    struct mark_inbox *inbox = memory_new(1, sizeof *inbox);

    text_join_path(inbox->path, sizeof inbox->path, state_folder, MAILBOX_NAME);
    inbox->read_bytes = size_of(inbox->path);
    inbox->keeper = keeper;
    inbox->sink = sink;
    return inbox;
}

static void forget_oldest(struct mark_inbox *inbox)
{
    memmove(inbox->requests, inbox->requests + 1, --inbox->count * sizeof *inbox->requests);
}

static void take_line(struct mark_inbox *inbox, struct span line)
{
    char *rest = NULL;

    if (!span_starts_with(line, ASKED ",") || !is_digit(line.text[strlen(ASKED ",")]))
        return;

    struct request request = {.asked_ns = strtoll(line.text + strlen(ASKED ","), &rest, 10)};
    if (*rest != ',' || clock_now_ns() - request.asked_ns > REQUEST_HOLDS_NS)
        return;
    text_clean(request.name, sizeof request.name, span_after(line, (size_t)(rest + 1 - line.text)));
    if (inbox->count == REQUESTS_MAX)
        forget_oldest(inbox);
    inbox->requests[inbox->count++] = request;
}

void mark_inbox_read(struct mark_inbox *inbox)
{
    if (inbox == NULL)
        return;
    while (inbox->count > 0 && clock_now_ns() - inbox->requests[0].asked_ns > REQUEST_HOLDS_NS)
        forget_oldest(inbox);

    const int64_t size_bytes = size_of(inbox->path);
    if (size_bytes == inbox->read_bytes)
        return;

    char *text = size_bytes > 0 ? file_read_start(inbox->path, READ_MOST_BYTES) : NULL;
    if (size_bytes < inbox->read_bytes ||
        (text != NULL && (int64_t)strlen(text) < inbox->read_bytes))
        inbox->read_bytes = 0;
    if (text == NULL)
        return;
    for (const char *line = text + inbox->read_bytes, *end; (end = strchr(line, '\n')) != NULL;
         line = end + 1) {
        take_line(inbox, (struct span){line, (size_t)(end - line)});
        inbox->read_bytes = end + 1 - text;
    }
    free(text);
}

/* A launch that traces the whole desktop outlasts its games. */
static bool has_left_trace(struct followed_game game)
{
    return system_has_event_tracing() && game.silent_ns >= STALE_AFTER_NS &&
           !process_is_alive(game.id->pid);
}

/* Many games stop drawing while the user is in another window. */
static bool is_running(struct followed_game game, const char *launch)
{
    if (game.id == NULL || game.state == GAME_EXITED)
        return false;
    if (game.state != GAME_UNKNOWN)
        return true;
    if (launch != NULL && directory_is_in_use(launch))
        return journal_is_open(launch) && !has_left_trace(game);
    return game.silent_ns < STALE_AFTER_NS;
}

/* The same by whatever path the launch was found. */
static uint64_t key_of(const char *launch)
{
    struct file_status status = {0};

    file_status_of(launch, &status);
    return span_hash((struct span){(const char *)&status.id, sizeof status.id}, 0);
}

/* All who follow a launch answer in one mailbox. For a sandbox's launch, that is the sandbox's. */
static void find_answering_mailbox(const struct mark_inbox *inbox, const char *launch,
                                   char path[PATH_SIZE])
{
    struct strings folders = {0};
    char above[PATH_SIZE], mailbox[PATH_SIZE];
    struct file_status status;

    text_format(path, PATH_SIZE, "%s", inbox->path);
    if (launch == NULL)
        return;
    text_join_path(above, sizeof above, launch, "../..");
    usual_sandbox_folders(SANDBOX_STATE_FOLDER, &folders);
    for (size_t i = 0; i < folders.count; i++) {
        text_join_path(mailbox, sizeof mailbox, folders.items[i], MAILBOX_NAME);
        if (path_is_file(folders.items[i], STANDARD_INPUT, above) &&
            file_status_of_entry(mailbox, &status) && status.kind == FILE_REGULAR)
            text_format(path, PATH_SIZE, "%s", mailbox);
    }
    strings_free(&folders);
}

/* `fd` holds the lock, and `text` is all that the mailbox has. */
static void answer(struct mark_inbox *inbox, struct request *request, struct followed_game game,
                   const char *launch, int fd, const char *text)
{
    char rest[LINE_SIZE];

    if (find_line(text, WITHDRAWN, request->asked_ns, "") != NULL || !is_running(game, launch)) {
        request->is_settled = find_line(text, WITHDRAWN, request->asked_ns, "") != NULL ||
                              find_line(text, MADE, request->asked_ns, "") != NULL;
        return;
    }
    text_format(rest, sizeof rest, "%" PRIu64 ",", launch != NULL ? key_of(launch) : 0);

    const struct log_event mark = {
        .kind = EVENT_MARK, .key = request->name, .text = "", .origin = game.id->origin};
    if (launch != NULL && find_line(text, MADE, request->asked_ns, rest) == NULL &&
        !journal_keeper_add_mark(inbox->keeper, &mark))
        return;
    text_append(rest, sizeof rest, "%s", stream_id_name(game.id));
    add_line(fd, MADE, request->asked_ns, rest);
    request->is_settled = request->may_repeat = true;
    sink_event(&inbox->sink, mark);
}

void mark_inbox_answer(struct mark_inbox *inbox, struct followed_game game)
{
    char path[PATH_SIZE];
    size_t first = 0;

    if (inbox == NULL)
        return;
    while (first < inbox->count && inbox->requests[first].is_settled)
        first++;
    if (first == inbox->count)
        return;

    const char *launch =
        game.id != NULL ? journal_keeper_launch_of(inbox->keeper, game.id->origin) : NULL;
    find_answering_mailbox(inbox, launch, path);

    const int fd = file_open_to_append(path);
    char *text = fd >= 0 && file_try_lock(fd) ? file_read_start(path, READ_MOST_BYTES) : NULL;
    for (size_t i = first; text != NULL && i < inbox->count; i++)
        if (!inbox->requests[i].is_settled)
            answer(inbox, &inbox->requests[i], game, launch, fd, text);
    free(text);
    file_close(fd);
}

bool mark_inbox_is_repeat(struct mark_inbox *inbox, const struct log_event *event)
{
    if (inbox == NULL || event->kind != EVENT_MARK)
        return false;
    mark_inbox_read(inbox);
    for (struct request *request = inbox->requests; request < inbox->requests + inbox->count;
         request++) {
        const bool is_repeat = request->may_repeat;

        if ((request->is_settled && !is_repeat) ||
            strcmp(request->name, event->key != NULL ? event->key : "") != 0)
            continue;
        request->is_settled = true;
        request->may_repeat = false;
        return is_repeat;
    }
    return false;
}

void mark_inbox_close(struct mark_inbox *inbox)
{
    free(inbox);
}
