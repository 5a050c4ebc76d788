/* Which GPU a game works on, and how much, from the descriptors that it has open. */
#ifndef FRAMETAIL_SOURCES_PROBE_DRM_H
#define FRAMETAIL_SOURCES_PROBE_DRM_H

#include "base/text.h"

#define DRM_DEVICE_SIZE 20

/* What a graphics driver says of one of its clients in /proc/PID/fdinfo. */
struct drm_usage {
    char device[DRM_DEVICE_SIZE]; /* its PCI address */
    int64_t client;
    /* Of the graphics engine, in nanoseconds unless there are `total_cycles`. */
    int64_t busy, total_cycles; /* -1 when not given */
    int64_t vram_bytes;         /* 0 when not given */
};

/* False unless it names a client and a device. */
bool drm_usage_parse(struct span text, struct drm_usage *usage);

struct drm;

struct drm_sample {
    char device[DRM_DEVICE_SIZE]; /* empty when the game's GPU is not known */
    int64_t busy_ns;              /* since the last sample; -1 when unknown */
    int64_t vram_bytes;           /* 0 when unknown */
    int32_t nvidia_card;          /* N if the game's GPU may be /dev/nvidiaN; else -1 */
    bool works_elsewhere;         /* the game has lately worked on a GPU that is not NVIDIA's */
};

/* A game that runs lightly on a laptop's built-in GPU has the card open too, but leaves it idle. */
bool drm_draws_on_nvidia(const struct drm_sample *sample, double card_load_pct);

struct drm *drm_open(const char *root, int32_t pid);
struct drm_sample drm_sample(struct drm *drm, int64_t now_ns);
void drm_close(struct drm *drm);

#endif
