/* Writing the dashboard's view into the configuration file. */
#ifndef FRAMETAIL_CLI_CONFIG_SAVING_H
#define FRAMETAIL_CLI_CONFIG_SAVING_H

#include "session/options.h"

/* Write the text of a file with this view in it. All else in it stays, and so do its comments. */
void config_write_with_view(FILE *out, struct span text, const struct saved_view *view);
/* The same in the user's own file, whose path it gives. The file is replaced in one step. */
bool config_save_view(const struct saved_view *view, char path[PATH_SIZE], struct error *error);

#endif
