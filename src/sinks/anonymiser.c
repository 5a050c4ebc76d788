#include "sinks/anonymiser.h"

#include <jansson.h>
#include <stdlib.h>

#include "core/run/command_note.h"
#include "core/run/process_name.h"
#include "launch/machine_notes.h"
#include "output/export/privacy.h"
#include "output/format.h"
#include "sources/formats/recording.h"

#define CACHED_STREAMS 64
#define NAMES_LISTED 8
#define KERNEL_NAME_BYTES 15 /* of a process or a thread */

/* What may stand in each kind of text, beside letters, digits and blanks. */
#define SIGNS_OF_NOTE ".,:;()[]+-_@#%&'=*"
#define SIGNS_OF_PRODUCT SIGNS_OF_NOTE "/"
#define SIGNS_OF_SECTION ".,:;()[]+-_#%&'=*!?"
#define SIGNS_OF_PROGRAM ".,()[]<>+-_&'!"
#define SIGNS_OF_THREAD ".:()[]+-_#$"
#define WORD_ENDS " ,;()[]"
#define DIGITS "0123456789"

/* The notes that describe the hardware, the software and the game's settings. */
static const char *const public_notes[] = {"API",
                                           "Base driver",
                                           "Build configuration",
                                           "CPU",
                                           "CPU governor",
                                           COMMAND_NOTE,
                                           "Date",
                                           "Device profile",
                                           "Driver",
                                           "Engine",
                                           EXCERPT_NOTE,
                                           "Game",
                                           "Game mode",
                                           "GPU",
                                           "GPU scheduling",
                                           "Kernel",
                                           LOGGER_NOTE,
                                           "MangoHud",
                                           "Motherboard",
                                           "OS",
                                           "Platform",
                                           "Present mode",
                                           "Preset",
                                           "RAM",
                                           "Resizable BAR",
                                           "Resolution",
                                           "Textures",
                                           "Upscaler",
                                           INSTALLED_GPUS_NOTE};

/* These may have a slash, as in "GNU/Linux" and "RX 5700/5700 XT". */
static const char *const product_notes[] = {"CPU",         "Driver", "GPU", INSTALLED_GPUS_NOTE,
                                            "Motherboard", "OS"};

struct cached_stream {
    bool is_filled, is_kept;
    uint64_t key;
    struct stream_id id; /* as it is passed on */
};

/* The JSON objects serve as hash tables. They keep the order of their keys. */
struct anonymiser {
    const struct replay_buffer *log;
    const struct snapshot *game;
    struct sink out;
    struct privacy privacy;
    json_t *programs, *origins; /* of the kept streams, each with the name that is passed on */
    json_t *begun_origins;      /* that have had a frame passed on */
    json_t *sections, *threads; /* names that are not plain, each with its stand-in */
    json_t *section_faults;     /* for each fault, the set of those names that have it */
    json_t *kept_sections, *left_programs, *disturbers, *unknown_notes; /* sets */
    struct messages private_notes;
    size_t rival_count;
    bool has_renamed_game, has_cut_kernel, has_cut_reason;
    bool follows_picture, latest_was_passed;
    struct cached_stream cache[CACHED_STREAMS];
};

static const char *table_find(const json_t *table, const char *key)
{
    return json_string_value(json_object_get(table, key));
}

static const char *table_set(json_t *table, const char *key, const char *text)
{
    json_object_set_new_nocheck(table, key, json_string_nocheck(text));
    return table_find(table, key);
}

static void set_add(json_t *set, const char *name)
{
    json_object_set_new_nocheck(set, name, json_true());
}

static bool is_plain(char c, const char *signs)
{
    return (unsigned char)c >= 0x80 || is_digit(c) || c == ' ' || is_letter(c) ||
           strchr(signs, c) != NULL;
}

static bool has_only(const char *text, const char *signs)
{
    for (const char *at = text; *at != '\0'; at++)
        if (!is_plain(*at, signs))
            return false;
    return true;
}

/* Whether a slash or an @ joins no names: its word is that sign alone or has only numbers, as "1/2"
 * has, or it is a display mode such as "1440p@120". */
static bool joins_no_names(const char *text, const char *sign)
{
    const char *word = sign;

    while (word > text && strchr(WORD_ENDS, word[-1]) == NULL)
        word--;
    if (*sign == '@')
        return strspn(sign + 1, DIGITS) == strcspn(sign + 1, WORD_ENDS);
    return *sign == '/' && strspn(word, DIGITS "/") == strcspn(word, WORD_ENDS);
}

/* Why a text may not stay, in words that follow "holds"; NULL if it may. */
static const char *find_fault(const struct anonymiser *anonymiser, const char *text,
                              const char *signs)
{
    const enum private_kind kind = privacy_find(&anonymiser->privacy, text, 0).kind;

    if (kind != PRIVATE_NOTHING)
        return private_info[kind].phrase;
    return has_only(text, signs) ? NULL : "more than plain words";
}

/* Whether a word is a program that is not the game, though the log may not know of it. */
static bool names_program(const struct anonymiser *anonymiser, const char *text)
{
    for (size_t length; *text != '\0'; text += length + (text[length] != '\0')) {
        char word[NAME_SIZE];

        length = strcspn(text, " ,:;()[]=*!?'@");
        text_format(word, sizeof word, "%.*s", (int)length, text);
        if (!process_name_is(anonymiser->game->id->process, word) &&
            (process_name_is_background(word) || span_ends_with(span_of(word), ".exe")))
            return true;
    }
    return false;
}

static bool is_stream_kept(const struct anonymiser *anonymiser, const struct stream_id *id)
{
    const struct snapshot *game = anonymiser->game;
    const struct stream *stream = streams_find(&anonymiser->log->whole->streams, id->key);

    /* It has given way to newer ones, and may still have rows in the run. */
    if (stream == NULL)
        return strcmp(id->process, game->id->process) == 0 &&
               (id->pid == game->id->pid || !process_name_is_unknown(id->process));
    for (size_t i = 0; i < game->rival_count; i++)
        if (stream->run_key == game->rivals[i].stream->run_key)
            return true;
    return stream->run_key == game->mark_key;
}

static void learn_program(struct anonymiser *anonymiser, const char *process)
{
    struct span name = span_of(process);

    if (process_name_is_unknown(process))
        return;
    name.length -= span_ends_with(name, ".exe") ? strlen(".exe") : 0;

    char bare[NAME_SIZE];
    text_format(bare, sizeof bare, "%.*s", (int)name.length, name.text);
    /* A launcher or a second process is often called by a part of the game's name. */
    if (span_contains(span_of(anonymiser->game->id->process), bare))
        return;
    privacy_add(&anonymiser->privacy, PRIVATE_PROGRAM, name);
    privacy_add(&anonymiser->privacy, PRIVATE_PROGRAM,
                (struct span){process, MIN(name.length, KERNEL_NAME_BYTES)});
}

static void learn_names(struct anonymiser *anonymiser)
{
    const struct replay_buffer *log = anonymiser->log;

    for (size_t i = 0; i < log->id_count; i++) {
        learn_program(anonymiser, log->ids[i].process);
        privacy_learn_users(&anonymiser->privacy, log->ids[i].process);
    }
    for (size_t i = 0; i < log->event_count; i++) {
        const struct log_event *event = &log->events[i].event;

        if (event->kind == EVENT_CAUSE && event->cause->cause.kind == CAUSE_STARVED)
            learn_program(anonymiser, event->cause->cause.name);
        if (event->kind == EVENT_LOAD)
            learn_program(anonymiser, event->load->other.name);
        privacy_learn_users(&anonymiser->privacy, event->key != NULL ? event->key : "");
        privacy_learn_users(&anonymiser->privacy, event->text != NULL ? event->text : "");
    }
}

static void name_program(struct anonymiser *anonymiser, const char *process)
{
    if (table_find(anonymiser->programs, process) != NULL)
        return;
    if (process_name_is_unknown(process)) {
        table_set(anonymiser->programs, process, process);
    } else if (strcmp(process, anonymiser->game->id->process) != 0) {
        table_set(anonymiser->programs, process,
                  format_short("other program %zu", ++anonymiser->rival_count).text);
    } else {
        anonymiser->has_renamed_game = find_fault(anonymiser, process, SIGNS_OF_PROGRAM) != NULL;
        table_set(anonymiser->programs, process, anonymiser->has_renamed_game ? "game" : process);
    }
}

static void name_streams(struct anonymiser *anonymiser)
{
    for (size_t i = 0; i < anonymiser->log->id_count; i++) {
        const struct stream_id *id = &anonymiser->log->ids[i];

        if (!is_stream_kept(anonymiser, id)) {
            set_add(anonymiser->left_programs, stream_id_name(id));
            continue;
        }
        name_program(anonymiser, id->process);
        if (id->origin[0] == '\0')
            table_set(anonymiser->origins, "", "");
        else if (table_find(anonymiser->origins, id->origin) == NULL)
            table_set(anonymiser->origins, id->origin,
                      format_short("log %zu", json_object_size(anonymiser->origins) + 1).text);
    }
}

struct anonymiser *anonymiser_new(const struct replay_buffer *log, const struct snapshot *game,
                                  const char *path, struct sink out)
{
    struct anonymiser *anonymiser = memory_new(1, sizeof *anonymiser);

    anonymiser->log = log;
    anonymiser->game = game;
    anonymiser->out = out;
    anonymiser->privacy = privacy_of_machine();
    anonymiser->programs = json_object();
    anonymiser->origins = json_object();
    anonymiser->begun_origins = json_object();
    anonymiser->sections = json_object();
    anonymiser->section_faults = json_object();
    anonymiser->threads = json_object();
    anonymiser->kept_sections = json_object();
    anonymiser->left_programs = json_object();
    anonymiser->disturbers = json_object();
    anonymiser->unknown_notes = json_object();
    privacy_learn_users(&anonymiser->privacy, path);
    learn_names(anonymiser);
    name_streams(anonymiser);
    return anonymiser;
}

static bool is_note_known(const char *key, const struct strings *kept_keys)
{
    for (size_t i = 0; i < COUNT_OF(public_notes); i++)
        if (span_equals_ignoring_case(span_of(key), public_notes[i]))
            return true;
    for (size_t i = 0; i < kept_keys->count; i++)
        if (span_equals_ignoring_case(span_of(key), kept_keys->items[i]))
            return true;
    return false;
}

static bool is_doubt(const char *key)
{
    for (enum doubt_kind kind = 0; kind < DOUBT_COUNT; kind++)
        if (strcmp(key, doubt_info[kind].note_key) == 0)
            return true;
    return false;
}

/* A run's start-up is found by these three notes, so they are never left out. */
static const char *stand_in_of_note(struct span key)
{
    if (span_equals_ignoring_case(key, COMMAND_NOTE))
        return "game";
    if (span_equals_ignoring_case(key, LOGGER_NOTE) || span_equals_ignoring_case(key, EXCERPT_NOTE))
        return "not given";
    return NULL;
}

static const char *signs_of_note(struct span key)
{
    for (size_t i = 0; i < COUNT_OF(product_notes); i++)
        if (span_equals_ignoring_case(key, product_notes[i]))
            return SIGNS_OF_PRODUCT;
    return SIGNS_OF_NOTE;
}

static void send_note(struct anonymiser *anonymiser, const struct note *note)
{
    const struct span key = span_of(note->key);
    const struct stream_id *game = anonymiser->game->id;
    char text[NOTE_TEXT_SIZE];

    text_format(text, sizeof text, "%s", note->text);
    if (span_equals_ignoring_case(key, "Kernel")) {
        text[privacy_kernel_length(text)] = '\0';
        anonymiser->has_cut_kernel = strcmp(text, note->text) != 0;
    }
    /* What was started may be a launcher or a script. */
    if (span_equals_ignoring_case(key, COMMAND_NOTE) && !process_name_is_unknown(game->process))
        command_note_write(text, table_find(anonymiser->programs, game->process));

    const char *fault = find_fault(anonymiser, text, signs_of_note(key));
    if (fault == NULL && span_equals_ignoring_case(key, COMMAND_NOTE) &&
        process_name_is_unknown(game->process) && process_name_is_background(text))
        fault = private_info[PRIVATE_PROGRAM].phrase;
    if (fault == NULL)
        fault = find_fault(anonymiser, note->key, SIGNS_OF_SECTION);
    if (fault != NULL) {
        messages_add(&anonymiser->private_notes, "note", "The note %s, which holds %s.", note->key,
                     fault);
        text_format(text, sizeof text, "%s",
                    stand_in_of_note(key) != NULL ? stand_in_of_note(key) : "");
    }
    if (text[0] != '\0')
        sink_event(&anonymiser->out,
                   (struct log_event){
                       .kind = EVENT_NOTE, .key = note->key, .text = text, .origin = ORIGIN_ANY});
}

void anonymiser_send_notes(struct anonymiser *anonymiser, const struct strings *kept_keys,
                           bool follows_picture)
{
    anonymiser->follows_picture = follows_picture;
    for (const struct note *note = NULL;
         (note = snapshot_next_note(anonymiser->game, note)) != NULL;) {
        /* The sink passes over a picture that is private, so only send_note reports that. */
        if (is_doubt(note->key) ||
            (follows_picture && snapshot_is_picture_note(anonymiser->game, note) &&
             find_fault(anonymiser, note->text, SIGNS_OF_NOTE) == NULL))
            continue;
        if (is_note_known(note->key, kept_keys))
            send_note(anonymiser, note);
        else
            set_add(anonymiser->unknown_notes, note->key);
    }
}

static void fill_cache(struct anonymiser *anonymiser, struct cached_stream *cached,
                       const struct stream_id *id)
{
    struct stream_id *passed = &cached->id;

    *cached = (struct cached_stream){true, is_stream_kept(anonymiser, id), id->key, *id};
    if (!cached->is_kept)
        return;
    text_format(passed->process, sizeof passed->process, "%s",
                table_find(anonymiser->programs, id->process));
    text_format(passed->origin, sizeof passed->origin, "%s",
                table_find(anonymiser->origins, id->origin));
    if (!has_only(id->format, ""))
        text_format(passed->format, sizeof passed->format, "frametail");
    stream_id_seal(passed);
    set_add(anonymiser->begun_origins, id->origin);
}

static void on_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    struct anonymiser *anonymiser = context;
    struct cached_stream *cached = &anonymiser->cache[id->key % CACHED_STREAMS];

    if (!cached->is_filled || cached->key != id->key)
        fill_cache(anonymiser, cached, id);
    anonymiser->latest_was_passed = cached->is_kept;
    if (cached->is_kept)
        sink_frame(&anonymiser->out, &cached->id, frame);
}

/* As find_fault, but empty for a name that may stay. */
static struct short_text find_section_fault(const struct anonymiser *anonymiser, const char *name)
{
    const enum private_kind kind = privacy_find(&anonymiser->privacy, name, 0).kind;

    if (kind != PRIVATE_NOTHING)
        return format_short("%s", private_info[kind].phrase);
    if (names_program(anonymiser, name))
        return format_short("%s", private_info[PRIVATE_PROGRAM].phrase);
    for (const char *at = name; *at != '\0'; at++)
        if (!is_plain(*at, SIGNS_OF_SECTION) && !joins_no_names(name, at))
            return format_short("the sign \"%c\"", *at);
    return (struct short_text){""};
}

/* Sections of one name keep one name. */
static const char *section_name(struct anonymiser *anonymiser, const char *name)
{
    if (name == NULL || name[0] == '\0' || json_object_get(anonymiser->kept_sections, name) != NULL)
        return name;
    if (table_find(anonymiser->sections, name) != NULL)
        return table_find(anonymiser->sections, name);

    const struct short_text fault = find_section_fault(anonymiser, name);
    if (fault.text[0] == '\0') {
        set_add(anonymiser->kept_sections, name);
        return name;
    }
    if (json_object_get(anonymiser->section_faults, fault.text) == NULL)
        json_object_set_new_nocheck(anonymiser->section_faults, fault.text, json_object());
    set_add(json_object_get(anonymiser->section_faults, fault.text), name);
    return table_set(anonymiser->sections, name,
                     format_short("name %zu", json_object_size(anonymiser->sections) + 1).text);
}

/* The threads of a pool are known by names that differ only in digits, so a stand-in keeps those
 * and has none of its own. */
static void rename_thread(struct anonymiser *anonymiser, char name[TASK_NAME_SIZE])
{
    char stem[TASK_NAME_SIZE] = "", digits[TASK_NAME_SIZE] = "";

    if (find_fault(anonymiser, name, SIGNS_OF_THREAD) == NULL && !names_program(anonymiser, name))
        return;
    for (const char *at = name; *at != '\0'; at++) {
        char *part = is_digit(*at) ? digits : stem;

        part[strlen(part)] = *at;
    }
    if (table_find(anonymiser->threads, stem) == NULL) {
        struct short_text stand_in = {"hidden "};

        for (size_t rest = json_object_size(anonymiser->threads) + 1; rest > 0;
             rest = (rest - 1) / 26)
            SAY(stand_in, "%c", (char)('A' + (rest - 1) % 26));
        table_set(anonymiser->threads, stem, stand_in.text);
    }
    text_format(name, TASK_NAME_SIZE, "%s%s", table_find(anonymiser->threads, stem), digits);
}

/* What is left says only whether the program works for the game. */
static void rename_other(struct anonymiser *anonymiser, char name[TASK_NAME_SIZE])
{
    struct task_load other = {0};

    if (name[0] == '\0')
        return;
    memcpy(other.name, name, sizeof other.name);
    other = load_without_name(&other);
    if (strcmp(other.name, name) != 0)
        set_add(anonymiser->disturbers, name);
    memcpy(name, other.name, sizeof other.name);
}

static void pass_cause(struct anonymiser *anonymiser, struct log_event event)
{
    struct cause_report report = *event.cause;

    if (report.cause.kind == CAUSE_STARVED)
        rename_other(anonymiser, report.cause.name);
    else
        rename_thread(anonymiser, report.cause.name);
    event.cause = &report;
    sink_event(&anonymiser->out, event);
}

static void pass_load(struct anonymiser *anonymiser, struct log_event event)
{
    struct load_report report = *event.load;

    for (size_t i = 0; i < report.thread_count; i++)
        rename_thread(anonymiser, report.threads[i].name);
    rename_other(anonymiser, report.other.name);
    event.load = &report;
    sink_event(&anonymiser->out, event);
}

/* An empty name is any program. False for one whose frames are left out. */
static bool take_program(const struct anonymiser *anonymiser, const struct log_event *event,
                         struct log_event *passed)
{
    passed->text = event->text[0] != '\0' ? table_find(anonymiser->programs, event->text) : "";
    return passed->text != NULL;
}

/* False for any other note, and where the user's note has been sent in its place. */
static bool take_picture(const struct anonymiser *anonymiser, const struct log_event *event,
                         struct log_event *passed)
{
    const struct snapshot *game = anonymiser->game;
    const enum picture_kind kind = picture_kind_of(event->key);
    const struct note *note = metadata_find(game->log.notes, game->id->origin, event->key);

    if (!anonymiser->follows_picture || kind == PICTURE_COUNT ||
        (note != NULL && note_is_users(note)))
        return false;
    passed->key = picture_keys[kind];
    passed->text = find_fault(anonymiser, event->text, SIGNS_OF_NOTE) == NULL ? event->text : "";
    return true;
}

/* The event that is passed on starts with no text, and gets only what its kind is known to need. */
static void on_event(void *context, const struct log_event *event)
{
    struct anonymiser *anonymiser = context;
    struct log_event passed = *event;
    bool is_passed = false;

    passed.key = passed.text = NULL;
    passed.origin = event->origin != NULL ? table_find(anonymiser->origins, event->origin) : NULL;
    if (event->origin != NULL && passed.origin == NULL)
        return;
    switch (event->kind) {
    case EVENT_NOTE:
        is_passed = take_picture(anonymiser, event, &passed);
        break;
    case EVENT_SKIPPED:
        passed.text = "the row was damaged";
        anonymiser->has_cut_reason |= strcmp(event->text, passed.text) != 0;
        is_passed = true;
        break;
    case EVENT_GAP:
    case EVENT_PAUSE:
        is_passed = anonymiser->latest_was_passed;
        break;
    case EVENT_MARK:
    case EVENT_SCENE:
        is_passed = event->kind == EVENT_SCENE || take_program(anonymiser, event, &passed);
        passed.key = is_passed ? section_name(anonymiser, event->key) : NULL;
        break;
    case EVENT_FOCUS:
    case EVENT_CHOICE:
        is_passed = take_program(anonymiser, event, &passed);
        break;
    case EVENT_CAUSE:
    case EVENT_LOAD:
        /* Before the game's first frame they are a launcher's. */
        if (json_object_get(anonymiser->begun_origins, event->origin) != NULL)
            (event->kind == EVENT_CAUSE ? pass_cause : pass_load)(anonymiser, passed);
        break;
    default:
        is_passed = recording_directives[event->kind].name != NULL && event->key == NULL &&
                    event->text == NULL;
        break;
    }
    if (is_passed)
        sink_event(&anonymiser->out, passed);
}

struct sink anonymiser_sink(struct anonymiser *anonymiser)
{
    return (struct sink){anonymiser, on_frame, on_event};
}

/* Nothing for an empty table. It is freed. */
static void list_keys(struct messages *removals, const char *code, const char *what, json_t *table)
{
    struct sentence names = {""};
    size_t count = 0;

    for (void *at = json_object_iter(table); at != NULL; at = json_object_iter_next(table, at))
        if (count++ < NAMES_LISTED)
            SAY(names, "%s%s", count > 1 ? ", " : "", json_object_iter_key(at));
    if (count > NAMES_LISTED)
        SAY(names, " and %zu more", count - NAMES_LISTED);
    if (count > 0)
        messages_add(removals, code, "%s: %s.", what, names.text);
    json_decref(table);
}

/* The table is freed. */
static void list_section_faults(struct messages *removals, json_t *faults)
{
    for (void *at = json_object_iter(faults); at != NULL; at = json_object_iter_next(faults, at)) {
        struct sentence what = {""};

        SAY(what, "The names of sections that hold %s", json_object_iter_key(at));
        list_keys(removals, "section", what.text, json_incref(json_object_iter_value(at)));
    }
    json_decref(faults);
}

void anonymiser_finish(struct anonymiser *anonymiser, struct messages *removals)
{
    list_keys(removals, "note", "Notes that --keep-note does not name", anonymiser->unknown_notes);
    for (size_t i = 0; i < anonymiser->private_notes.count; i++)
        messages_add(removals, "note", "%s", anonymiser->private_notes.items[i].text);
    if (anonymiser->has_cut_kernel)
        messages_add(removals, "note", "The end of the kernel's version.");
    if (anonymiser->has_renamed_game)
        messages_add(removals, "program", "The game's name, which holds %s.",
                     find_fault(anonymiser, anonymiser->game->id->process, SIGNS_OF_PROGRAM));
    if (anonymiser->rival_count > 0)
        messages_add(removals, "program",
                     "The name%s of %zu other program%s that could be the game.",
                     text_plural(anonymiser->rival_count), anonymiser->rival_count,
                     text_plural(anonymiser->rival_count));
    if (anonymiser->has_cut_reason)
        messages_add(removals, "damage",
                     "What was wrong with damaged rows. They are still counted.");
    json_object_del(anonymiser->origins, "");
    list_keys(removals, "program", "The frames of other programs", anonymiser->left_programs);
    list_keys(removals, "program", "The names of programs that took the CPU",
              anonymiser->disturbers);
    list_keys(removals, "origin", "The names of logs and senders", anonymiser->origins);
    list_section_faults(removals, anonymiser->section_faults);
    list_keys(removals, "thread", "The names of threads", anonymiser->threads);
    list_keys(removals, REMOVAL_KEPT, "The names of sections", anonymiser->kept_sections);
    json_decref(anonymiser->sections);
    json_decref(anonymiser->programs);
    json_decref(anonymiser->begun_origins);
    messages_free(&anonymiser->private_notes);
    privacy_free(&anonymiser->privacy);
    free(anonymiser);
}
