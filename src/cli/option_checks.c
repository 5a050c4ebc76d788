/* Whether the options that several commands share go together. */
#include <math.h>

#include "cli/common_options.h"
#include "os/trace.h"
#include "sources/loader.h"

static bool check_junit(const struct common_options *options, struct error *error)
{
    const char *path = options->session.junit_path;
    const char *const others[] = {options->session.record_path, options->html_path,
                                  options->svg_path, "-"};

    if (options->session.gate.count == 0 && isnan(options->review.terms.allowed_pct))
        return error_set(error, "--junit needs a requirement to report on");
    for (size_t i = 0; i < COUNT_OF(others) + options->operand_count; i++) {
        const char *other =
            i < COUNT_OF(others) ? others[i] : options->operands[i - COUNT_OF(others)];

        if (export_is_same(other, path) ||
            (other != NULL && path_is_file(other, STANDARD_INPUT, path)))
            return error_set(error, "--junit needs a file of its own");
    }
    /* It may be one of those in a folder that is to be read. */
    if (file_is(path, FILE_REGULAR) &&
        (loader_sniff(path, (struct column_choice){0}, error) == SNIFF_LOG ||
         loader_sniff(path, options->session.log.column, error) == SNIFF_LOG))
        return error_set(error, "%s is a log; --junit needs a file of its own", path);
    return true;
}

static bool check_outputs(const struct common_options *options, struct error *error)
{
    const int for_programs = options->session.json + options->csv + options->prometheus;

    if (export_is_same(options->svg_path, options->html_path))
        return error_set(error, "--svg and --html name the same file");
    if (export_is_standard(options->svg_path) && for_programs > 0)
        return error_set(error,
                         "--svg - takes standard output, as --json and --csv do; give it a file");
    if (export_is_standard(options->html_path) && options->prometheus)
        return error_set(error,
                         "--html - takes standard output, as --prometheus does; give it a file");
    if (options->charts_folder != NULL &&
        (options->charts_folder[0] == '\0' || export_is_standard(options->charts_folder)))
        return error_set(error, "--charts needs the name of a folder");
    if (options->title != NULL && options->charts_folder == NULL && options->svg_path == NULL &&
        options->html_path == NULL)
        return error_set(error, "--title is the heading of charts; give --charts or --html too");
    return for_programs + options->markdown <= 1 ||
           error_set(error, "give only one of --json, --csv%s",
                     options->prometheus ? ", --markdown and --prometheus" : " and --markdown");
}

bool common_options_check(const struct common_options *options, struct error *error)
{
    const struct measure_options *measure = &options->session.log.measure;
    const struct column_choice *column = &options->session.log.column;

    if (column->is_cumulative && column->unit == COLUMN_FPS)
        return error_set(error, "--cumulative is for a clock, so its --unit cannot be fps");
    if (measure->until_ns > 0 && measure->until_ns <= measure->skip_ns)
        return error_set(error,
                         "--until must be later than --skip: both count from the start of the log");
    if (options->session.gate.judges_each_section && options->session.gate.count == 0 &&
        isnan(options->review.terms.allowed_pct))
        return error_set(error, "--each-section needs a requirement to hold each section to");
    if (system_has_event_tracing() &&
        (options->launch.logger != LOGGER_AUTOMATIC || options->launch.times_gpu))
        return error_set(error, "--with and --gpu-timing are for Linux's loggers; on Windows, "
                                "PresentMon captures the frames");
    if (options->launch.times_gpu && options->launch.logger != LOGGER_AUTOMATIC &&
        loggers[options->launch.logger] != &logger_layer)
        return error_set(error, "--gpu-timing needs the Vulkan layer, which --with %s leaves out",
                         loggers[options->launch.logger]->name);
    if (options->session.junit_path != NULL && !check_junit(options, error))
        return false;
    return check_outputs(options, error);
}
