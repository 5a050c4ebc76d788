/* The sections of a launch that the user has dropped or restored. */
#ifndef FRAMETAIL_SOURCES_LAUNCH_CHOICES_H
#define FRAMETAIL_SOURCES_LAUNCH_CHOICES_H

#include "core/sink.h"

/* Store an EVENT_CHOICE. After a failure, errno says why. */
bool launch_choices_add(const char *folder, const struct log_event *choice);
/* Pass them on, in the order in which they were made. */
void launch_choices_send(const char *folder, struct sink sink);

#endif
