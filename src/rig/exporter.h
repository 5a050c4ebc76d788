/* Serves /metrics to Prometheus, from the event loop. */
#ifndef FRAMETAIL_RIG_EXPORTER_H
#define FRAMETAIL_RIG_EXPORTER_H

#include <event2/event.h>
#include <stdio.h>
#include <sys/socket.h>

#include "core/base.h"

struct exporter;

/* `write_metrics` is called for each scrape. */
struct exporter *exporter_new(struct event_base *base,
                              void (*write_metrics)(void *context, FILE *out), void *context);

bool exporter_listen(struct exporter *exporter, const struct sockaddr *address, socklen_t length,
                     struct error *error);

void exporter_free(struct exporter *exporter);

#endif
