/*
 * What "frametail send" tells the monitor at the other end of a pipe. On standard error it would be
 * printed across that monitor's screen. They are notes of an origin that no stream has, so a reader
 * that does not know them shows none.
 */
#ifndef FRAMETAIL_SOURCES_NET_SENDER_NOTES_H
#define FRAMETAIL_SOURCES_NET_SENDER_NOTES_H

#define SENDER_NOTES_ORIGIN "send"

#define SENDER_WAITS_NOTE "Sender waits"
#define SENDER_PROBE_NOTE "Sender probe"
#define SENDER_FAILED_NOTE "Sender failed"

#endif
