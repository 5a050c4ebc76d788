/* A session's dashboard: what its keys do, and what it shows. */
#ifndef FRAMETAIL_SESSION_VIEWING_H
#define FRAMETAIL_SESSION_VIEWING_H

#include "session/running.h"

/* Before the input is opened, so that the past has all that the input sends. */
void viewing_prepare(struct session *session);
/* Open the dashboard, if the session is to have one. */
bool viewing_start(struct session *session, struct error *error);
/* Call it on every tick, also without a dashboard. */
void viewing_tick(struct session *session);
void viewing_free(struct session *session);

#endif
