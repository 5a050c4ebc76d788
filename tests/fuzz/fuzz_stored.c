/*
 * Any bytes as one of the small files that are kept beside logs. Their start says which: a hidden
 * file of a real launch, a bench's plan, or else each of the files that have no signature.
 */
#include <stdlib.h>
#include <string.h>

#include "batch/bench_folder.h"
#include "history/launches.h"
#include "launch/capture/game_sorter.h"
#include "launch/loggers/mangohud_settings.h"
#include "layer/log_format.h"
#include "os/directory.h"
#include "os/system.h"
#include "sources/launch_record.h"
#include "sources/loader.h"
#include "sources/mark_mailbox.h"
#include "tests/fuzz/outputs.h"

#define LAUNCH "gears_2026-12-31_19-09-33.run"
#define FIXTURE_MOST_BYTES (1 << 20)

static const struct side_file {
    const char *start, *name;
} side_files[] = {
    {"#frametail-journal", LAUNCH_JOURNAL_NAME},     {"#frametail-launch", LAUNCH_RECORD_NAME},
    {"#frametail-logs", LAUNCH_LOGS_NAME},           {"#frametail-sections", LAUNCH_CHOICES_NAME},
    {LAYER_TWIN_QUOTE, ".twin-0001-frametime_(ms)"},
};

static char fixture[PATH_SIZE];

static void write_file(const char *folder, const char *name, struct span bytes)
{
    char path[PATH_SIZE];

    text_join_path(path, sizeof path, folder, name);

    const int fd = file_open_to_write(path, OPENING_REPLACING);
    if (fd < 0 || !file_write(fd, bytes.text, bytes.length))
        abort();
    file_close(fd);
}

/* Put a file of the launch back as the fixture has it. */
static void restore(void *folder, const char *name, uint64_t number)
{
    char path[PATH_SIZE];

    (void)number;
    text_join_path(path, sizeof path, fixture, name);

    char *text = file_read_start(path, FIXTURE_MOST_BYTES);
    if (!file_is(path, FILE_FOLDER))
        write_file(folder, name, span_of(text != NULL ? text : ""));
    free(text);
}

/* All is written below $HOME, which must be an empty folder. */
static void prepare(char launch[PATH_SIZE])
{
    system_prepare();
    text_join_path(fixture, sizeof fixture, system_variable("FIXTURES"), "stored-1.2.0/" LAUNCH);
    text_join_path(launch, PATH_SIZE, system_variable("HOME"), LAUNCH);
    if (!directory_make(launch) || !directory_visit(fixture, restore, launch))
        abort();
}

static void read_launch(const char *launch)
{
    struct monitor *monitor = fuzz_monitor();
    struct past_launches launches = launches_in(system_variable("HOME"));
    struct loader loader;
    struct error error;

    if (loader_open(&loader, launch, (struct column_choice){0}, monitor_sink(monitor), &error)) {
        while (loader_step(&loader, &error) == LOAD_GOING)
            continue;
        loader_close(&loader);
    }
    fuzz_outputs(monitor);
    past_launches_free(&launches);
}

static void read_bench_plan(const char *home, struct span bytes)
{
    static const struct session_options options;
    char *const commands[] = {(char[]){"a"}, (char[]){"b"}, NULL};
    struct bench_plan plan = {0};
    struct bench_folder folder;
    struct error error;
    char path[PATH_SIZE];

    write_file(home, ".bench", bytes);
    if (!bench_plan_make(&plan, commands, "", &(struct strings){0}, &error))
        abort();
    bench_folder_check(&folder, &(struct bench_request){home, &plan, &options, 2}, &error);
    text_join_path(path, sizeof path, home, ".bench");
    bench_folder_is_unfinished(path);
    text_join_path(path, sizeof path, home, "a/1.csv");
    bench_folder_is_of_first(path);
    bench_folder_free(&folder);
    bench_plan_free(&plan);
}

static void read_unsigned_files(const char *home, struct span bytes)
{
    struct game_sorter sorter = {.takes_all = bytes.length % 2 == 0};
    struct journal_keeper *keeper = journal_keeper_new(sink_nowhere(), false);
    struct strings settings = {0};
    char path[PATH_SIZE];

    write_file(home, "marks", span_of(""));

    struct mark_inbox *inbox = mark_inbox_open(home, keeper, sink_nowhere());
    write_file(home, "marks", bytes);
    mark_inbox_read(inbox);
    mark_inbox_answer(inbox, (struct followed_game){0});
    mark_inbox_close(inbox);
    journal_keeper_free(keeper);

    text_join_path(path, sizeof path, home, "marks");
    mangohud_read_file(path, &settings);
    mangohud_setting_is_on(&settings, "no_display");
    strings_free(&settings);

    game_sorter_add(&sorter, bytes, 0, NS_PER_S);
    game_sorter_free(&sorter);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static char launch[PATH_SIZE];
    const struct span bytes = {(const char *)data, size};

    if (launch[0] == '\0')
        prepare(launch);
    for (const struct side_file *file = side_files; file < side_files + COUNT_OF(side_files);
         file++) {
        if (!span_starts_with(bytes, file->start))
            continue;
        write_file(launch, file->name, bytes);
        read_launch(launch);
        restore(launch, file->name, 0);
        return 0;
    }
    if (span_starts_with(bytes, "frametail-bench"))
        read_bench_plan(system_variable("HOME"), bytes);
    else
        read_unsigned_files(system_variable("HOME"), bytes);
    return 0;
}
