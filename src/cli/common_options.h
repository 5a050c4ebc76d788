/* What the command line said, as far as several commands share it. */
#ifndef FRAMETAIL_CLI_COMMON_OPTIONS_H
#define FRAMETAIL_CLI_COMMON_OPTIONS_H

#include "batch/reviewing.h"
#include "cli/option.h"
#include "session/launching.h"

struct common_options {
    char **operands; /* ends with NULL */
    size_t operand_count;
    struct session_options session;
    struct launch_options launch;
    struct review_options review;
    struct strings variations; /* of a bench, each KEY=A,B */
    bool csv, markdown, prometheus;
    const char *html_path, *svg_path, *charts_folder, *title; /* or NULL */
    const char *source; /* what to watch when nothing is named or piped in; or NULL */
    bool ignores_config;
    bool are_files_checked; /* as in struct exports */
};

extern const struct common_options common_defaults;

#define COMMON(member) offsetof(struct common_options, member)

/* Tables for a struct common_options. */
extern const struct option options_measure[], options_column[], options_estimate_logs[],
    options_hitches[], options_probe[], options_json[], options_export[], options_gate[],
    options_each_section[], options_view[], options_session[], options_following[],
    options_listening[], options_speed[], options_source[], options_review[], options_regression[],
    options_filter[], options_prometheus[], options_percentile[], options_launching[],
    options_presentmon[], options_copying[], options_everywhere[];

/* Whether the options go together. */
bool common_options_check(const struct common_options *options, struct error *error);
struct exports common_exports(const struct common_options *options);
void common_options_free(struct common_options *options);

#endif
