/* What a log's events do to a monitor. Others need only monitor_event. */
#ifndef FRAMETAIL_CORE_MONITOR_EVENTS_H
#define FRAMETAIL_CORE_MONITOR_EVENTS_H

#include "core/monitor.h"

/* What a log last said of its picture. It is empty where the user has said it instead. */
const char *monitor_logged_picture(const struct monitor *monitor, const char *origin,
                                   enum picture_kind kind);
/* Tell a stream's run whether the notes show that it begins with its game's launch. */
void monitor_see_if_launched(const struct monitor *monitor, const struct stream *stream);
/* Store a note, and change no stream's picture. The context is the monitor. */
void monitor_keep_note(void *context, const struct log_event *event);

#endif
