/* Watching: one input, a monitor, and whatever shows, saves or serves its figures. */
#ifndef FRAMETAIL_SESSION_SESSION_H
#define FRAMETAIL_SESSION_SESSION_H

#include "session/browser.h"
#include "session/input.h"

/* The session, and then any that the user starts from its history. It closes the input. */
enum status session_run(const struct session_options *options, struct input input);

/* The same for a source by its name, to which the user comes back from the demo. */
enum status session_watch(const struct session_options *options, const char *name);

/* Start with the list of the runs under a folder, or for NULL of the launches of `run`. */
enum status session_browse(const struct session_options *options, const char *folder);

/* A single session, whose dashboard leads to this browser. It closes the input. */
enum status session_run_one(const struct session_options *options, struct input input,
                            struct browser *browser);

#endif
